/**
 * @file
 * A hash table with the last use of each line of global memory that a sample has touched.
 */
#ifndef SIM_ESTIMATE_LINE_TABLE_H
#define SIM_ESTIMATE_LINE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** `touched_by_block`, `in_l1`, `in_l2` and `dirty` have a bit for each sector of the line. */
typedef struct {
    uint64_t line; /**< The line's address divided by its size. 0 in an empty place. */
    uint32_t block, time, interval;
    uint32_t known_words; /**< A bit for each word that has been read or written. */
    float turns; /**< The turns that atomics have taken, in a table of stripes (atomics.h). */
    uint8_t patch, warp;
    uint8_t touched_by_block, in_l1, in_l2, dirty;
    bool is_contended; /**< Several blocks, not all of one patch, make atomics on the stripe. */
    uint8_t touch; /**< The line's position, from 1, among those of the current request. Else 0. */
} line_use;

typedef struct {
    line_use *places;
    size_t room, count;
} line_table;

/** Makes room for `lookups` calls of line_table_find(), which itself never grows the table. */
void line_table_reserve(line_table *t, size_t lookups);

/** The line's entry. If there is none, one is added with all other fields zero. */
line_use *line_table_find(line_table *t, uint64_t line);

#endif
