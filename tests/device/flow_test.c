/**
 * @file
 * Control flow, calls and waiting give the same results on the simulator as on a GPU.
 */
#include "flow_kernels.h"
#include "support/device_array.h"

#include <criterion/criterion.h>

TestSuite(flow, .timeout = 60);

static int out[2 * FLOW_THREADS];

static void run(flow_kernel which)
{
    int *on_device = to_device(out, sizeof out);

    launch_flow(which, on_device);
    from_device(out, on_device, sizeof out);
}

#define ASSERT_EACH(which, expected)       \
    run(which);                            \
    for (int t = 0; t < FLOW_THREADS; t++) \
    cr_assert_eq(out[t], (expected), "thread %d has %d", t, out[t])

static int steps_from(unsigned n)
{
    return n == 1 ? 0 : 1 + steps_from(n % 2 ? 3 * n + 1 : n / 2);
}

Test(flow, loops_of_different_lengths)
{
    ASSERT_EACH(COLLATZ_STEPS, steps_from(t + 1));
}

Test(flow, lanes_meet_again_after_a_loop)
{
    ASSERT_EACH(LANES_AFTER_LOOP, t % FLOW_BLOCK < 64 ? 32 : 16);
}

Test(flow, recursion_with_structs_and_pointers_to_locals)
{
    static const int expected[] = {100, 101, 10201, 20302, 30503, 40805, 51308, 62113, 73421};

    ASSERT_EACH(RECURSION, expected[t % 9]);
}

Test(flow, call_through_a_pointer)
{
    ASSERT_EACH(CALL_THROUGH_POINTER, t % 2 ? t * t : 2 * t);
}

Test(flow, local_and_constant_arrays)
{
    static const int primes[] = {2, 3, -5, 7, 0};

    ASSERT_EACH(LOCAL_AND_CONSTANT_ARRAYS, (43 - t % 40) % 40 * primes[t % 5]);
}

Test(flow, shuffle_in_both_branches)
{
    ASSERT_EACH(SHUFFLE_IN_BOTH_BRANCHES, t % 2 ? t - 1 : -steps_from(t + 1));
}

Test(flow, barrier_after_some_threads_have_returned)
{
    ASSERT_EACH(BARRIER_AFTER_RETURN, t % FLOW_BLOCK < 50 ? 1049 + t - 2 * (t % FLOW_BLOCK) : 0);
}

Test(flow, lock_contended_within_a_warp)
{
    ASSERT_EACH(LOCK, t == 0 ? FLOW_THREADS * (FLOW_THREADS - 1) / 2 : 0);
}

Test(flow, a_block_waits_for_a_later_one)
{
    ASSERT_EACH(WAIT_FOR_LATER_BLOCK, FLOW_BLOCKS - t / FLOW_BLOCK);
}

Test(flow, atomics)
{
    static const int expected[] = {28680, -139, 139, 127,
                                   240,   40,   60,  0x42f00000}; // The last is 120.0f.

    ASSERT_EACH(ATOMICS, t < 8 ? expected[t] : 0);
}
