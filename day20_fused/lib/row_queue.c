#include "row_queue.h"

#include "intermediate.h"
#include "queue.h"
#include "row_plan.h"
#include "wgmma_plan.h"

#include <stdint.h>

enum { SMALL_ARRAY = 1 << 18 };

static cudaError_t launch(const request *r, const fwt_card *card, row_plan plan)
{
    const void *kernel =
        (r->type == FWT_FLOAT32   ? fwt_rows_float32
         : r->type == FWT_FLOAT16 ? fwt_rows_float16
                                  : fwt_rows_bfloat16)(plan.kernel, plan.pass.format);

    return fwt_launch_rows(r, card,
                           (row_launch){kernel, plan.pass.tiles, plan.threads, plan.shared_bytes,
                                        (void *[]){&plan.pass}});
}

static fwt_type output_type_of(const request *r)
{
    return r->rows.format == ROW_FLOAT32   ? FWT_FLOAT32
           : r->rows.format == ROW_FLOAT16 ? FWT_FLOAT16
                                           : FWT_BFLOAT16;
}

/** A request on the output array of `r`, in place, with no stages yet and a scale of 1. */
static request in_output(const request *r)
{
    return (request){.input = r->output,
                     .output = r->output,
                     .type = output_type_of(r),
                     .scalar_bytes = bits_of(r->rows.format) / 8,
                     .batch = r->batch,
                     .inner = 1,
                     .length = r->length,
                     .input_stride = r->output_stride,
                     .output_stride = r->output_stride,
                     .scale = 1,
                     .stream = r->stream,
                     .scratch = r->scratch,
                     .rows = {.order = 1, .format = r->rows.format}};
}

/**
 * Queues the stages from bit `done` up, on the power-of-two kernels. If the rows have no gaps, all
 * parts of all rows form one batch. Otherwise request i takes part i of every row.
 */
static cudaError_t queue_high_stages(const request *r, const fwt_card *card, int done,
                                     intermediate from)
{
    const size_t parts = r->length >> r->n, part = (size_t)1 << r->n;
    const bool is_flat = r->output_stride == r->length;
    request rest = in_output(r);

    rest.n = r->n - done;
    rest.length = (size_t)1 << rest.n;
    rest.inner = (size_t)1 << done;
    rest.scale = r->scale / from.factor;
    rest.input_headroom = from.headroom;
    rest.output_headroom = r->output_headroom;
    if (is_flat) {
        rest.batch *= parts;
        rest.input_stride = rest.output_stride = part;
    }
    for (size_t i = 0; i < (is_flat ? 1 : parts); i++) {
        TRY(fwt_queue(&rest, card));
        rest.input = rest.output += part * rest.scalar_bytes;
    }
    return cudaSuccess;
}

/**
 * For a transform block that is too long for shared memory. One pass does the matrix and the low
 * stages, further passes do the high stages, and a last one multiplies by `post`, if any.
 */
static cudaError_t queue_in_several_passes(const request *r, const fwt_card *card)
{
    const int low_stages = fwt_stages_in_strided_tile(r);
    request transform = *r, first = *r, last = in_output(r);

    transform.output_headroom = last.input_headroom = fwt_headroom_before_post(r);

    const intermediate between =
        fwt_intermediate(&transform, low_stages + bits_for(r->rows.order), r->n - low_stages);
    first.rows.post = NULL;
    first.scale = between.factor;
    first.output_headroom = between.headroom;

    row_plan plan = fwt_plan_strided_tiles(&first, card);
    TRY(launch(r, card, plan));
    TRY(queue_high_stages(&transform, card, low_stages, between));
    if (r->rows.post == NULL)
        return cudaSuccess;
    last.rows.post = r->rows.post;
    last.rows.post_length = r->rows.post_length;
    last.rows.has_float_multipliers = r->rows.has_float_multipliers;
    fwt_plan_rows(&last, card, &plan);
    return launch(&last, card, plan);
}

