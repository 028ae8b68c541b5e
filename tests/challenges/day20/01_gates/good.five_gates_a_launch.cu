/**
 * @file
 * No shared memory: a thread keeps 32 amplitudes in registers, so each launch applies five gates.
 * The first launch gives its five qubits to the lanes of a warp instead, and uses shuffles.
 */
#include "problem.h"

enum { THREADS = 128, LANE_BITS = 5, EACH = 8 };

static inline __device__ float2 mix(float2 u, float2 a, float2 w, float2 b)
{
    return make_float2(u.x * a.x - u.y * a.y + w.x * b.x - w.y * b.y,
                       u.x * a.y + u.y * a.x + w.x * b.y + w.y * b.x);
}

static __global__ void in_lanes(problem_job job)
{
    const unsigned first = blockIdx.x * THREADS * EACH + threadIdx.x, size = 1u << job.qubits;
    float2 v[EACH];

#pragma unroll
    for (int s = 0; s < EACH; s++)
        v[s] = first + s * THREADS < size ? job.state[first + s * THREADS] : make_float2(0, 0);
    for (int q = 0; q < min(job.qubits, (int)LANE_BITS); q++) {
        const int row = first >> q & 1;
        const float2 for_own = job.gates[4 * q + 3 * row], for_other = job.gates[4 * q + 1 + row];
#pragma unroll
        for (int s = 0; s < EACH; s++) {
            const float2 other = make_float2(__shfl_xor_sync(0xffffffff, v[s].x, 1 << q),
                                             __shfl_xor_sync(0xffffffff, v[s].y, 1 << q));
            v[s] = mix(for_own, v[s], for_other, other);
        }
    }
#pragma unroll
    for (int s = 0; s < EACH; s++)
        if (first + s * THREADS < size)
            job.state[first + s * THREADS] = v[s];
}

template <int BITS> static __global__ void in_slots(problem_job job, int low)
{
    const unsigned thread = blockIdx.x * THREADS + threadIdx.x;
    float2 v[1 << BITS];

    if (thread >= 1u << (job.qubits - BITS))
        return;
    float2 *own = job.state + (thread >> low << (low + BITS)) + thread % (1u << low);
#pragma unroll
    for (int s = 0; s < 1 << BITS; s++)
        v[s] = own[s << low];
#pragma unroll
    for (int bit = 0; bit < BITS; bit++) {
        const float2 *u = job.gates + 4 * (low + bit);
        const float2 u00 = u[0], u01 = u[1], u10 = u[2], u11 = u[3];
#pragma unroll
        for (int s = 0; s < 1 << BITS; s++)
            if (!(s >> bit & 1)) {
                const float2 a = v[s], b = v[s | 1 << bit];
                v[s] = mix(u00, a, u01, b);
                v[s | 1 << bit] = mix(u10, a, u11, b);
            }
    }
#pragma unroll
    for (int s = 0; s < 1 << BITS; s++)
        own[s << low] = v[s];
}

static void solve(problem_job job)
{
    static void (*const kernels[])(problem_job, int) = {in_slots<1>, in_slots<2>, in_slots<3>,
                                                        in_slots<4>, in_slots<5>};

    in_lanes<<<((1u << job.qubits) + THREADS * EACH - 1) / (THREADS * EACH), THREADS>>>(job);
    for (int low = LANE_BITS; low < job.qubits; low += 5) {
        const int bits = min(5, job.qubits - low);
        kernels[bits - 1]<<<((1u << (job.qubits - bits)) + THREADS - 1) / THREADS, THREADS>>>(job,
                                                                                              low);
    }
}

PROBLEM_STEP(.title = "Gates", .run = solve)
