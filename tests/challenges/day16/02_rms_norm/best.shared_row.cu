/** @file
 * A block keeps its row in dynamic shared memory, and adds the squares in a shared tree.
 * It has about one thread for every 16 columns.
 */
#include "problem.h"

__global__ void norm_row(problem_job job)
{
    extern __shared__ float row[];
    __shared__ float part[512];
    const float *x = job.x + (size_t)blockIdx.x * job.columns;
    float *y = job.y + (size_t)blockIdx.x * job.columns;
    float s = 0;
    for (int c = threadIdx.x; c < job.columns; c += blockDim.x) {
        const float v = row[c] = x[c];
        s += v * v;
    }
    part[threadIdx.x] = s;
    __syncthreads();
    for (int d = blockDim.x / 2; d > 0; d /= 2) {
        if (threadIdx.x < d)
            part[threadIdx.x] += part[threadIdx.x + d];
        __syncthreads();
    }
    const float scale = rsqrtf(part[0] / job.columns + job.epsilon);
    for (int c = threadIdx.x; c < job.columns; c += blockDim.x)
        y[c] = row[c] * scale * job.weight[c];
}

static void solve(problem_job job)
{
    int threads = 32;
    while (threads * 16 < job.columns)
        threads *= 2;
    norm_row<<<job.rows, threads, job.columns * sizeof(float)>>>(job);
}

PROBLEM_STEP(.title = "RMS norm", .run = solve)
