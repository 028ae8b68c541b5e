/**
 * @file
 * One layer of a quantum circuit: apply a gate of its own to each qubit of a state.
 *
 * A state is 2^qubits complex numbers, its *amplitudes*. A float2 holds the real part in `x`, and
 * the imaginary part in `y`. The gate of qubit q is a 2 x 2 complex matrix u. It replaces each pair
 * of amplitudes a = state[i] and b = state[i + 2^q], where bit q of i is 0, by
 *
 *     state[i]       = u[0][0] * a + u[0][1] * b
 *     state[i + 2^q] = u[1][0] * a + u[1][1] * b
 *
 * The gates may be applied in any order, since the result is the same.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

#include <vector_types.h>

/** All arrays are in the device's memory, are aligned to 16 bytes, and do not overlap. */
struct problem_job {
    /** 2^qubits amplitudes, which are to be changed in place. Each part starts from -1 to 1. */
    float2 *state;
    /**
     * u[row][column] of qubit q is `gates[4 * q + 2 * row + column]`. Each gate is unitary, up to
     * rounding. Some of its entries may be 0.
     */
    const float2 *gates;
    /** As many bytes as the state has and 65536 more, for your own use. They start as rubbish. */
    void *workspace;
    int qubits; /**< From 1 to 30. */
};

#endif
