/**
 * @file
 * For each byte of an array, the last write and up to two reads.
 *
 * A cell stands for as many bytes as the narrowest access so far, and at most 16. So an array of
 * `float4` needs a quarter of the cells of one of floats. Nothing is ever cleared: time only moves
 * on, and a record from before a launch or a block is stale.
 *
 * Cells come in *lines* of 32. As long as only whole warps have touched a line, with lane i on cell
 * i, its cells differ in nothing but the lane. The line then keeps only cell 0, and one check
 * serves a whole warp. Any other access makes the line *unfold* into 32 cells.
 */
#ifndef SIM_OBSERVERS_RACES_SHADOW_H
#define SIM_OBSERVERS_RACES_SHADOW_H

#include "sim/machine/device.h"

/** Marks the `pc` of a write that an asynchronous copy has yet to make. */
#define IN_FLIGHT (1U << 31)

typedef struct {
    epoch time;
    uint32_t thread; /**< The block's number times 1024, plus the thread's. */
    uint32_t pc;
} access_record;

typedef struct {
    access_record write;
    /** Two readers are kept, since a later writer may itself be one of them, but not both. */
    access_record first_read, last_read;
} cell;

typedef struct {
    cell folded;
    cell *cells; /**< NULL until the line unfolds. */
} shadow_line;

/** How many lines have unfolded in all of a device's shadows, and how many may. */
typedef struct {
    size_t unfolded_count, max_unfolded;
} shadow_budget;

shadow_budget *shadow_budget_of(device *d);

typedef struct {
    shadow_budget *budget;
    size_t bytes;
    int cell_bits; /**< A cell stands for 2^cell_bits bytes, once there are lines. */
    shadow_line *lines;
    arena memory; /**< Holds the cells of the unfolded lines. */
    size_t unfolded_count;
} shadow;

/** Makes the cells narrow enough for accesses of `access_bytes`, which is a power of two. */
void shadow_prepare(shadow *s, unsigned access_bytes);

/** Returns the line's cells. Ends the program if the host has no memory to spare for them. */
cell *shadow_unfold(shadow *s, shadow_line *line);

/** Cell number `index`. An aligned access stays in one line, so its other cells follow this one. */
static inline cell *shadow_cell(shadow *s, size_t index)
{
    shadow_line *line = &s->lines[index / WARP_SIZE];

    return (line->cells != NULL ? line->cells : shadow_unfold(s, line)) + index % WARP_SIZE;
}

/** Frees all records. The shadow can be used again. */
void shadow_free(shadow *s);

#endif
