/**
 * @file
 * Launch a kernel for each qubit, with a thread for each pair of amplitudes.
 */
#include "problem.h"

enum { THREADS = 256 };

/** u * a + v * b, in complex numbers. */
static __device__ float2 mix(float2 u, float2 a, float2 v, float2 b)
{
    return make_float2(u.x * a.x - u.y * a.y + v.x * b.x - v.y * b.y,
                       u.x * a.y + u.y * a.x + v.x * b.y + v.y * b.x);
}

static __global__ void apply_gate(float2 *state, const float2 *gate, unsigned distance,
                                  unsigned pairs)
{
    const unsigned pair = blockIdx.x * THREADS + threadIdx.x;
    const unsigned i = 2 * pair - (pair & (distance - 1)); // A 0 slipped in at the qubit's bit.

    if (pair >= pairs)
        return;

    const float2 a = state[i], b = state[i + distance];
    const float2 new_a = mix(gate[0], a, gate[1], b), new_b = mix(gate[2], a, gate[3], b);
    state[i] = new_a;
    state[i + distance] = new_b;
}

static void solve(problem_job job)
{
    const unsigned pairs = 1u << (job.qubits - 1);

    for (int qubit = 0; qubit < job.qubits; qubit++)
        apply_gate<<<blocks_for(pairs, THREADS), THREADS>>>(job.state, job.gates + 4 * qubit,
                                                            1u << qubit, pairs);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Gates, plain", .run = solve)
