/**
 * @file
 * Which arrays a sampled launch has touched, and in which version of their contents.
 *
 * An array gets a new *version* whenever something writes to it. So a footprint tells whether a
 * launch would find the same data if it ran again.
 */
#ifndef SIM_ESTIMATE_FOOTPRINT_H
#define SIM_ESTIMATE_FOOTPRINT_H

#include "sim/machine/heap.h"

/** This much of each array's start is saved before a launch: enough for counters and flags. */
enum { MAX_SAVED_BYTES = 1 << 16 };

typedef struct {
    device *device;
    uint64_t address; /**< Of the allocation, which may have been freed since. */
    size_t bytes;
    uint64_t version; /**< Before the launch. */
    bool is_read, is_written;
    double stored_bytes; /**< Scaled from the sample to the whole grid. */
    bool decides;        /**< A value from it has decided an address or a branch. */
    bool is_written_past_saved;
    uint8_t *saved; /**< The start of its contents before the launch. */
    size_t saved_bytes;
} touched_array;

typedef struct {
    touched_array *arrays;
    size_t count;
} footprint;

/** The array's entry, which is added if it is new. Adding another entry makes the pointer stale. */
touched_array *footprint_entry(footprint *f, allocation *a);

footprint footprint_copy(const footprint *f);

/** The footprint for a repeat of `f`'s launch: the same uses, of the arrays' present contents. */
footprint footprint_renew(const footprint *f);

void footprint_free(footprint *f);

/** NULL if the array has been freed. */
allocation *array_of(const touched_array *use);

uint64_t version_of(allocation *a);

/** Gives the array a new version. */
void array_has_changed(allocation *a);

#endif
