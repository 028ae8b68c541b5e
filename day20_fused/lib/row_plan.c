#include "row_plan.h"

#include <stdint.h>

enum {
    WARP_SIZE = 32,
    SHORT_TILE = SHORT_ROW_THREADS * IN_THREAD,
    /** With fewer rows interleaved, a load of short_columns() would waste most of its sectors. */
    LEAST_INNER_OF_COLUMNS = 16,
    /** A ::FLAT pass's columns must fit 31 bits, even in its last tile and in its prefetches. */
    MOST_FLAT_ELEMENTS = INT32_MAX - (1 << 26),
    /**
     * A tile's elements in long_rows(). Five such tiles fit the shared memory of an H100's SM, so
     * some thread blocks compute while others wait for memory.
     */
    LONG_TILE = 10240,
    /** A tile's elements in long_rows() for float32 input, for which an H100 prefers fewer. */
    LONG_FLOAT_TILE = 7168,
    MIN_WARPS = 4,
    WARPS_IN_SM = MAX_ROW_THREADS / WARP_SIZE,
};

static size_t common_multiple(size_t a, size_t b)
{
    size_t common = a;

    for (size_t rest = b; rest != 0;) {
        const size_t next = common % rest;

        common = rest;
        rest = next;
    }
    return a / common * b;
}

static bool groups_lie_in_chunks(const row_options *o)
{
    return o->group >= ROW_PACK && o->group <= CHUNK && (o->group & (o->group - 1)) == 0;
}

/** Whether a thread that holds consecutive packs can store them in pieces of 16 bytes. */
static bool suits_consecutive_packs(const request *r)
{
    const size_t stride_bytes = r->output_stride * bits_of(r->rows.format) / 8;

    return r->length % IN_THREAD == 0 && ((uintptr_t)r->output | stride_bytes) % 16 == 0;
}

/** Whether each warp can transform its chunk by itself, with no shared memory. */
static bool fits_chunks(const request *r)
{
    const bool groups_are_long = is_quantized(r->rows.format) && !groups_lie_in_chunks(&r->rows);

    return r->rows.matrix == NULL && r->n <= CHUNK_BITS && !groups_are_long && !has_headroom(r);
}

static bool is_short(const request *r)
{
    return fits_chunks(r) && r->inner == 1 && fwt_is_aligned_to_packs(r);
}

static row_kernel kernel_for(const request *r, const row_pass *p)
{
    if (is_short(r))
        return ODD_SHORT_ROWS;
    if (!fwt_is_aligned_to_packs(r))
        return UNALIGNED_ROWS;
    if (has_headroom(r) || (p->length | p->width.value) % 128 != 0)
        return ANY_ROWS;
    if (p->matrix == NULL)
        return LONG_ROWS;
    return p->n >= STRIP_BITS && p->inner == 1 && p->order % 4 == 0 && (uintptr_t)p->matrix % 8 == 0
               ? WIDE_MATRIX
               : ANY_ROWS;
}

/**
 * How many teams of warps (see row_kernels/matrix.cuh) a thread block gets. The fewer thread blocks
 * fit an SM, the more warps each needs.
 */
static unsigned teams_for(const row_plan *plan, const fwt_card *card)
{
    const size_t blocks = card->shared_bytes / plan->shared_bytes;
    const size_t wanted = blocks > 2 ? MIN_WARPS : blocks == 2 ? 2 * MIN_WARPS : 4 * MIN_WARPS;
    const size_t team = plan->pass.team_size,
                 strips = (size_t)plan->pass.width.value * plan->pass.height / plan->pass.order >>
                          STRIP_BITS;

    // Two teams read the same entries of the matrix, so one finds in L1 what the other has loaded.
    if (wanted <= team && strips > 1 && 4 * team <= WARPS_IN_SM)
        return 2;
    return wanted > team ? (unsigned)(wanted / team) : 1;
}

/** Fills in the rest of a plan whose `width`, `height` and `tiles_across` are set. */
static void complete(row_plan *plan, const request *r, const fwt_card *card, size_t tiles_down)
{
    row_pass *p = &plan->pass;
    const size_t size = (size_t)p->width.value * p->height;

    p->tiles = (unsigned)(tiles_down * p->tiles_across);
    // long_rows() has most of a tile's loads in flight at once, so a quarter of the usual prefetch
    // distance is enough.
    p->ahead = (unsigned)(fwt_bytes_ahead(card) / 4 / r->scalar_bytes / size);
    plan->kernel = kernel_for(r, p);
    if (is_short(r)) {
        plan->threads = (unsigned)parts_of(size, CHUNK) * WARP_SIZE;
        return;
    }
    // The swizzle permutes each aligned 32 floats, so the tile is rounded up to a multiple of 32.
    plan->shared_bytes =
        sizeof(float) * (parts_of(size, WARP_SIZE) * WARP_SIZE +
                         (p->scales.are_groups_long ? size / p->group_width.value : 0));
    p->team_size = (unsigned)parts_of(p->order, MATRIX_ROWS_PER_WARP);
    p->teams = teams_for(plan, card);
    plan->threads = p->teams * p->team_size * WARP_SIZE;
}

