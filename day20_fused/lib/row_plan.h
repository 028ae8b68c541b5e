/**
 * @file
 * Cuts a request into the tiles of row_pass.h, and chooses their kernel. Not for callers.
 */
#ifndef FWT_ROW_PLAN_H
#define FWT_ROW_PLAN_H

#include "row_draft.h"

/**
 * The longest transform block or group of short_columns(). With longer ones, its loads would waste
 * sectors.
 */
enum { WIDEST_OF_COLUMNS = 128 };

typedef struct {
    row_pass pass;
    row_kernel kernel;
    unsigned threads;
    size_t shared_bytes;
} row_plan;

/**
 * Plans one pass whose tiles hold whole transform blocks and whole groups. Returns false if the
 * smallest such tile does not fit the card's shared memory, or if the output has an `inner` above 1
 * and short_columns() does not suit the request.
 */
bool fwt_plan_rows(const request *r, const fwt_card *card, row_plan *plan);

/**
 * Plans the first pass for a transform block that is too long for shared memory. Its strided tiles
 * do the product with the matrix and the lowest `pass.n` stages.
 */
row_plan fwt_plan_strided_tiles(const request *r, const fwt_card *card);

/** How many stages a strided tile runs, beside the product with the matrix. */
int fwt_stages_in_strided_tile(const request *r);

#endif
