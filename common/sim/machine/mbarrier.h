/**
 * @file
 * The word of shared memory that is an `mbarrier`. ops/mbarrier.c has the instructions.
 */
#ifndef SIM_MACHINE_MBARRIER_H
#define SIM_MACHINE_MBARRIER_H

#include "sim/machine/access.h"
#include "sim/machine/report.h"

/** PTX keeps the layout to itself, so this need not be a card's. */
typedef struct {
    uint64_t pending : 20,
        expected : 20;  /**< The arrivals that this phase lacks, and each needs. */
    int64_t bytes : 21; /**< Expected and not yet copied. */
    uint64_t mark : 2;  /**< `MBARRIER_IS_VALID` from `init` to `inval`. */
    uint64_t parity : 1;
} mbarrier;

/** Neither zeroed nor unwritten memory has this mark. */
enum { MBARRIER_IS_VALID = 1 };

static inline mbarrier mbarrier_at(const void *data)
{
    mbarrier m;

    memcpy(&m, data, sizeof m);
    return m;
}

/** What reports say about an `mbarrier`'s present phase, and its word has no room for. */
typedef struct phase_notes {
    const uint8_t *data; /**< The word. */
    unsigned count;      /**< How many phases have ended. */
    size_t expected_bytes, started_bytes;
    bool last_phase_is_unawaited;
    bool has_been_passed; /**< A wait has succeeded in this phase. */
} phase_notes;

/** The notes on the word at `data`. The pointer lasts until the next call. */
phase_notes *mbarrier_notes(const block *owner, const uint8_t *data);

/** The advice on a wrong count of bytes. */
const char *mbarrier_byte_count_cure(void);

void mbarrier_require_initialised(const warp_access *a);

/** Begins the next phase. `who` has made the last arrival or waits for the last bytes. */
void mbarrier_end_phase(const block *owner, uint8_t *data, culprit who);

/** If the phase has all its arrivals, lands the copies that it counts until it ends. */
void mbarrier_await_copies(const block *owner, uint8_t *data, culprit who);

/** For a deadlocked warp: if its loop waits for an mbarrier, faults with what that still lacks. */
void mbarrier_explain_deadlock(const warp *waiter);

#endif
