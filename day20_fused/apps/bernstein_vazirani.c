/**
 * @file
 * The Bernstein-Vazirani algorithm on a state vector: `bernstein_vazirani [QUBITS [SECRET]]`.
 *
 * An oracle knows a secret s, and flips the sign of every state x for which `s & x` has an odd
 * number of ones. Ordinary questions get one bit of s each. But those signs are row s of H. So a
 * Hadamard gate on every qubit, one call of the oracle and the gates again leave the state s.
 *
 * `bernstein_vazirani_mpi` is the same program, with its state spread over the ranks of `mpirun`.
 */
#include "driver/options.h"
#include "host/fail.h"
#include "host/memory.h"
#include "ranks.h"
#include "state.h"
#include "step/backend.h"
#include "step/cuda_check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    size_t qubits, length, secret;
} riddle;

static riddle read_riddle(int argc, char **argv, size_t ranks)
{
    const size_t qubits = argc > 1               ? parse_number("QUBITS", argv[1], 1, 48)
                          : backend_is_simulated ? 18
                                                 : 30;
    const size_t length = (size_t)1 << qubits;

    if ((ranks & (ranks - 1)) != 0)
        fail(EXIT_BAD_INPUT, "the number of ranks must be a power of two, not %zu", ranks);
    if (length / ranks < ranks)
        fail(EXIT_BAD_INPUT, "%zu ranks need at least %d qubits", ranks, 2 * __builtin_ctzl(ranks));
    return (riddle){qubits, length,
                    argc > 2 ? parse_number("SECRET", argv[2], 0, length - 1) : length / 7 * 5};
}

static state_shard allocate_shard(riddle r, rank_place place)
{
    state_shard s = {.first = r.length / place.count * place.mine, .count = r.length / place.count};

    CUDA_CHECK(cudaFree(NULL)); // If there is no GPU, this says so.
    // The simulator's memory is the host's, which hands out more than it has.
    const bool has_room =
        (!backend_is_simulated || r.length * sizeof(float2) <= host_free_bytes()) &&
        cudaMalloc((void **)&s.amplitudes, s.count * sizeof(float2)) == cudaSuccess;

    // The ranks answer in turn, so only the first without room says so. `mpirun` ends the others.
    for (int rank = 0; rank < place.count; rank++) {
        bool answer = has_room;

        if (rank == place.mine && !has_room)
            fail(EXIT_BAD_INPUT, "%zu qubits are more than the memory holds. Give a smaller QUBITS",
                 r.qubits);
        ranks_share(&answer, sizeof answer, rank);
    }
    return s;
}

/** A Hadamard gate on every qubit is one transform. */
static void hadamard_on_all(state_shard s, size_t length)
{
    const fwt_status status = ranks_transform(s.amplitudes, length, 1 / sqrt((double)length));

    if (status != FWT_SUCCESS)
        fail(EXIT_FAILED, "%s", fwt_status_message(status));
}

static measurement measure_on_all(state_shard s, rank_place place)
{
    const measurement mine = state_measure(s);
    measurement likeliest = {0};

    for (int rank = 0; rank < place.count; rank++) {
        measurement theirs = mine;

        ranks_share(&theirs, sizeof theirs, rank);
        likeliest = theirs.probability > likeliest.probability ? theirs : likeliest;
    }
    return likeliest;
}

int main(int argc, char **argv)
{
    const rank_place place = ranks_start();
    // Only one rank reads the arguments, so that a mistake in them is reported once.
    riddle r = place.mine == 0 ? read_riddle(argc, argv, place.count) : (riddle){0};
    ranks_share(&r, sizeof r, 0);

    const state_shard s = allocate_shard(r, place);
    state_reset(s);
    hadamard_on_all(s, r.length);
    // The state is in swapped order now. With the secret's bits swapped too, no parity changes.
    state_flip_signs(s, ranks_swap_bits(r.secret, r.length));
    hadamard_on_all(s, r.length); // This one swaps them back.

    const measurement found = measure_on_all(s, place);
    if (place.mine == 0)
        printf("%zu qubits: the secret is %zu, and one question finds %zu with probability %.6f\n",
               r.qubits, r.secret, found.answer, found.probability);
    CUDA_CHECK(cudaFree(s.amplitudes));
    ranks_finish();
    return found.answer == r.secret && found.probability > 0 ? EXIT_SUCCESS : EXIT_FAILED;
}
