#include "wgmma_plan.h"

#include "device.h"
#include "row_draft.h"

enum {
    ELEMENT_BYTES = 2,
    LEAST_COLUMN_BITS = 4,
    /** CUDA takes this much of an SM's shared memory for each thread block. */
    RESERVED_BYTES = 1024,
    /** A tile spans up to 64 of the array's rows, and the offsets within it must fit 31 bits. */
    MOST_STRIDE = 1 << 24,
    /**
     * The tiles that a short-lived thread block (see deal_tiles()) takes for each of its
     * warpgroups. Fewer would not repay the work of making W.
     */
    SHORT_TURNS = 4,
    /** With fewer waves of short-lived thread blocks, the last wave would idle SMs for too long. */
    LEAST_WAVES = 4,
};

static bool is_power_of_two(size_t number)
{
    return (number & (number - 1)) == 0;
}

/** Whether the kernel can read and write the arrays, and is as exact as the row kernels. */
static bool suits_arrays(const request *r)
{
    const row_options *o = &r->rows;
    const bool is_one_block = r->length <= block_of(r);
    const bool has_float_factors = o->has_float_multipliers && (o->pre != NULL || o->post != NULL);
    // The kernel multiplies by `pre` in the input's type, whose rounding would show in float32.
    const bool must_not_round = o->pre != NULL && o->matrix == NULL && o->format == ROW_FLOAT32;

    return r->scalar_bytes == ELEMENT_BYTES && r->inner == 1 && !has_headroom(r) &&
           fwt_is_aligned_to_packs(r) && !has_float_factors && !must_not_round &&
           (is_one_block ||
            (r->input_stride == r->length && r->output_stride == r->length && !r->is_padded)) &&
           r->input_stride <= MOST_STRIDE && r->output_stride <= MOST_STRIDE &&
           r->batch * parts_of(r->length, block_of(r)) <= INT32_MAX;
}

/**
 * Chooses the width of X. Wide rows make W small, and leave each warp at most 8 rows to finish,
 * which is quickest for a few transform blocks. For many, X is narrowed until it has more than half
 * of a warpgroup's 64 rows. But DRAM serves rows of 16 columns slowly, so those are taken only if X
 * would otherwise have a single segment.
 */
static int choose_column_bits(const request *r, const fwt_card *card, const wgmma_pass *w)
{
    int bits = (int)smaller(r->n, WGMMA_COLUMN_BITS);

    while (w->blocks > (unsigned)card->sm_count && bits > LEAST_COLUMN_BITS &&
           w->block >> bits <= (bits > LEAST_COLUMN_BITS + 1 ? WGMMA_ROWS / 2 : SEGMENT_TERMS))
        bits--;
    return bits;
}

/** Chooses the shapes of X and W. Returns false if no shape holds the transform block. */
static bool shape_product(const request *r, const fwt_card *card, wgmma_plan *plan)
{
    wgmma_pass *w = &plan->pass;

    if (plan->is_dense) {
        w->terms = w->block;
        w->blocks_in_tile = WGMMA_ROWS;
        plan->warpgroups = (unsigned)parts_of(w->terms, WGMMA_COLUMNS);
    } else {
        w->column_bits = choose_column_bits(r, card, w);
        w->terms = w->block >> w->column_bits;
        w->blocks_in_tile = WGMMA_COLUMNS >> w->column_bits;
        plan->warpgroups = (unsigned)parts_of(w->terms, WGMMA_ROWS);
    }
    w->widening_bits = r->n - w->column_bits;
    w->segments = (unsigned)parts_of(w->terms, SEGMENT_TERMS);
    w->w_panels = (unsigned)parts_of(w->terms, W_PANEL_TERMS);
    w->w_panel_bytes = plan->warpgroups * (plan->is_dense ? WGMMA_COLUMNS : WGMMA_ROWS) *
                       W_PANEL_TERMS * ELEMENT_BYTES;
    return w->terms << w->column_bits == w->block && w->terms <= MOST_TERMS &&
           (plan->is_dense ? w->block % ROW_PACK == 0 : w->column_bits >= LEAST_COLUMN_BITS);
}

