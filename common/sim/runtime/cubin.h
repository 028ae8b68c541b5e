/**
 * @file
 * What PTX lacks and a launch depends on: the registers and the stack that ptxas gave a kernel.
 */
#ifndef SIM_RUNTIME_CUBIN_H
#define SIM_RUNTIME_CUBIN_H

/** 0 if `cubin` is NULL or does not say. */
int cubin_register_count(const void *cubin, const char *symbol);

/** The stack of each thread. 0 if `cubin` is NULL or does not say. */
int cubin_stack_bytes(const void *cubin, const char *symbol);

#endif