bool fwt_prefers_rows(const request *r)
{
    // For an array with gaps or with `inner` > 1, the power-of-two kernels have only tiles of 2^14
    // elements. That is slow for short rows with gaps, and for an array that has too few such tiles
    // to fill the card.
    const bool is_small = r->batch * r->inner * r->length <= SMALL_ARRAY;

    if (!suits_rows(r->type) || r->is_padded || has_headroom(r))
        return false;
    if (r->inner > 1)
        return is_small && block_of(r) <= WIDEST_OF_COLUMNS && r->inner > 2;
    return r->n <= CHUNK_BITS && r->n >= 3 &&
           (fwt_is_aligned_to_packs(r) ? r->batch > 1 && has_gaps(r) : is_small);
}

bool fwt_rows_fit(const request *r, const fwt_card *card)
{
    // With several passes, the pass for `post` has the output array as its input. So `post` must
    // have the output's type, or be float32.
    const bool takes_post =
        r->rows.post == NULL || r->rows.has_float_multipliers || r->type == output_type_of(r);
    row_plan plan;

    if (r->length > INT32_MAX / 2 || r->inner > INT32_MAX)
        return false;
    return fwt_plan_rows(r, card, &plan) ||
           (!is_quantized(r->rows.format) && !r->is_padded && r->inner == 1 && takes_post);
}

/** The request as it is once its input has been copied to its output array. */
static request after_copy(const request *r)
{
    request in_place = *r;

    in_place.input = r->output;
    in_place.input_stride = r->output_stride;
    return in_place;
}

/**
 * Whether only the input is not aligned to packs. Copying it to the output array, and transforming
 * it there, is then quicker than moving one element at a time.
 */
static bool gains_by_copy(const request *r)
{
    const request in_place = after_copy(r);
    const size_t longest_stride = INT32_MAX / r->scalar_bytes; // The limit of cudaMemcpy2DAsync.

    return r->inner == 1 && r->rows.format == format_of_type(r->type) &&
           !fwt_is_aligned_to_packs(r) && fwt_is_aligned_to_packs(&in_place) &&
           r->input_stride <= longest_stride && r->output_stride <= longest_stride;
}

static cudaError_t queue_transform(const request *r, const fwt_card *card)
{
    const request in_place = after_copy(r);
    wgmma_plan with_wgmma;
    row_plan plan;

    if (gains_by_copy(r)) {
        TRY(cudaMemcpy2DAsync(r->output, r->output_stride * r->scalar_bytes, r->input,
                              r->input_stride * r->scalar_bytes, r->length * r->scalar_bytes,
                              r->batch, cudaMemcpyDefault, r->stream));
        r = &in_place;
    }
    if (fwt_plan_wgmma(r, card, &with_wgmma))
        return fwt_launch_wgmma(r, card, &with_wgmma);
    return fwt_plan_rows(r, card, &plan) ? launch(r, card, plan) : queue_in_several_passes(r, card);
}

cudaError_t fwt_queue_rows(const request *r, const fwt_card *card)
{
    const row_options *o = &r->rows;

    // FWT_SCALES_IN_TILES pads the array of scales. No kernel writes that padding, so zero it here.
    if (o->scale_layout == FWT_SCALES_IN_TILES &&
        fwt_bytes_of_scales(r) > r->batch * r->inner * r->length / o->group)
        TRY(cudaMemsetAsync(o->scales, 0, fwt_bytes_of_scales(r), r->stream));
    if (o->format == ROW_NVFP4 && !o->is_tensor_scale_given) {
        request first = *r;

        first.rows.only_finds_tensor_scale = true;
        TRY(cudaMemsetAsync(o->tensor_scale, 0, sizeof *o->tensor_scale, r->stream));
        TRY(queue_transform(&first, card));
    }
    return queue_transform(r, card);
}
