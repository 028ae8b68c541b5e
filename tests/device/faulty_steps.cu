#include "faulty_steps.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

fault_kind chosen_fault;

enum { THREADS = 64 };

static __host__ __device__ float direct_sum(const fwt_job &job, size_t t, fault_kind fault)
{
    const size_t length = (size_t)1 << job.n, i = t & (length - 1);
    float sum = 0;

    for (size_t j = 0; j < length; j++) {
        float x = job.x[t - i + j];

        if (fault == LOSES_PRECISION) // Small integers survive this, as they survive TF32.
            x = rintf(x * 1024) / 1024;
        for (size_t bits = i & j; bits != 0; bits &= bits - 1)
            x = -x;
        sum += x;
    }
    return fault == FORGETS_SCALE ? sum : job.scale * sum;
}

static __host__ __device__ void write_output(const fwt_job &job, size_t t, fault_kind fault)
{
    const size_t count = job.batch << job.n;
    const bool is_last = t == count - 1;

    if (fault == WRITES_NOTHING || (fault == SKIPS_THE_TAIL && is_last) ||
        (fault == ONLY_WHOLE_BLOCKS && t >= count / THREADS * THREADS))
        return;

    const bool swaps = fault == SWAPS_TWO && count > 1 && t + 2 >= count;
    const float value = direct_sum(job, swaps ? 2 * count - 3 - t : t, fault);
    job.y[t] = fault == ADDS_TO_OUTPUT ? job.y[t] + value : value;
    if (!is_last)
        return;
    if (fault == WRITES_NAN || fault == WRITES_INFINITY)
        job.y[t] = fault == WRITES_NAN ? NAN : INFINITY;
    if (fault == OVERRUNS_OUTPUT)
        job.y[count] = value;
    if (fault == UNDERRUNS_OUTPUT)
        job.y[-1] = value;
    if (fault == READS_PAST_INPUT)
        job.y[t] += 0 * job.x[count];
}

static __global__ void transform(fwt_job job, fault_kind fault)
{
    const size_t t = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    if (t < job.batch << job.n)
        write_output(job, t, fault);
}

static __global__ void damage(float *x)
{
    x[0] += 1;
}

void faulty_fwt_on_gpu(fwt_job job)
{
    const unsigned threads = chosen_fault == LAUNCHES_TOO_MANY_THREADS ? 2048 : THREADS;

    transform<<<blocks_for(job.batch << job.n, threads), threads>>>(job, chosen_fault);
    if (chosen_fault == DAMAGES_INPUT)
        damage<<<1, 1>>>(const_cast<float *>(job.x));
}

void faulty_fwt_on_cpu(fwt_job job)
{
    if (chosen_fault == CRASHES)
        raise(SIGKILL);
    if (chosen_fault == EXITS_EARLY)
        _Exit(EXIT_SUCCESS);
    for (size_t t = 0; t < job.batch << job.n; t++)
        write_output(job, t, chosen_fault);
    if (chosen_fault == DAMAGES_INPUT)
        const_cast<float *>(job.x)[0] += 1;
}
