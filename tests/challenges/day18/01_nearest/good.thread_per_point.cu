/** @file
 * A thread has one point, and 32 distances at a time, summed as squared differences. The block
 * shares a tile of 32 centres, which all lanes read at the same place.
 */
#include "problem.h"

enum { CENTRES = 32, QUADS = 4, THREADS = CENTRES * QUADS };

static __global__ void search(problem_job job)
{
    __shared__ float4 tile[CENTRES][QUADS];
    const int i = blockIdx.x * THREADS + threadIdx.x, quads = job.dimensions / 4;
    const float4 *point = (const float4 *)job.point + (size_t)min(i, job.points - 1) * quads;
    const int row = threadIdx.x / QUADS, quad = threadIdx.x % QUADS;
    float best = INFINITY;
    int who = 0;

    for (int left = 0; left < job.centres; left += CENTRES) {
        float sum[CENTRES] = {};
        for (int d = 0; d < quads; d += QUADS) {
            if (d + quad < quads)
                tile[row][quad] =
                    ((const float4 *)
                         job.centre)[min(left + row, job.centres - 1) * quads + d + quad];
            __syncthreads();
            for (int q = 0; q < QUADS && d + q < quads; q++) {
                const float4 p = point[d + q];
#pragma unroll
                for (int j = 0; j < CENTRES; j++) {
                    const float4 c = tile[j][q];
                    const float v[4] = {p.x - c.x, p.y - c.y, p.z - c.z, p.w - c.w};
                    for (int e = 0; e < 4; e++)
                        sum[j] += v[e] * v[e];
                }
            }
            __syncthreads();
        }
#pragma unroll
        for (int j = 0; j < CENTRES; j++)
            if (sum[j] < best) {
                best = sum[j];
                who = left + j;
            }
    }
    if (i < job.points)
        job.nearest[i] = who;
}

static void solve(problem_job job)
{
    search<<<(job.points + THREADS - 1) / THREADS, THREADS>>>(job);
}

PROBLEM_STEP(.title = "Nearest centre", .run = solve)