/** Returns false if no ending suits the request's groups. */
static bool choose_ending(const request *r, wgmma_plan *plan)
{
    const size_t group = r->rows.group, block = plan->pass.block;
    const size_t longest = plan->is_dense ? WGMMA_COLUMNS : (size_t)8 << plan->pass.column_bits;

    if (!is_quantized(r->rows.format))
        plan->ending = TO_FLOATS;
    else if (is_power_of_two(group) && group <= longest && block % group == 0)
        plan->ending = TO_SHORT_GROUPS;
    else
        plan->ending = TO_WHOLE_BLOCKS;
    return plan->ending != TO_WHOLE_BLOCKS || (group == block && !plan->is_dense);
}

static void shape_tile(wgmma_plan *plan)
{
    wgmma_pass *w = &plan->pass;
    const unsigned row_bytes = ELEMENT_BYTES * (plan->is_dense ? w->block : 1U << w->column_bits);

    w->panel_row_bytes = LEAST_PANEL_ROW_BYTES;
    while (w->panel_row_bytes < row_bytes && w->panel_row_bytes < MOST_PANEL_ROW_BYTES)
        w->panel_row_bytes *= 2;
    w->panel_bytes =
        w->panel_row_bytes * (plan->is_dense ? WGMMA_ROWS : w->segments * SEGMENT_TERMS);
    w->boxes = (unsigned)parts_of(row_bytes, w->panel_row_bytes);
    w->tile_bytes = w->boxes * w->panel_bytes * (plan->is_dense ? 1 : w->blocks_in_tile);
    w->packs_in_panel = divisor_of(w->panel_bytes / ELEMENT_BYTES / ROW_PACK);
    w->last_row = (plan->is_dense ? WGMMA_ROWS : w->terms) - 1;
    w->last_column = plan->is_dense ? w->block - ROW_PACK : UINT32_MAX;
    w->row_step = row_bytes / ELEMENT_BYTES;
    w->panel_step = plan->is_dense || w->boxes > 1 ? w->panel_row_bytes / ELEMENT_BYTES : w->block;
}

/** Works out how far apart a thread's packs are, which differ by 32 columns of the product. */
static void place_slots(const request *r, wgmma_pass *w)
{
    const bool is_one_block = w->blocks_in_row.value == 1;

    w->input_step = is_one_block ? (unsigned)r->input_stride : w->block;
    w->output_step = is_one_block ? (unsigned)r->output_stride : w->block;
    for (unsigned slot = 0; slot < ROW_SLOTS; slot++) {
        const unsigned column = slot * WGMMA_COLUMNS / ROW_SLOTS;
        const unsigned block = column >> w->column_bits,
                       in_row = column - (block << w->column_bits);

        w->slot_columns[slot] = block * w->block + in_row;
        w->slot_outputs[slot] = block * w->output_step + in_row;
    }
}

/**
 * Deals the tiles to thread blocks. A *short-lived* thread block takes a few consecutive tiles and
 * exits. That keeps the card's accesses close together, which DRAM rewards. But a thread block that
 * fills an SM has no neighbour that works while it makes W, and a few dense tiles are too little
 * work to pay for a W. In those cases the thread blocks stay to the end, and take the tiles
 * round-robin.
 */
static void deal_tiles(const fwt_card *card, size_t blocks_in_sm, wgmma_plan *plan)
{
    wgmma_pass *w = &plan->pass;
    const unsigned short_turns = SHORT_TURNS * plan->warpgroups;
    const unsigned to_the_end = (unsigned)parts_of(plan->rows.tiles, blocks_in_sm * card->sm_count);
    const bool stays =
        blocks_in_sm == 1 || plan->is_dense || to_the_end <= LEAST_WAVES * short_turns;

    w->turns = stays ? to_the_end : short_turns;
    plan->thread_blocks = (unsigned)parts_of(plan->rows.tiles, w->turns);
    w->tiles_to_next_block = stays ? 1 : w->turns;
    w->tiles_to_next_turn = stays ? plan->thread_blocks : 1;
}

/**
 * Divides an SM's shared memory and registers among thread blocks. Returns false if not even one
 * thread block with one buffer fits.
 */
