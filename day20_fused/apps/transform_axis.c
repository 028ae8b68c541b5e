#include "transform_axis.h"

#include "driver/cuda_check.h"
#include "fwt.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/progress.h"

#include <stdbool.h>
#include <stdlib.h>

/** Enough to keep a GPU's link busy, and few enough for the simulator's progress to move. */
enum { CHUNK_ELEMENTS = 1 << 22 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t vectors_per_chunk(axis_layout layout)
{
    return smaller(layout.outer * layout.inner, (CHUNK_ELEMENTS - 1) / layout.length + 1);
}

size_t transform_device_bytes(axis_layout layout)
{
    return vectors_per_chunk(layout) * layout.length * sizeof(float);
}

size_t transform_host_bytes(axis_layout layout)
{
    return layout.inner > 1 ? transform_device_bytes(layout) : 0;
}

/** The library takes vectors that lie in one piece. This moves others to `rows`, or back. */
static void rearrange(float *values, axis_layout layout, size_t first, size_t count, float *rows,
                      bool gathers)
{
    for (size_t v = 0; v < count; v++) {
        const size_t outer = (first + v) / layout.inner, inner = (first + v) % layout.inner;
        float *vector = values + outer * layout.length * layout.inner + inner;
        float *row = rows + v * layout.length;

        for (size_t i = 0; i < layout.length; i++) {
            if (gathers)
                row[i] = vector[i * layout.inner];
            else
                vector[i * layout.inner] = row[i];
        }
    }
}

static void transform_rows(float *rows, size_t length, size_t count, double scale, void *on_device)
{
    const size_t bytes = count * length * sizeof(float);
    fwt_options options = FWT_DEFAULT_OPTIONS;

    options.scale = scale;
    CUDA_CHECK(cudaMemcpy(on_device, rows, bytes, cudaMemcpyHostToDevice));
    const fwt_status status = fwt_transform(on_device, on_device, length, count, &options);
    CUDA_CHECK(cudaGetLastError());
    if (status != FWT_SUCCESS)
        fail(EXIT_FAILED, "%s", fwt_status_message(status));
    CUDA_CHECK(cudaMemcpy(rows, on_device, bytes, cudaMemcpyDeviceToHost));
}

void transform_axis(float *values, axis_layout layout, double scale)
{
    const size_t vectors = layout.outer * layout.inner, chunk = vectors_per_chunk(layout);
    float *rows = allocate(transform_host_bytes(layout), 1);
    void *on_device;

    CUDA_CHECK(cudaMalloc(&on_device, transform_device_bytes(layout)));
    for (size_t first = 0; first < vectors; first += chunk) {
        const size_t count = smaller(chunk, vectors - first);

        progress("Transforming: %zu of %zu vectors done", first, vectors);
        if (layout.inner == 1) {
            transform_rows(values + first * layout.length, layout.length, count, scale, on_device);
        } else {
            rearrange(values, layout, first, count, rows, true);
            transform_rows(rows, layout.length, count, scale, on_device);
            rearrange(values, layout, first, count, rows, false);
        }
    }
    progress_clear();
    CUDA_CHECK(cudaFree(on_device));
    free(rows);
}
