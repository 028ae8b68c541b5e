/**
 * @file
 * The copies of the Tensor Memory Accelerator (TMA), from their start to their landing.
 *
 * Each copy is as late as a card may be, so that a missing wait gives a wrong result. A copy into
 * shared memory lands when a thread waits for its `mbarrier`. A copy to global memory reads its
 * source at the first wait for its group, and lands at the first such wait without `.read`.
 */
#ifndef SIM_MACHINE_BULK_COPY_H
#define SIM_MACHINE_BULK_COPY_H

#include "sim/machine/async_work.h"
#include "sim/machine/atomic_update.h"

typedef struct {
    uint64_t to, from; /**< Generic addresses. A `from` of 0 stands for the copy's `fill`. */
    unsigned bytes;
    uint8_t data[CHUNK_BYTES];
} copy_piece;

typedef struct bulk_copy {
    async_work work;
    copy_piece *pieces;
    size_t piece_count;
    uint16_t fill;       /**< Repeated wherever a box lies outside its tensor. */
    bool rounds_to_tf32; /**< The copy rounds the floats that it loads to TF32. */
    bool reduces;        /**< The copy combines its values with the destination's, by `update`. */
    atomic_update update;
    bool has_read;
} bulk_copy;

/** A copy without pieces, which belongs to the thread's cluster. */
bulk_copy *bulk_copy_create(warp *w, const instruction *in, unsigned lane);

void bulk_copy_add_piece(bulk_copy *copy, uint64_t to, uint64_t from, unsigned bytes);

/** Checks the copy's addresses, and announces its accesses. */
void bulk_copy_start(bulk_copy *copy);

/** The oldest copy under way that this `mbarrier` counts, or NULL. */
bulk_copy *bulk_copy_counted_by(const cluster *c, const uint8_t *mbarrier);

/** Writes the copy's destination, and frees the copy. */
void bulk_copy_land(bulk_copy *copy);

/**
 * Finishes the committed groups of the `active` lanes, except the newest `groups_left`. With
 * `only_reads`, their copies only read their sources.
 */
void bulk_copies_wait(const warp *w, lanes active, unsigned groups_left, bool only_reads);

/** Call it as a block's last thread ends. Reports and lands the copies that still need the block.
 */
void bulk_copies_end_block(const block *b);

/** Frees the copies that a fault has left under way. */
void bulk_copies_free(cluster *c);

#endif
