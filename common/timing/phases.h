/**
 * @file
 * Where a step's time goes, for a step that is a chain of launches with different jobs.
 */
#ifndef TIMING_PHASES_H
#define TIMING_PHASES_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { CONVERSION, LAYOUT, MMA, RECONSTRUCTION, PHASE_COUNT } phase_kind;

/** A step calls this before each launch, with the bytes that the launch must read and write. */
void phase(phase_kind kind, size_t bytes);

/** All zero for a step without phases. */
typedef struct {
    double bytes[PHASE_COUNT];
    double time_us[PHASE_COUNT]; /**< The sum of its launches' medians. NaN in the simulator. */
    double most_us_per_byte;     /**< Of any one launch. */
} phase_split;

/** Forgets the phases so far. Every call of a step starts with this. */
void phases_begin_call(void);

/** Their bytes, with no times. */
phase_split phases_of_last_call(void);

/** Makes the last call, which was `work`, a few more times with an event between its phases. */
phase_split phases_time(void (*work)(const void *context), const void *context);

static inline const char *phase_name(phase_kind kind)
{
    static const char *const names[] = {"conversion", "layout", "mma", "reconstruction"};

    return names[kind];
}

#ifdef __cplusplus
}
#endif

#endif
