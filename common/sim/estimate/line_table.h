/**
 * @file
 * A hash table with the last use of each line of global memory that a sample has touched.
 */
#ifndef SIM_ESTIMATE_LINE_TABLE_H
#define SIM_ESTIMATE_LINE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Sets of sectors have a bit for each. */
typedef struct {
    uint64_t line; /**< Its address over its size. 0 in an empty place. */
    uint32_t block, time, interval;
    uint32_t known_words; /**< A bit for each that has been read or written. */
    float turns;          /**< Of atomics. */
    uint8_t patch, warp;
    uint8_t touched_by_block, in_l1, in_l2, dirty;
    bool is_contended; /**< More than one block has updated it. */
    uint8_t touch;     /**< Among the lines of the request at hand, from 1. Else 0. */
} line_use;

typedef struct {
    line_use *places;
    size_t room, count;
} line_table;

/** Makes sure that so many lookups move no entry. */
void line_table_reserve(line_table *t, size_t lookups);

/** Adds a line that is new, with all else zero. */
line_use *line_table_find(line_table *t, uint64_t line);

#endif
