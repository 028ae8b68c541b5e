/**
 * @file
 * Ordinary kernels, good and bad, against whose times the simulator's estimate is held.
 *
 * A case makes its arrays, and hands one launch to measure(). A GPU times that, and the simulator
 * estimates it. Each case has a process of its own, so it need free nothing.
 */
#ifndef ORDINARY_H
#define ORDINARY_H

#include "step/cuda_check.h"
#include "step/step.h"

#ifdef __cplusplus
extern "C" {
#endif

void case_register(const char *name, void (*run)(void));

/** A GPU calls `launch` many times, so each call must do the same work. */
void measure_call(void (*launch)(const void *context), const void *context);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__

/** Opens the body of a case. */
#define CASE(name)                                                 \
    static void name##_case(void);                                 \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        case_register(#name, name##_case);                         \
    }                                                              \
    static void name##_case(void)

template <typename Launch> static void measure(Launch launch)
{
    measure_call([](const void *context) { (*(const Launch *)context)(); }, &launch);
}

#endif

#endif
