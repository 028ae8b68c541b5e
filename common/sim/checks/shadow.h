/**
 * @file
 * For each byte of an array, who last wrote it and who has read it since.
 *
 * A cell stands for a 4-byte word until some access is narrower; from then on, for a byte. Nothing
 * is ever cleared: time only moves on, and an entry from before a launch or a block is stale.
 */
#ifndef SIM_CHECKS_SHADOW_H
#define SIM_CHECKS_SHADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** A reading of the clock in ordering.h. 0 is before everything. */
typedef uint32_t moment;

typedef struct {
    moment time;
    uint32_t thread; /**< The block's number times 1024, plus the thread's. */
    uint32_t pc;
} footprint;

typedef struct {
    footprint write;
    footprint first_read, last_read; /**< A writer may be one of two readers, but not both. */
} cell;

typedef struct {
    size_t bytes;
    bool is_bytewise;
    cell **pages;
} shadow;

enum { CELLS_PER_PAGE = 1024 };

/** Readies it for accesses of that width. Returns log2 of the bytes that a cell then stands for. */
int shadow_prepare(shadow *s, unsigned access_bytes);

/** NULL if the host has no memory to spare for it. */
cell *shadow_new_page(shadow *s, size_t page);

/** An aligned access never crosses a page, so its other cells follow this one. May be NULL. */
static inline cell *shadow_cell(shadow *s, size_t index)
{
    cell *page = s->pages[index / CELLS_PER_PAGE];

    if (page == NULL)
        page = shadow_new_page(s, index / CELLS_PER_PAGE);
    return page != NULL ? page + index % CELLS_PER_PAGE : NULL;
}

/** Forgets everything. It can be used again. */
void shadow_free(shadow *s);

#endif
