/**
 * @file
 * This machine's toolkit, driver and card, and whether they work together.
 *
 * machine_probe() gathers the facts. The other functions only judge them, so that tests can
 * describe any machine.
 */
#ifndef TOOLS_TOOLCHAIN_MACHINE_H
#define TOOLS_TOOLCHAIN_MACHINE_H

#include "host/card.h"
#include "host/text.h"

typedef struct {
    const char *nvcc;    /**< Empty if there is none. */
    int toolkit_version; /**< 13020 for 13.2; 0 if nvcc does not answer. */
    card card;
} machine;

/** Why something cannot work on this machine, and what to do. Both are NULL if it can work. */
typedef struct {
    const char *cause, *cure;
} obstacle;

machine machine_probe(void);

/** What keeps the course's kernels from being compiled. */
obstacle toolkit_obstacle(const machine *m);

/** What keeps the course's kernels from running on the card. */
obstacle gpu_obstacle(const machine *m);

/** What keeps Nsight Compute from the card's counters, given the driver's parameter file. */
obstacle counter_obstacle(const char *parameter_path, bool is_root);

static inline bool is_obstacle(const obstacle *o)
{
    return has_text(o->cause);
}

/** "13.2" for 13020. */
const char *cuda_version_text(int version);

#endif
