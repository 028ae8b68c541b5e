/**
 * @file
 * What the course's harness does for a step: error checks, input, a reference and a clock.
 */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "zero_mean.cuh"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CUDA_CHECK(call) cuda_check((call), __FILE__, __LINE__)

static inline void cuda_check(cudaError_t error, const char *file, int line)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(error));
        exit(1);
    }
}

/** The command line's argument at `position`, or `fallback` if there are not so many. */
static inline size_t number_argument(int argc, char **argv, int position, size_t fallback)
{
    if (position >= argc)
        return fallback;

    char *end;
    const long long number = strtoll(argv[position], &end, 10);
    if (*end != '\0' || number < 1 || number > INT_MAX) {
        fprintf(stderr, "'%s' is not a number from 1 to %d\n", argv[position], INT_MAX);
        exit(2);
    }
    return number;
}

static inline float *allocate_floats(size_t count)
{
    float *array = (float *)malloc(count * sizeof *array);

    if (array == NULL) {
        fprintf(stderr, "the host has no room for %zu floats\n", count);
        exit(1);
    }
    return array;
}

/** The values lie between 1 and 2. Their mean is far from 0, so a sum that was lost shows. */
static inline void fill(float *x, size_t count)
{
    for (size_t i = 0; i < count; i++)
        x[i] = 1.0f + (float)rand() / (float)RAND_MAX;
}

/** Ends the program unless `y` is `x` less its mean. The host must be able to read both. */
static inline void verify(const float *x, const float *y, size_t count)
{
    const double TOLERANCE = 1e-4;
    double sum = 0.0;

    for (size_t i = 0; i < count; i++)
        sum += x[i];
    for (size_t i = 0; i < count; i++) {
        const double wanted = x[i] - sum / count;

        if (!(fabs(y[i] - wanted) <= TOLERANCE)) { // Every comparison with NaN is false.
            fprintf(stderr, "wrong: y[%zu] is %g, not %g\n", i, y[i], wanted);
            exit(1);
        }
    }
}

/** Makes a job with a stream and device arrays of its own, and queues the copy of `x` to it. */
static inline zero_mean_job create_job(const float *x, size_t count)
{
    const size_t bytes = count * sizeof *x;
    zero_mean_job job;
    float *device_x;

    CUDA_CHECK(cudaStreamCreate(&job.stream));
    CUDA_CHECK(cudaMalloc(&device_x, bytes));
    CUDA_CHECK(cudaMalloc(&job.y, bytes));
    CUDA_CHECK(cudaMalloc(&job.sum, sizeof *job.sum));
    CUDA_CHECK(cudaMemcpyAsync(device_x, x, bytes, cudaMemcpyHostToDevice, job.stream));
    CUDA_CHECK(choose_blocks(count, &job.blocks));
    job.x = device_x;
    job.count = count;
    return job;
}

static inline void destroy_job(zero_mean_job job)
{
    CUDA_CHECK(cudaFree((void *)job.x));
    CUDA_CHECK(cudaFree(job.y));
    CUDA_CHECK(cudaFree(job.sum));
    CUDA_CHECK(cudaStreamDestroy(job.stream));
}

/** A function that queues some work in the job's stream, as `zero_mean` does. */
typedef cudaError_t (*work_function)(zero_mean_job job);

/** Runs the work once, and verifies its output. `x` is the host's copy of the input. */
static inline void run_and_verify(work_function work, zero_mean_job job, const float *x)
{
    const size_t bytes = job.count * sizeof *x;
    float *y = allocate_floats(job.count);

    CUDA_CHECK(cudaMemsetAsync(job.y, 0xff, bytes, job.stream)); // Four such bytes are a NaN.
    CUDA_CHECK(work(job));
    CUDA_CHECK(cudaMemcpyAsync(y, job.y, bytes, cudaMemcpyDeviceToHost, job.stream));
    CUDA_CHECK(cudaStreamSynchronize(job.stream));
    verify(x, y, job.count);
    free(y);
}

/** Runs the work once, waits for it, and returns the microseconds that it took on the device. */
static inline float time_us(work_function work, zero_mean_job job)
{
    cudaEvent_t start, stop;
    float milliseconds;

    CUDA_CHECK(cudaEventCreate(&start));
    CUDA_CHECK(cudaEventCreate(&stop));

    CUDA_CHECK(cudaEventRecord(start, job.stream));
    CUDA_CHECK(work(job));
    CUDA_CHECK(cudaEventRecord(stop, job.stream));
    CUDA_CHECK(cudaEventSynchronize(stop));
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));

    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));
    return 1000.0f * milliseconds;
}

static inline int compare_floats(const void *left, const void *right)
{
    const float a = *(const float *)left, b = *(const float *)right;

    return (a > b) - (a < b);
}

/** The work must have run before, since a first run is slower than the rest. */
static inline void print_times(const char *label, work_function work, zero_mean_job job)
{
    enum { RUNS = 11 };
    float times[RUNS];

    for (int run = 0; run < RUNS; run++)
        times[run] = time_us(work, job);
    qsort(times, RUNS, sizeof *times, compare_floats);
    printf("%s: %.1f us (from %.1f to %.1f)\n", label, times[RUNS / 2], times[0], times[RUNS - 1]);
}

#endif
