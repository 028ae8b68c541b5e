/**
 * @file
 * `fwt-transform IN.npy OUT.npy`: the library, on a NumPy file.
 *
 * All that its header gives away is refused before the data is read.
 */
#include "host/fail.h"
#include "host/memory.h"
#include "host/output_file.h"
#include "npy.h"
#include "step/backend.h"
#include "transform_axis.h"
#include "transform_options.h"

#include <cuda_runtime_api.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static axis_layout find_layout(const npy_header *header, const transform_options *o)
{
    const int rank = header->rank > 0 ? header->rank : 1; // A scalar is a vector of length 1.
    const int axis = o->axis < 0 ? o->axis + rank : o->axis;
    axis_layout layout = {1, 1, 1};

    if (axis < 0 || axis >= rank)
        fail(EXIT_BAD_INPUT, "'%s' has no axis %d: its rank is %d", o->input, o->axis,
             header->rank);
    for (int i = 0; i < header->rank; i++) {
        // In Fortran order it is the first axis that runs fastest.
        const bool is_inner = header->fortran_order ? i < axis : i > axis;

        *(i == axis  ? &layout.length
          : is_inner ? &layout.inner
                     : &layout.outer) *= header->shape[i];
    }
    if (layout.length == 0 || (layout.length & (layout.length - 1)) != 0)
        fail(EXIT_BAD_INPUT, "'%s' has length %zu along axis %d, which is not a power of two",
             o->input, layout.length, axis);
    return layout;
}

static void require_memory(const char *path, const char *kind, double needed, size_t available)
{
    if (needed > (double)available)
        fail(EXIT_BAD_INPUT, "'%s' is too large: it needs %s of %s memory, and %s is free", path,
             bytes_text(needed), kind, bytes_text((double)available));
}

static void check_memory(const npy_array *array, axis_layout layout, const char *path)
{
    const double on_device = (double)transform_device_bytes(array, layout);
    const double on_host = (double)(array->count * array->element_bytes);
    size_t device_free, device_total;

    require_memory(path, "host", on_host + (backend_is_simulated ? on_device : 0),
                   host_free_bytes());

    const cudaError_t error = cudaMemGetInfo(&device_free, &device_total);
    if (error != cudaSuccess)
        fail(EXIT_FAILED, "cannot use a GPU: %s", cudaGetErrorString(error));
    require_memory(path, "device", on_device, device_free);
}

int main(int argc, char **argv)
{
    static npy_array array; // Static, so that a leak checker finds it after a refusal too.
    const transform_options o = transform_options_parse(argc, argv);
    FILE *file = fopen(o.input, "rb");
    const char *error;

    if (file == NULL)
        fail(EXIT_BAD_INPUT, "cannot read '%s': %s", o.input, strerror(errno));
    if (!npy_read_header(file, &array, &error))
        fail(EXIT_BAD_INPUT, "'%s' %s", o.input, error);

    const axis_layout layout = find_layout(&array.header, &o);
    if (o.norm_power != 0 && (array.type == FWT_INT32 || array.type == FWT_INT64))
        fail(EXIT_BAD_INPUT,
             "'%s' holds integers, which cannot be scaled. Leave out --norm, or save "
             "array.astype('float64')",
             o.input);
    output_check(o.output, NPY_OUTPUT, (char *[]){NULL}); // OUT may be IN.
    check_memory(&array, layout, o.input);
    if (!npy_read_values(file, &array, &error))
        fail(EXIT_BAD_INPUT, "'%s' %s", o.input, error);
    fclose(file);

    backend_trust_kernels();
    if (array.count > 0 &&
        !transform_axis(&array, layout, pow((double)layout.length, -o.norm_power)))
        fail(
            EXIT_BAD_INPUT,
            "the transform of '%s' overflows its type, so nothing was written. Save the array in a "
            "wider type, or make the result smaller with --norm ortho or --norm forward",
            o.input);
    output_write(o.output, npy_write, &array);
    fprintf(stderr, "Wrote '%s': a batch of %zu, length %zu, transformed on the %s.\n", o.output,
            layout.outer * layout.inner, layout.length, backend_is_simulated ? "simulator" : "GPU");
    return EXIT_SUCCESS;
}
