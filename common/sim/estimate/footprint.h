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

/** So much of each array's start is saved before a launch. Counters and flags fit in that. */
enum { MAX_SAVED_BYTES = 1 << 16 };

typedef struct {
    device *device;
    uint64_t address; /**< Of the allocation, which may have been freed since. */
    size_t bytes;
    uint64_t version; /**< Before the launch. */
    bool is_read, is_written;
    double stored_bytes; /**< By all of the launch's blocks, as far as its sample tells. */
    bool decides;        /**< A value from it has decided an address or a branch. */
    bool is_written_past_saved;
    uint8_t *saved; /**< The start of its contents before the launch. */
    size_t saved_bytes;
} touched_array;

typedef struct {
    touched_array *arrays;
    size_t count;
} footprint;

/** The array's entry, which is added if it is new. It stays valid until the next is added. */
touched_array *footprint_entry(footprint *f, allocation *a);

footprint footprint_copy(const footprint *f);

/** The same arrays as they are now, for a launch that touches them in the same way. */
footprint footprint_renew(const footprint *f);

void footprint_free(footprint *f);

/** NULL if it has been freed. */
allocation *array_of(const touched_array *use);

uint64_t version_of(allocation *a);

/** Gives it a new version. */
void array_has_changed(allocation *a);

#endif
