#include "row_draft.h"

#include "intermediate.h"

#include <stdint.h>

bool fwt_is_aligned_to_packs(const request *r)
{
    const row_options *o = &r->rows;
    const size_t output_bytes = smaller(16, ROW_PACK * bits_of(o->format) / 8);
    const uintptr_t inputs =
        (r->inner == 1 ? (uintptr_t)r->input : 0) | (uintptr_t)o->pre | (uintptr_t)o->post;
    const size_t counts = r->length | (r->inner == 1 ? r->input_stride : 0) |
                          (o->pre != NULL ? o->pre_length : 0) |
                          (o->post != NULL ? o->post_length : 0);

    return inputs % 16 == 0 && counts % ROW_PACK == 0 &&
           (keeps_inner(r) ||
            ((uintptr_t)r->output % output_bytes == 0 && r->output_stride % ROW_PACK == 0));
}

static row_scales scales_of(const request *r)
{
    const row_options *o = &r->rows;

    return (row_scales){.values = o->scales,
                        .group = divisor_of((unsigned)o->group),
                        .group_bits = __builtin_ctzll(o->group),
                        .groups_in_row = divisor_of((unsigned)(r->length / o->group)),
                        .layout = o->scale_layout,
                        .clip = o->clip,
                        .are_rounded_up = o->has_power_of_two_scales || o->rounds_scales_up,
                        .of_tensor = o->tensor_scale,
                        .finds_of_tensor = o->only_finds_tensor_scale};
}

static row_factors factors_of(const void *values, size_t count)
{
    return (row_factors){values, divisor_of(values != NULL ? (unsigned)count : 1)};
}

row_pass fwt_draft_row_pass(const request *r)
{
    const row_options *o = &r->rows;

    return (row_pass){.input = r->input,
                      .matrix = o->matrix,
                      .output = r->output,
                      .pre = factors_of(o->pre, o->pre_length),
                      .post = factors_of(o->post, o->post_length),
                      .rows = r->batch * r->inner,
                      .input_stride = r->input_stride,
                      .output_stride = r->output_stride,
                      .length = (unsigned)r->length,
                      .inner = (unsigned)r->inner,
                      .keeps_inner = keeps_inner(r),
                      .row_step = 1,
                      .input_step = (unsigned)r->input_stride,
                      .output_step = (unsigned)r->output_stride,
                      .n = r->n,
                      .order = o->order,
                      .is_transposed = o->is_transposed,
                      .has_float_multipliers = o->has_float_multipliers,
                      .scale = (float)r->scale,
                      .format = o->format,
                      .scales = o->group > 0 ? scales_of(r) : (row_scales){0},
                      .knee = {knee_of(r->input_headroom), knee_of(r->output_headroom)}};
}