/** A tile's elements: `most`, or fewer if a small array would otherwise leave SMs without work. */
static size_t tile_size_for(const request *r, const fwt_card *card, size_t most)
{
    return smaller(most, CHUNK + r->batch * r->inner * r->length / card->sm_count);
}

/** The most rows that a tile may have, if the offsets from its start are to fit 31 bits. */
static size_t most_rows_in_tile(const request *r)
{
    return INT32_MAX / (r->input_stride > r->output_stride ? r->input_stride : r->output_stride);
}

/** Whether a kernel may assume ::FLAT. */
static bool is_flat(const request *r)
{
    const size_t elements = r->batch * r->length;

    return r->inner == 1 && r->input_stride == r->length && r->output_stride == r->length &&
           !r->is_padded && fwt_is_aligned_to_packs(r) && (uintptr_t)r->output % 16 == 0 &&
           elements % 128 == 0 && elements <= MOST_FLAT_ELEMENTS;
}

/** Plans a ::FLAT pass, with a thread for every ::IN_THREAD elements of a tile. */
static row_plan plan_flat(const request *r, const fwt_card *card, row_kernel kernel, size_t tile)
{
    row_plan plan = {fwt_draft_row_pass(r), kernel, (unsigned)(tile / IN_THREAD)};

    plan.pass.length = (unsigned)(r->batch * r->length);
    plan.pass.width = divisor_of((unsigned)tile);
    plan.pass.tiles = (unsigned)parts_of(plan.pass.length, tile);
    plan.pass.ahead = (unsigned)(fwt_bytes_ahead(card) / r->scalar_bytes / tile);
    return plan;
}

/** Plans a launch of small_order(). Returns false if that kernel does not suit the request. */
static bool plan_small_order(const request *r, const fwt_card *card, row_plan *plan)
{
    const row_options *o = &r->rows;
    // For n below CHUNK_BITS, this tile holds whole chunks and whole transform blocks.
    const size_t least_tile = o->order * (size_t)CHUNK / 2;
    const size_t tile = block_of(r) > least_tile ? block_of(r) : least_tile;

    if (r->type != FWT_FLOAT32 || o->format != ROW_FLOAT32 || (o->order != 12 && o->order != 20) ||
        r->n < 2 || r->n > CHUNK_BITS || o->post != NULL || !is_flat(r))
        return false;
    *plan = plan_flat(r, card, o->order == 12 ? ORDER_12 : ORDER_20, tile);
    // As in long_rows(), a quarter of the prefetch distance is enough. All of it costs an H100 2%.
    plan->pass.ahead /= 4;
    plan->shared_bytes = sizeof(float) * (tile + (size_t)o->order * o->order);
    return plan->shared_bytes <= (size_t)card->shared_bytes;
}

/** Plans a launch of short_columns(). Returns false if that kernel does not suit the request. */
static bool plan_columns(const request *r, row_plan *plan)
{
    const size_t longest = block_of(r) > r->rows.group ? block_of(r) : r->rows.group;
    // An output that is not interleaved needs two threads in each row, since it takes 64 values of
    // 4 bits to fill a sector.
    const size_t narrowest = keeps_inner(r) ? IN_THREAD : 2 * IN_THREAD;
    const size_t width = longest > narrowest ? longest : narrowest;
    const uintptr_t of_output = keeps_inner(r) ? (uintptr_t)r->output / 2 | r->output_stride : 0;
    const bool has_pairs =
        r->scalar_bytes == 2 && r->length % IN_THREAD == 0 && fwt_is_aligned_to_packs(r) &&
        ((uintptr_t)r->input / 2 | r->input_stride | r->inner | of_output) % 2 == 0;
    row_pass *p = &plan->pass;

    if (!fits_chunks(r) || width > WIDEST_OF_COLUMNS ||
        r->batch * r->inner > UINT32_MAX / IN_THREAD)
        return false;
    *plan = (row_plan){fwt_draft_row_pass(r), has_pairs ? PAIRED_COLUMNS : SHORT_COLUMNS,
                       SHORT_ROW_THREADS};
    p->width = divisor_of((unsigned)width);
    p->height = (unsigned)((has_pairs ? 2 : 1) * SHORT_TILE / width);
    p->tiles_across = (unsigned)parts_of(r->length, width);
    p->tiles = (unsigned)(parts_of(p->rows, p->height) * p->tiles_across);
    if (keeps_inner(r))
        return r->rows.format == format_of_type(r->type);
    return suits_consecutive_packs(r) && r->inner >= LEAST_INNER_OF_COLUMNS &&
           p->height <= INT32_MAX / r->output_stride;
}

