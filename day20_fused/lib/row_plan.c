#include "row_plan.h"

#include "intermediate.h"

#include <stdint.h>

enum {
    WARP_SIZE = 32,
    SHORT_TILE = SHORT_ROW_THREADS * ROW_SLOTS * ROW_PACK,
    /**
     * A tile's elements in long_rows(). Five such tiles fit the shared memory of an H100's SM, so
     * some thread blocks compute while others wait for memory.
     */
    LONG_TILE = 10240,
    /** For float32 input, an H100 is quicker with this smaller tile. */
    LONG_FLOAT_TILE = 7168,
    MIN_WARPS = 4,
    WARPS_IN_SM = MAX_ROW_THREADS / WARP_SIZE,
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t parts_of(size_t whole, size_t part)
{
    return (whole + part - 1) / part;
}

static size_t common_multiple(size_t a, size_t b)
{
    size_t divisor = a;

    for (size_t rest = b; rest != 0;) {
        const size_t next = divisor % rest;

        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

static unsigned reciprocal_of(unsigned divisor)
{
    return UINT32_MAX / divisor + 1;
}

static bool groups_lie_in_chunks(const row_options *o)
{
    return o->group >= ROW_PACK && o->group <= CHUNK && (o->group & (o->group - 1)) == 0;
}

/**
 * Whether the kernel may assume ::AT_PACKS. An input with `inner` > 1 is left out of the test,
 * since the kernel reads it column by column and checks its alignment itself.
 */
static bool is_aligned_to_packs(const request *r)
{
    const size_t output_bytes = smaller(16, ROW_PACK * bits_of(r->rows.format) / 8);
    const uintptr_t inputs = (r->inner == 1 ? (uintptr_t)r->input : 0) | (uintptr_t)r->rows.pre |
                             (uintptr_t)r->rows.post;
    const size_t counts = r->length | r->output_stride | (r->inner == 1 ? r->input_stride : 0);

    return inputs % 16 == 0 && (uintptr_t)r->output % output_bytes == 0 && counts % ROW_PACK == 0;
}

static bool has_headroom(const request *r)
{
    return r->input_headroom > 0 || r->output_headroom > 0;
}

/** Whether each warp can transform its chunk by itself, with no shared memory. */
static bool is_short(const request *r)
{
    const bool groups_span_chunks = is_quantized(r->rows.format) && !groups_lie_in_chunks(&r->rows);

    return r->rows.matrix == NULL && r->n <= CHUNK_BITS && r->inner == 1 && !groups_span_chunks &&
           is_aligned_to_packs(r) && !has_headroom(r);
}

static row_kernel kernel_for(const request *r, const row_pass *p)
{
    const bool is_at_128 = (p->length | p->width) % 128 == 0;

    if (is_short(r) && p->length == 128 && !has_gaps(r) && p->n == 7 && p->pre == NULL &&
        p->post == NULL && is_quantized(p->format) && (p->group == 128 || p->format == ROW_MXFP4))
        return USUAL_SHORT_ROWS;
    if (is_short(r))
        return is_at_128 ? SHORT_ROWS : ODD_SHORT_ROWS;
    if (!is_aligned_to_packs(r))
        return UNALIGNED_ROWS;
    if (has_headroom(r))
        return ANY_ROWS;
    if (is_at_128 && p->matrix == NULL)
        return LONG_ROWS;
    if (is_at_128 && p->n >= STRIP_BITS && p->inner == 1 && p->order % 4 == 0 &&
        (uintptr_t)p->matrix % 8 == 0)
        return p->pre != NULL ? WIDE_MATRIX_WITH_PRE : WIDE_MATRIX;
    return ANY_ROWS;
}

/** Starts a plan with the fields that do not depend on the shape of a tile. */
static row_plan draft(const request *r)
{
    const row_options *o = &r->rows;

    return (row_plan){.pass = {.input = r->input,
                               .pre = o->pre,
                               .post = o->post,
                               .matrix = o->matrix,
                               .output = r->output,
                               .scales = o->scales,
                               .rows = r->batch * r->inner,
                               .input_stride = r->input_stride,
                               .output_stride = r->output_stride,
                               .length = (unsigned)r->length,
                               .inner = (unsigned)r->inner,
                               .n = r->n,
                               .order = o->order,
                               .is_transposed = o->is_transposed,
                               .has_float_multipliers = o->has_float_multipliers,
                               .scale = (float)r->scale,
                               .format = o->format,
                               .group = (unsigned)o->group,
                               .groups_in_row = o->group > 0 ? (unsigned)(r->length / o->group) : 0,
                               .clip = o->clip,
                               .has_power_of_two_scales = o->has_power_of_two_scales,
                               .knee = {knee_of(r->input_headroom), knee_of(r->output_headroom)}}};
}

/** The teams of warps in a thread block. The fewer blocks fit an SM, the more warps each gets. */
static unsigned teams_for(const row_plan *plan, const fwt_card *card)
{
    const size_t blocks = card->shared_bytes / plan->shared_bytes;
    const size_t wanted = blocks > 2 ? MIN_WARPS : blocks == 2 ? 2 * MIN_WARPS : 4 * MIN_WARPS;
    const size_t team = plan->pass.team_size,
                 strips =
                     (size_t)plan->pass.width * plan->pass.height / plan->pass.order >> STRIP_BITS;

    // Two teams read the same entries of the matrix, so one finds in L1 what the other has loaded.
    if (wanted <= team && strips > 1 && 4 * team <= WARPS_IN_SM)
        return 2;
    return wanted > team ? (unsigned)(wanted / team) : 1;
}

/** Fills in the rest of a plan whose `width`, `height` and `tiles_across` are set. */
static void complete(row_plan *plan, const request *r, const fwt_card *card, size_t tiles_down)
{
    row_pass *p = &plan->pass;
    const size_t size = (size_t)p->width * p->height;

    p->tiles = (unsigned)(tiles_down * p->tiles_across);
    p->width_reciprocal = reciprocal_of(p->width);
    p->input_step = (unsigned)(p->row_step * p->input_stride) + p->column_step;
    p->output_step = (unsigned)(p->row_step * p->output_stride) + p->column_step;
    // long_rows() has most of a tile's loads in flight at once, so a quarter of the usual prefetch
    // distance is enough.
    p->ahead = (unsigned)(fwt_bytes_ahead(card) / (is_short(r) ? 1 : 4) / r->scalar_bytes / size);
    plan->kernel = kernel_for(r, p);
    if (is_short(r)) {
        plan->threads = (unsigned)parts_of(size, CHUNK) * WARP_SIZE;
        return;
    }
    // The swizzle permutes each aligned 32 floats, so the tile is rounded up to a multiple of 32.
    plan->shared_bytes = sizeof(float) * (parts_of(size, WARP_SIZE) * WARP_SIZE +
                                          (p->group_width > 0 ? size / p->group_width : 0));
    p->team_size = (unsigned)parts_of(p->order, MATRIX_ROWS_PER_WARP);
    p->teams = teams_for(plan, card);
    plan->threads = p->teams * p->team_size * WARP_SIZE;
}

/** A tile's elements: `most`, or fewer if a small array would otherwise leave SMs without work. */
static size_t tile_size_for(const request *r, const fwt_card *card, size_t most)
{
    return smaller(most, CHUNK + r->batch * r->inner * r->length / card->sm_count);
}

bool fwt_plan_rows(const request *r, const fwt_card *card, row_plan *plan)
{
    const row_options *o = &r->rows;
    const bool is_one_group = o->group == r->length && !groups_lie_in_chunks(o);
    const size_t group = o->group > 0 && !is_one_group ? o->group : ROW_PACK;
    const size_t whole = common_multiple(common_multiple(block_of(r), group),
                                         r->length % 128 == 0 && !r->is_padded ? 128 : 1);
    const size_t padded = parts_of(r->length, whole) * whole, unit = is_one_group ? padded : whole;
    row_pass *p = &plan->pass;

    *plan = draft(r);
    if (sizeof(float) * unit > (size_t)card->shared_bytes)
        return false;

    // Two things limit the height below: an input with `inner` > 1 is best read 8 rows at a time,
    // and the offsets within a tile must fit 32 bits.
    const size_t most = is_short(r)            ? SHORT_TILE
                        : r->scalar_bytes == 4 ? LONG_FLOAT_TILE
                                               : LONG_TILE;
    const size_t size = r->inner > 1 ? LONG_TILE : tile_size_for(r, card, most);
    const size_t rows_at_once = r->inner > 1 && unit * ROW_PACK <= LONG_TILE ? ROW_PACK : 1;
    const size_t widest = size / rows_at_once > unit ? size / rows_at_once / unit * unit : unit;
    const size_t stride = r->input_stride > r->output_stride ? r->input_stride : r->output_stride;

    p->tiles_across = (unsigned)parts_of(padded, widest);
    p->width = (unsigned)(parts_of(padded / unit, p->tiles_across) * unit);
    p->height = (unsigned)smaller(smaller(size / p->width, p->rows), INT32_MAX / stride);
    p->height = p->height >= rows_at_once ? p->height / rows_at_once * rows_at_once
                                          : p->height + (p->height == 0);
    // Give each tile whole slices of `inner` rows, so that rows which are interleaved in one cache
    // line of the input are not split between two tiles.
    if (r->inner > 1 && p->height > r->inner)
        p->height -= p->height % r->inner;
    p->row_step = 1;
    if (is_quantized(o->format)) {
        const unsigned width = is_one_group ? p->width : p->group;

        p->group_bits = (int)smaller(__builtin_ctz(width), CHUNK_BITS);
        p->group_width = groups_lie_in_chunks(o) ? 0 : width;
        p->group_reciprocal = reciprocal_of(width);
    }
    complete(plan, r, card, parts_of(p->rows, p->height));
    return plan->shared_bytes <= (size_t)card->shared_bytes;
}

int fwt_stages_in_strip(const request *r)
{
    int stages = 0;

    while (r->rows.order << (stages + 1) <= LONG_TILE)
        stages++;
    return stages;
}

row_plan fwt_plan_strips(const request *r, const fwt_card *card)
{
    row_plan plan = draft(r);
    row_pass *p = &plan.pass;

    p->n = fwt_stages_in_strip(r);
    p->strip_bits = r->n - p->n;
    p->width = 1U << p->n;
    p->height = p->order;
    p->column_step = 1U << r->n;
    p->tiles_across = (unsigned)(r->length / block_of(r)) << p->strip_bits;
    complete(&plan, r, card, p->rows);
    return plan;
}
