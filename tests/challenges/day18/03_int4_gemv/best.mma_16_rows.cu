/** @file
 * A warp has 16 rows, which are the A of float16 MMAs, with x in every column of B. It takes one
 * group of 128 columns in each turn.
 */
#include "../../mma.cuh"
#include "problem.h"

static __device__ __half2 pair_of(unsigned word)
{
    return *(const __half2 *)&word;
}

static __device__ __half2 unpack(unsigned word, int q)
{
    return __hsub2(pair_of((word >> 4 * q & 0x000f000f) | 0x64006400), pair_of(0x64086408));
}

static __global__ void gemv(problem_job job)
{
    const int t = lane_member(), row = blockIdx.x * 16 + lane_group(), groups = job.columns / GROUP;
    const size_t upper = (size_t)min(row, job.rows - 1) * groups,
                 lower = (size_t)min(row + 8, job.rows - 1) * groups;
    float sum[2] = {};

    for (int group = 0; group < groups; group++) {
        const uint4 u = ((const uint4 *)job.codes)[(upper + group) * 4 + t];
        const uint4 l = ((const uint4 *)job.codes)[(lower + group) * 4 + t];
        const unsigned us[4] = {u.x, u.y, u.z, u.w}, ls[4] = {l.x, l.y, l.z, l.w};
        float d[4] = {};
#pragma unroll
        for (int w = 0; w < 4; w++) {
            const uint4 v = ((const uint4 *)job.x)[group * 16 + t * 4 + w];
            const __half2 b[4] = {
                pair_of(__byte_perm(v.x, v.z, 0x5410)), pair_of(__byte_perm(v.x, v.z, 0x7632)),
                pair_of(__byte_perm(v.y, v.w, 0x5410)), pair_of(__byte_perm(v.y, v.w, 0x7632))};
            for (int q = 0; q < 4; q += 2) {
                const __half2 a[4] = {unpack(us[w], q), unpack(ls[w], q), unpack(us[w], q + 1),
                                      unpack(ls[w], q + 1)};
                mma(d, a, &b[q]);
            }
        }
        sum[0] += d[0] * __half2float(job.scales[upper + group]);
        sum[1] += d[2] * __half2float(job.scales[lower + group]);
    }
    for (int h = 0; h < 2; h++)
        if (t == 0 && row + 8 * h < job.rows)
            job.y[row + 8 * h] = sum[h];
}

static void solve(problem_job job)
{
    gemv<<<(job.rows + 15) / 16, 32>>>(job);
}

PROBLEM_STEP(.title = "4-bit GEMV", .run = solve, .needs = AMPERE_TENSOR_CORES)
