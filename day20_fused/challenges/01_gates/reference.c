/**
 * @file
 * The arrays of a layer of gates, its kinds of gate, and its right answer.
 */
#include "problem/reference.h"
#include "host/memory.h"
#include "problem.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { RANDOM_GATES, GATES_WITH_ZEROS };

static problem_work describe(problem_job *job, const size_t *size)
{
    const size_t amplitudes = (size_t)1 << size[0];
    const double updates = (double)(size[0] * amplitudes); // Each takes 6 additions and 8 products.

    job->qubits = (int)size[0];
    ADD_IN_OUT(job->state, amplitudes);
    ADD_INPUT(job->gates, 4 * size[0]);
    ADD_WORKSPACE(job->workspace, amplitudes * sizeof(float2) + 65536);
    return (problem_work){.operations = updates,
                          .moved_bytes = 2.0 * (double)(amplitudes * sizeof(float2)),
                          .flops = 14 * updates};
}

static float2 rounded(double complex z)
{
    return (float2){(float)creal(z), (float)cimag(z)};
}

static double complex widened(float2 z)
{
    return z.x + z.y * I;
}

/** A random complex number of magnitude 1. */
static double complex draw_phase(random_stream *r)
{
    return cexp(draw_between(r, 0, 2 * M_PI) * I);
}

/** Every unitary 2 x 2 matrix is a phase times [a, b; -conj(b), conj(a)], with |a|^2 + |b|^2 = 1.
 */
static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    for (size_t qubit = 0; qubit < (size_t)job->qubits; qubit++) {
        float2 *gate = (float2 *)job->gates + 4 * qubit;
        const double share_of_a =
            kind == GATES_WITH_ZEROS ? (double)draw_below(r, 3) / 2 : draw_between(r, 0, 1);
        const double complex a = sqrt(share_of_a) * draw_phase(r);
        const double complex b = sqrt(1 - share_of_a) * draw_phase(r);
        const double complex phase = draw_phase(r);

        gate[0] = rounded(phase * a);
        gate[1] = rounded(phase * b);
        gate[2] = rounded(phase * -conj(b));
        gate[3] = rounded(phase * conj(a));
    }
}

static void apply_gate(double complex *state, size_t amplitudes, size_t qubit, const float2 *gate)
{
    const size_t distance = (size_t)1 << qubit;

    for (size_t first = 0; first < amplitudes; first += 2 * distance) {
        for (size_t i = first; i < first + distance; i++) {
            const double complex a = state[i], b = state[i + distance];

            state[i] = widened(gate[0]) * a + widened(gate[1]) * b;
            state[i + distance] = widened(gate[2]) * a + widened(gate[3]) * b;
        }
    }
}

/** The whole state is one row. */
static void compute(const problem_job *job, size_t row)
{
    const size_t amplitudes = (size_t)1 << job->qubits;
    double complex *state = allocate(amplitudes, sizeof *state);

    (void)row;
    for (size_t i = 0; i < amplitudes; i++)
        state[i] = widened(job->state[i]);
    for (size_t qubit = 0; qubit < (size_t)job->qubits; qubit++)
        apply_gate(state, amplitudes, qubit, job->gates + 4 * qubit);
    for (size_t i = 0; i < amplitudes; i++)
        job->state[i] = rounded(state[i]);
    free(state);
}

PROBLEM(.sizes = {"qubits"}, .describe = describe,
        .inputs = {"random gates", "gates of which many have zeros"}, .adapt_input = adapt_input,
        .compute = compute, .time_ignores_values = true)
