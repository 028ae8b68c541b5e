/**
 * @file
 * The one gate between instructions and memory. It checks every address, and it is the place to
 * watch them.
 */
#ifndef SIM_MACHINE_ACCESS_H
#define SIM_MACHINE_ACCESS_H

#include "sim/machine/warp.h"

typedef enum { READS, WRITES, UPDATES } access_kind;

/** A flag of loads and stores: volatile, or part of a protocol between threads. */
enum { IS_ORDERED = 1 };

/** What the active lanes of one instruction touch. */
typedef struct {
    warp *warp;
    const instruction *in;
    access_kind kind;
    unsigned bytes; /**< For each lane; a power of two. */
    lanes active;
    row addresses;            /**< Generic. */
    uint8_t *data[WARP_SIZE]; /**< Where those bytes are on the host. */
} warp_access;

/** Fills in `data` from the other fields. An address that a thread may not touch is a fault. */
void access_resolve(warp_access *a);

/** Sets up and resolves the access to an instruction's `[a + offset]`. */
void access_operand(warp_access *a, warp *w, const instruction *in, lanes active, access_kind kind,
                    unsigned bytes);

#endif
