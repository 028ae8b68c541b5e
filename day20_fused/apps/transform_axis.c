#include "transform_axis.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/progress.h"
#include "step/cuda_check.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/** Enough to keep a GPU's link busy, and few enough for the simulator's progress to move. */
enum { CHUNK_ELEMENTS = 1 << 22 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t outer_per_chunk(axis_layout layout)
{
    return smaller(layout.outer, (CHUNK_ELEMENTS - 1) / (layout.length * layout.inner) + 1);
}

size_t transform_device_bytes(const npy_array *array, axis_layout layout)
{
    return array->count == 0
               ? 0
               : outer_per_chunk(layout) * layout.length * layout.inner * array->element_bytes;
}

static bool is_finite(fwt_type type, const void *scalars, size_t index)
{
    enum { FLOAT16_EXPONENT = 0x7c00 };

    switch (type) {
    case FWT_FLOAT16:
        return (((const uint16_t *)scalars)[index] & FLOAT16_EXPONENT) != FLOAT16_EXPONENT;
    case FWT_FLOAT32:
    case FWT_COMPLEX64: return isfinite(((const float *)scalars)[index]);
    case FWT_FLOAT64:
    case FWT_COMPLEX128: return isfinite(((const double *)scalars)[index]);
    default: return true;
    }
}

/** Those with an infinity or a NaN. The two parts of a complex vector count as a vector each. */
static size_t vectors_not_finite(fwt_type type, const void *chunk, axis_layout layout)
{
    const size_t inner = layout.inner * (type == FWT_COMPLEX64 || type == FWT_COMPLEX128 ? 2 : 1);
    bool *is_counted = allocate(layout.outer * inner, sizeof(bool));
    size_t count = 0;

    for (size_t i = 0; i < layout.outer * layout.length * inner; i++) {
        if (is_finite(type, chunk, i))
            continue;

        const size_t vector = i / (layout.length * inner) * inner + i % inner;
        count += !is_counted[vector];
        is_counted[vector] = true;
    }
    free(is_counted);
    return count;
}

bool transform_axis(const npy_array *array, axis_layout layout, double scale)
{
    const size_t slice_bytes = layout.length * layout.inner * array->element_bytes;
    fwt_options options = FWT_DEFAULT_OPTIONS;
    bool fits = true;
    void *on_device;

    options.scale = scale;
    options.type = array->type;
    options.inner = layout.inner;
    CUDA_CHECK(cudaMalloc(&on_device, transform_device_bytes(array, layout)));
    for (size_t first = 0; fits && first < layout.outer; first += outer_per_chunk(layout)) {
        const size_t count = smaller(outer_per_chunk(layout), layout.outer - first);
        char *chunk = (char *)array->values + first * slice_bytes;
        const axis_layout of_chunk = {
            .outer = count, .length = layout.length, .inner = layout.inner};
        const size_t not_finite_before = vectors_not_finite(array->type, chunk, of_chunk);

        progress("Transforming: %zu of %zu vectors done", first * layout.inner,
                 layout.outer * layout.inner);
        CUDA_CHECK(cudaMemcpy(on_device, chunk, count * slice_bytes, cudaMemcpyHostToDevice));

        const fwt_status status =
            fwt_transform(on_device, on_device, layout.length, count, &options);
        if (status != FWT_SUCCESS)
            fail(EXIT_FAILED, "%s", fwt_status_message(status));
        CUDA_CHECK(cudaMemcpy(chunk, on_device, count * slice_bytes, cudaMemcpyDeviceToHost));
        fits = vectors_not_finite(array->type, chunk, of_chunk) == not_finite_before;
    }
    progress_clear();
    CUDA_CHECK(cudaFree(on_device));
    return fits;
}
