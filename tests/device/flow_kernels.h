/**
 * @file
 * Kernels whose lanes part, call, wait and meet. Each fills `out[t]` for ::FLOW_THREADS threads.
 */
#ifndef TESTS_DEVICE_FLOW_KERNELS_H
#define TESTS_DEVICE_FLOW_KERNELS_H

#ifdef __cplusplus
extern "C" {
#endif

enum { FLOW_BLOCK = 80, FLOW_BLOCKS = 3, FLOW_THREADS = FLOW_BLOCK * FLOW_BLOCKS };

typedef enum {
    COLLATZ_STEPS,
    LANES_AFTER_LOOP,
    RECURSION,
    CALL_THROUGH_POINTER,
    LOCAL_AND_CONSTANT_ARRAYS,
    SHUFFLE_IN_BOTH_BRANCHES,
    BARRIER_AFTER_RETURN,
    LOCK,
    WAIT_FOR_LATER_BLOCK,
    ATOMICS,
} flow_kernel;

/** `out` has twice as many elements as there are threads, all zero. */
void launch_flow(flow_kernel which, int *out);

#ifdef __cplusplus
}
#endif

#endif
