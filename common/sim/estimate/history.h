/**
 * @file
 * The path that each warp of some sampled blocks has taken, kept so that latency.h can time it.
 *
 * How long a load takes is known only once the whole sample has shown what the caches hold. So the
 * blocks are timed afterwards, from this record.
 */
#ifndef SIM_ESTIMATE_HISTORY_H
#define SIM_ESTIMATE_HISTORY_H

#include "sim/machine/events.h"

/** A straight run of one warp's instructions. An empty run stands for a barrier, and its `warp`
 * then has a bit for each warp that meets there. */
typedef struct {
    uint32_t warp, first_pc, end_pc;
} stretch;

/** Each `mbarrier` has two slots, one for the phases of each parity. */
enum { PHASE_SLOTS = 256 };

/** What an instruction has done with an `mbarrier` or a bulk copy, which its `pc` does not tell. */
typedef struct {
    enum { ARRIVES, PASSES_PHASE, STARTS_LOAD, STARTS_STORE } kind;
    uint32_t warp, pc, phase_slot, bytes;
    size_t stretch; /**< The index of the run that the instruction belongs to. */
} signal_record;

typedef struct {
    stretch *stretches;
    size_t count;
    signal_record *signals;
    size_t signal_count;
    /** If the record was cut short, the longest warp's length over the recorded length. Else 1. */
    double scale;
} block_history;

typedef struct {
    block_history *blocks;
    size_t count;
} history;

extern const observer history_observer;

const history *history_of(const launch *l);

#endif