bool fwt_plan_rows(const request *r, const fwt_card *card, row_plan *plan)
{
    const row_options *o = &r->rows;
    const bool is_one_group = o->group == r->length && !groups_lie_in_chunks(o);
    const size_t group = o->group > 0 && !is_one_group ? o->group : ROW_PACK;
    const size_t least = common_multiple(block_of(r), group), at_128 = common_multiple(least, 128);
    // A width that is a multiple of 128 allows quicker kernels, but an odd order can make it too
    // large.
    const bool takes_128 = r->length % 128 == 0 && !r->is_padded &&
                           sizeof(float) * at_128 <= (size_t)card->shared_bytes / 2;
    const size_t whole = takes_128 ? at_128 : least;
    const size_t padded = parts_of(r->length, whole) * whole, unit = is_one_group ? padded : whole;
    row_pass *p = &plan->pass;

    if (r->inner > 1 ? plan_columns(r, plan) : plan_small_order(r, card, plan))
        return true;
    if (is_short(r) && is_flat(r) && (o->post == NULL || !is_quantized(o->format))) {
        *plan = plan_flat(r, card, SHORT_ROWS, tile_size_for(r, card, SHORT_TILE) / CHUNK * CHUNK);
        return true;
    }
    *plan = (row_plan){fwt_draft_row_pass(r)};
    if (keeps_inner(r) || sizeof(float) * unit > (size_t)card->shared_bytes)
        return false;

    // Two things limit the height below: an input with `inner` > 1 is best read 8 rows at a time,
    // and the offsets within a tile must fit 31 bits.
    const size_t most = is_short(r)            ? SHORT_TILE
                        : r->scalar_bytes == 4 ? LONG_FLOAT_TILE
                                               : LONG_TILE;
    const size_t size = r->inner > 1 ? LONG_TILE : tile_size_for(r, card, most);
    const size_t rows_at_once = r->inner > 1 && unit * ROW_PACK <= LONG_TILE ? ROW_PACK : 1;
    const size_t widest = size / rows_at_once > unit ? size / rows_at_once / unit * unit : unit;

    p->tiles_across = (unsigned)parts_of(padded, widest);
    p->width = divisor_of((unsigned)(parts_of(padded / unit, p->tiles_across) * unit));
    p->height = (unsigned)smaller(smaller(size / p->width.value, p->rows), most_rows_in_tile(r));
    p->height = p->height >= rows_at_once ? p->height / rows_at_once * rows_at_once
                                          : p->height + (p->height == 0);
    // Give each tile whole slices of `inner` rows, so that rows which are interleaved in one cache
    // line of the input are not split between two tiles.
    if (r->inner > 1 && p->height > r->inner)
        p->height -= p->height % r->inner;
    if (is_quantized(o->format) && !groups_lie_in_chunks(o)) {
        p->group_width = is_one_group ? p->width : p->scales.group;
        p->scales.group_bits = (int)smaller(__builtin_ctz(p->group_width.value), CHUNK_BITS);
        p->scales.are_groups_long = true;
    }
    complete(plan, r, card, parts_of(p->rows, p->height));
    return plan->shared_bytes <= (size_t)card->shared_bytes;
}

int fwt_stages_in_strided_tile(const request *r)
{
    int stages = 0;

    while (r->rows.order << (stages + 1) <= LONG_TILE)
        stages++;
    return stages;
}

row_plan fwt_plan_strided_tiles(const request *r, const fwt_card *card)
{
    row_plan plan = {fwt_draft_row_pass(r)};
    row_pass *p = &plan.pass;

    p->n = fwt_stages_in_strided_tile(r);
    p->strided_tile_bits = r->n - p->n;
    p->width = divisor_of(1U << p->n);
    p->height = p->order;
    p->row_step = 0;
    p->column_step = p->input_step = p->output_step = 1U << r->n;
    p->tiles_across = (unsigned)(r->length / block_of(r)) << p->strided_tile_bits;
    complete(&plan, r, card, p->rows);
    return plan;
}
