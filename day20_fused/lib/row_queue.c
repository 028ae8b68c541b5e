#include "row_queue.h"

#include "intermediate.h"
#include "queue.h"
#include "row_plan.h"

#include <stdint.h>

static cudaError_t launch(const request *r, const fwt_card *card, row_plan plan)
{
    const void *kernel =
        (r->type == FWT_FLOAT32   ? fwt_rows_float32
         : r->type == FWT_FLOAT16 ? fwt_rows_float16
                                  : fwt_rows_bfloat16)(plan.kernel, plan.pass.format);

    // Always ask for the card's maximum. The limit belongs to the kernel, so a smaller value could
    // lower it just before another host thread launches the same kernel with a larger tile.
    if (plan.shared_bytes > UNASKED_SHARED_BYTES)
        TRY(fwt_allow_shared(kernel, card->shared_bytes));
    return cudaLaunchKernel(kernel, (dim3){plan.pass.tiles, 1, 1}, (dim3){plan.threads, 1, 1},
                            (void *[]){&plan.pass}, plan.shared_bytes, r->stream);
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
 * parts of all rows form one batch. Otherwise each part of a row takes a request of its own.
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
    const int low_stages = fwt_stages_in_strip(r);
    request transform = *r, first = *r, last = in_output(r);

    transform.output_headroom = last.input_headroom = fwt_headroom_before_post(r);

    const intermediate between =
        fwt_intermediate(&transform, low_stages + bits_for(r->rows.order), r->n - low_stages);
    first.rows.post = NULL;
    first.scale = between.factor;
    first.output_headroom = between.headroom;

    row_plan plan = fwt_plan_strips(&first, card);
    TRY(launch(r, card, plan));
    TRY(queue_high_stages(&transform, card, low_stages, between));
    if (r->rows.post == NULL)
        return cudaSuccess;
    last.rows.post = r->rows.post;
    last.rows.has_float_multipliers = r->rows.has_float_multipliers;
    fwt_plan_rows(&last, card, &plan);
    return launch(&last, card, plan);
}

request fwt_recut_rows(const request *r)
{
    enum { USUAL = 128 };
    const row_options *o = &r->rows;
    const bool is_flat = r->inner == 1 && r->input_stride == r->length &&
                         r->output_stride == r->length && !r->is_padded;
    request rows = *r;

    if (is_flat && is_quantized(o->format) && block_of(r) == USUAL && USUAL % o->group == 0 &&
        o->order == 1 && o->matrix == NULL && o->pre == NULL && o->post == NULL) {
        rows.batch *= r->length / USUAL;
        rows.length = rows.input_stride = rows.output_stride = USUAL;
    }
    return rows;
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

cudaError_t fwt_queue_rows(const request *r, const fwt_card *card)
{
    row_plan plan;

    return fwt_plan_rows(r, card, &plan) ? launch(r, card, plan) : queue_in_several_passes(r, card);
}
