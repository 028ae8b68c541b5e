/**
 * @file
 * Give each point a thread, which measures its distance to one centre after the other.
 */
#include "problem.h"

#include <math.h>

enum { THREADS = 128, PIECE = 4 };

static __global__ void find_nearest(problem_job job)
{
    const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x, pieces = job.dimensions / PIECE;
    const float4 *point = (const float4 *)job.point, *centre = (const float4 *)job.centre;
    float least = INFINITY;
    int nearest = 0;

    if (i >= (size_t)job.points)
        return;
    for (int c = 0; c < job.centres; c++) {
        float distance = 0;

        for (size_t piece = 0; piece < pieces; piece++) {
            const float4 a = point[i * pieces + piece], b = centre[c * pieces + piece];
            const float x = a.x - b.x, y = a.y - b.y, z = a.z - b.z, w = a.w - b.w;

            distance += x * x + y * y + z * z + w * w;
        }
        if (distance < least) {
            least = distance;
            nearest = c;
        }
    }
    job.nearest[i] = nearest;
}

static void solve(problem_job job)
{
    find_nearest<<<blocks_for(job.points, THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Nearest centre, plain", .run = solve)
