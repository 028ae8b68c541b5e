/**
 * @file
 * A block loads a box of 8 planes, 8 rows and 128 columns with its halo into shared memory, by
 * float4, and computes all its points from there after one barrier.
 */
#include "problem.h"

enum { SIDE = 8, QUADS = 32 };

static __device__ float mix(const problem_job &j, float c, float l, float r, float u, float d,
                            float f, float b)
{
    return j.centre * c + j.left * l + j.right * r + j.up * u + j.down * d + j.front * f +
           j.back * b;
}

static __device__ float4 fetch(const problem_job &job, int z, int y, int x)
{
    if (z < 0 || z >= job.planes || y < 0 || y >= job.rows || x < 0 || x >= job.columns)
        return make_float4(0, 0, 0, 0);
    return *(const float4 *)(job.in + ((size_t)z * job.rows + y) * job.columns + x);
}

static __global__ void stencil(problem_job job)
{
    __shared__ float4 box[SIDE][SIDE + 2][QUADS + 2];
    const int lane = threadIdx.x, row = threadIdx.y;
    const int x0 = blockIdx.x * QUADS * 4, y0 = blockIdx.y * SIDE, z0 = blockIdx.z * SIDE;
    const int x = x0 + 4 * lane, y = y0 + row;

    for (int k = 0; k < SIDE; k++)
        box[k][row + 1][lane + 1] = fetch(job, z0 + k, y, x);
    box[row][0][lane + 1] = fetch(job, z0 + row, y0 - 1, x);
    box[row][SIDE + 1][lane + 1] = fetch(job, z0 + row, y0 + SIDE, x);
    if (lane < 2 * SIDE)
        box[lane / 2][row + 1][lane % 2 * (QUADS + 1)] =
            fetch(job, z0 + lane / 2, y, lane % 2 ? x0 + 4 * QUADS : x0 - 4);
    __syncthreads();
    if (x >= job.columns || y >= job.rows)
        return;
    for (int k = 0; k < SIDE && z0 + k < job.planes; k++) {
        const float4 c = box[k][row + 1][lane + 1];
        const float4 u = box[k][row][lane + 1], d = box[k][row + 2][lane + 1];
        const float4 f = k > 0 ? box[k - 1][row + 1][lane + 1] : fetch(job, z0 - 1, y, x);
        const float4 b = k < SIDE - 1 ? box[k + 1][row + 1][lane + 1] : fetch(job, z0 + SIDE, y, x);
        const float l = box[k][row + 1][lane].w, r = box[k][row + 1][lane + 2].x;

        *(float4 *)(job.out + ((size_t)(z0 + k) * job.rows + y) * job.columns + x) = make_float4(
            mix(job, c.x, l, c.y, u.x, d.x, f.x, b.x), mix(job, c.y, c.x, c.z, u.y, d.y, f.y, b.y),
            mix(job, c.z, c.y, c.w, u.z, d.z, f.z, b.z), mix(job, c.w, c.z, r, u.w, d.w, f.w, b.w));
    }
}

static void solve(problem_job job)
{
    const dim3 grid(blocks_for(job.columns, 4 * QUADS), blocks_for(job.rows, SIDE),
                    blocks_for(job.planes, SIDE));

    stencil<<<grid, dim3(QUADS, SIDE)>>>(job);
}

PROBLEM_STEP(.title = "Stencil", .run = solve)
