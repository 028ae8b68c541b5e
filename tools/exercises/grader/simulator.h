/**
 * @file
 * The simulator's settings for a submission.
 */
#ifndef TOOLS_EXERCISES_GRADER_SIMULATOR_H
#define TOOLS_EXERCISES_GRADER_SIMULATOR_H

#include "exercises/exercise.h"
#include "sim/public/sim.h"

/** Reports will name the lines of `source`, and the card is as the exercise states it. */
static inline void simulator_set_up(const char *source, const exercise *e)
{
    /** Steps worth about a second, so that an endless kernel is reported before a timeout. */
    enum { STEP_LIMIT = 1 << 25 };

    sim_settings()->users_file = source;
    sim_settings()->step_limit = STEP_LIMIT;
    sim_settings()->shows_notes = true;
    if (e->sm_count > 0)
        sim_use_sm_count((int)e->sm_count);
}

/** In any order but forward, only a few blocks are resident at a time, unless `fills_the_card`. */
static inline void simulator_order_blocks(block_order order, bool fills_the_card)
{
    enum { FEW_BLOCKS = 4 };

    sim_settings()->order = order;
    sim_settings()->resident_limit = order != ORDER_FORWARD && !fills_the_card ? FEW_BLOCKS : 0;
}

#endif
