/**
 * @file
 * The orders in which the simulator can start a launch's blocks: the values of `--order`.
 */
#ifndef SIM_PUBLIC_BLOCK_ORDER_H
#define SIM_PUBLIC_BLOCK_ORDER_H

typedef enum { ORDER_FORWARD, ORDER_REVERSE, ORDER_RANDOM, ORDER_COUNT } block_order;

const char *block_order_name(block_order order);

/** Ends the program if there is none of that name. */
block_order block_order_named(const char *name);

#endif