static bool share_sm(const fwt_card *card, wgmma_plan *plan)
{
    wgmma_pass *w = &plan->pass;
    const size_t fixed_bytes = WGMMA_HEADER_BYTES + (size_t)w->w_panels * w->w_panel_bytes;
    const size_t by_memory = (card->shared_bytes + (size_t)RESERVED_BYTES) /
                             (RESERVED_BYTES + fixed_bytes + (size_t)MAX_BUFFERS * w->tile_bytes);
    const size_t by_registers =
        (plan->is_dense ? MAX_DENSE_WARPGROUPS : MAX_WARPGROUPS) / plan->warpgroups;

    deal_tiles(card, by_memory > 0 ? smaller(by_memory, by_registers) : 1, plan);
    w->buffers = by_memory > 0 ? (unsigned)smaller(MAX_BUFFERS, w->turns) : 1;
    plan->shared_bytes = fixed_bytes + (size_t)w->buffers * w->tile_bytes;
    return plan->shared_bytes <= (size_t)card->shared_bytes;
}

bool fwt_plan_wgmma(const request *r, const fwt_card *card, wgmma_plan *plan)
{
    const size_t block = smaller(block_of(r), r->length);

    // With no matrix, short_rows() is quicker wherever a warp can hold a transform block.
    if (!card->has_wgmma || !suits_arrays(r) || (r->rows.matrix == NULL && r->n <= CHUNK_BITS))
        return false;
    *plan = (wgmma_plan){.rows = fwt_draft_row_pass(r),
                         .pass = {.block = (unsigned)block,
                                  .blocks = (unsigned)(r->batch * (r->length / block)),
                                  .blocks_in_row = divisor_of((unsigned)(r->length / block))},
                         .is_dense = block <= MOST_TERMS};
    if (!shape_product(r, card, plan) || !choose_ending(r, plan))
        return false;
    plan->rows.tiles = (unsigned)parts_of(plan->pass.blocks, plan->pass.blocks_in_tile);
    shape_tile(plan);
    place_slots(r, &plan->pass);
    if (!share_sm(card, plan))
        return false;
    plan->pass.makes_w_early =
        plan->pass.turns == 1 && (r->rows.matrix == NULL || r->rows.is_matrix_built_in);
    return true;
}

/** Describes the input to TMA as an array of transform blocks, each a matrix X or a dense row. */
static cudaError_t make_tensor_map(const request *r, const wgmma_plan *plan, CUtensorMap *map)
{
    const wgmma_pass *w = &plan->pass;
    const cuuint64_t rows = plan->is_dense ? 1 : w->terms, columns = w->block / rows;
    // Each list starts with the dimension along which elements are neighbours in memory.
    const cuuint64_t sides[] = {columns, rows, w->blocks};
    const cuuint64_t pitches[] = {columns * ELEMENT_BYTES,
                                  (cuuint64_t)w->input_step * ELEMENT_BYTES};
    const cuuint32_t box[] = {w->panel_row_bytes / ELEMENT_BYTES,
                              plan->is_dense ? 1 : w->segments * SEGMENT_TERMS, w->blocks_in_tile};
    const CUtensorMapSwizzle swizzle = w->panel_row_bytes == 32   ? CU_TENSOR_MAP_SWIZZLE_32B
                                       : w->panel_row_bytes == 64 ? CU_TENSOR_MAP_SWIZZLE_64B
                                                                  : CU_TENSOR_MAP_SWIZZLE_128B;
    // If a panel's row is a single sector, let L2 fetch its whole line, since TMA asks for the
    // line's other rows at once.
    const CUtensorMapL2promotion promotion = w->panel_row_bytes == LEAST_PANEL_ROW_BYTES
                                                 ? CU_TENSOR_MAP_L2_PROMOTION_L2_128B
                                                 : CU_TENSOR_MAP_L2_PROMOTION_NONE;
    const CUresult result = fwt_tensor_map_encoder()(
        map, CU_TENSOR_MAP_DATA_TYPE_UINT16, 3, (void *)r->input, sides, pitches, box,
        (cuuint32_t[]){1, 1, 1}, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, promotion,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);

    return result == CUDA_SUCCESS ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t fwt_launch_wgmma(const request *r, const fwt_card *card, wgmma_plan *plan)
{
    CUtensorMap input;
    row_launch launch = {.blocks = plan->thread_blocks,
                         .threads = plan->warpgroups * WARPGROUP_THREADS,
                         .shared_bytes = plan->shared_bytes,
                         .arguments = (void *[]){&input, &plan->rows, &plan->pass}};

#if FWT_HAS_WGMMA
    launch.kernel = fwt_wgmma_kernel(r->type == FWT_BFLOAT16, plan->is_dense, plan->ending);
#endif
    TRY(make_tensor_map(r, plan, &input));
    return fwt_launch_rows(r, card, launch);
}
