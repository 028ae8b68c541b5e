/**
 * @file
 * Ordinary kernels, good and bad, against whose times the simulator's estimate is held.
 *
 * A case makes its arrays, and hands one launch to measure(). A GPU times that, and the simulator
 * estimates it. A third of the cases are *held out*: the model was not tuned on them, so their
 * errors are what a new kernel may expect. Do not tune on them.
 */
#ifndef ORDINARY_H
#define ORDINARY_H

#include "step/cuda_check.h"
#include "step/step.h"

#ifdef __cplusplus
extern "C" {
#endif

void case_register(const char *name, bool is_held_out, void (*run)(void));

/** Device memory that is freed when the case ends. */
void *case_allocate(size_t bytes);

/** A GPU calls `launch` many times, so each call must do the same work. */
void measure_call(void (*launch)(const void *context), const void *context);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__

#define REGISTER_CASE(name, is_held_out)                           \
    static void name##_case(void);                                 \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        case_register(#name, is_held_out, name##_case);            \
    }                                                              \
    static void name##_case(void)

/** Each opens the body of a case. */
#define CASE(name) REGISTER_CASE(name, false)
#define HELD_OUT_CASE(name) REGISTER_CASE(name, true)

template <typename Launch> static void measure(Launch launch)
{
    measure_call([](const void *context) { (*(const Launch *)context)(); }, &launch);
}

#endif

#endif
