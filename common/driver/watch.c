#include "driver/watch.h"

#include "driver/plan.h"
#include "driver/runner.h"
#include "host/memory.h"
#include "host/output_file.h"
#include "step/cuda_check.h"
#include "verify/on_device.h"
#include "verify/trial.h"

#include <stdlib.h>

// Their header is in a package of its own, which not every toolkit has.
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

static void put_scalars(FILE *file, const void *content)
{
    const guarded *array = content;
    void *scalars = allocate(array->count, array->scalar_bytes);

    guarded_read(array, scalars);
    fwrite(scalars, array->scalar_bytes, array->count, file);
    free(scalars);
}

static void watch_trial(trial *t, const options *o)
{
    trial_prepare(t, o->seed);
    if (o->profiled) {
        CUDA_CHECK(cudaProfilerStart());
        device_mark();
    }
    trial_run(t);
    CUDA_CHECK(cudaDeviceSynchronize());
    if (o->profiled)
        CUDA_CHECK(cudaProfilerStop());
    if (o->save != NULL) {
        output_write(format("%s/x%zu", o->save, t->problem.shape.size[0]), put_scalars,
                     &t->inputs[0]);
        output_write(format("%s/y%zu", o->save, t->problem.shape.size[0]), put_scalars, &t->output);
    }
}

void watch_step(const step *s, const options *o, result_list *results)
{
    const shape_list shapes = plan_shapes(s, o);
    struct cudaDeviceProp device;

    CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
    for (size_t i = 0; i < shapes.count; i++) {
        const problem p = plan_problem(s, shapes.shapes[i]);
        result *row = APPEND(results->rows, results->count);

        *row = first_draft(s, &p, &device);
        if (row->status != STATUS_SKIP) {
            trial t = trial_open(s, shapes.shapes[i]);

            watch_trial(&t, o);
            trial_close(&t);
        }
    }
}
