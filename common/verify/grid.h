/**
 * @file
 * A problem's input or output as rows and columns, and words for places in it.
 *
 * A *place* counts the scalars row by row, and leaves out the padding.
 */
#ifndef VERIFY_GRID_H
#define VERIFY_GRID_H

#include "verify/track.h"

typedef struct {
    const char *name;              /**< Such as "the second input". */
    size_t rows, columns, padding; /**< The last two in scalars. */
    size_t scalars;                /**< In one element: 2 for a complex number. */
    bool has_vectors;              /**< The rows are the vectors of a batch. */
} grid;

grid output_grid(const problem *p);
grid input_grid(const problem *p, int which);

static inline size_t place_count(const grid *g)
{
    return g->rows * g->columns;
}

/** Where a place lies in the array, with the padding counted. */
static inline size_t index_of_place(const grid *g, size_t place)
{
    return place / g->columns * (g->columns + g->padding) + place % g->columns;
}

static inline size_t place_of_index(const grid *g, size_t index)
{
    return index / (g->columns + g->padding) * g->columns + index % (g->columns + g->padding);
}

/** "element 5", "row 2, column 3", "the .y of row 0, column 1". */
const char *place_text(const grid *g, size_t place);

/** Like place_text(), but of the whole element that has the place. */
const char *element_text(const grid *g, size_t place);

/** What is known of each place, for a set of places of which only some may have been tried. */
typedef enum { NOT_TRIED, OUTSIDE, INSIDE } membership;

/**
 * The simplest words that fit all places tried: "elements 32 to 39", "the .y of every element".
 * `set` has a ::membership for each place, and at least one is `INSIDE`.
 */
const char *places_text(const grid *g, const uint8_t *set);

/** Whether the set is what would be left at the end of the rows or columns by whole tiles. */
bool is_last_tile(const grid *g, const uint8_t *set);

#endif
