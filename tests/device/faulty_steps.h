/**
 * @file
 * An FWT step that is right but for one chosen fault, on either processor.
 */
#ifndef TESTS_DEVICE_FAULTY_STEPS_H
#define TESTS_DEVICE_FAULTY_STEPS_H

#include "tracks/fwt_track.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    NO_FAULT,
    WRITES_NAN,
    WRITES_INFINITY,
    WRITES_NOTHING,
    SKIPS_THE_TAIL,
    SWAPS_TWO,
    OVERRUNS_OUTPUT,
    UNDERRUNS_OUTPUT,
    DAMAGES_INPUT,
    READS_PAST_INPUT,
    ADDS_TO_OUTPUT,
    FORGETS_SCALE,
    LOSES_PRECISION,
    ONLY_WHOLE_BLOCKS,
    LAUNCHES_TOO_MANY_THREADS,
    CRASHES,
    EXITS_EARLY,
} fault_kind;

extern fault_kind chosen_fault;

void faulty_fwt_on_gpu(fwt_job job);
void faulty_fwt_on_cpu(fwt_job job);

#ifdef __cplusplus
}
#endif

#endif
