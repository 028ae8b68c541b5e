#include "sim/observers/races/phases.h"

#include "sim/machine/report.h"
#include "sim/ops/dataflow.h"

static bool names_parity(const instruction *wait)
{
    return opcode_modifier(wait, ".parity") != NULL;
}

void phases_record(phase_history *h, const warp_access *wait, epoch now)
{
    const int lane = first_lane(wait->active);
    const uint8_t *mbarrier = wait->data[lane];
    const uint64_t given = wait->warp->registers[wait->in->b][lane];
    const uint64_t phase = names_parity(wait->in) ? given & 1 : given;
    const empty_wait empty = {wait->in, now, phase & 1};
    passed_phase *last = h->passed;

    h->last = wait->in;
    while (last < h->passed + h->passed_count && last->mbarrier != mbarrier)
        last++;
    if (last == h->passed + REMEMBERED_MBARRIERS)
        return;
    if (last == h->passed + h->passed_count) {
        h->passed_count++;
        *last = (passed_phase){mbarrier, phase};
        if (names_parity(wait->in) && phase == 1 && h->before_first_phase.in == NULL)
            h->before_first_phase = empty;
    }
    if (last->phase != phase)
        *last = (passed_phase){mbarrier, phase};
    if ((last->waiters & wait->active) != 0 && h->repeated.in == NULL)
        h->repeated = empty;
    last->waiters |= wait->active;
}

bool phases_lack(const phase_history *h, const uint8_t *mbarrier)
{
    for (unsigned i = 0; i < h->passed_count; i++)
        if (h->passed[i].mbarrier == mbarrier)
            return false;
    return h->passed_count < REMEMBERED_MBARRIERS;
}

static bool precedes(const empty_wait *wait, epoch time)
{
    return wait->in != NULL && wait->time <= time;
}

const char *phases_cure(const phase_history *h, device *d, epoch time, bool reads)
{
    const empty_wait *again = &h->repeated, *first = &h->before_first_phase;

    if (precedes(again, time) && !names_parity(again->in))
        return format("The wait on the mbarrier at %s has the token of a phase that its thread has "
                      "waited for before, so it ends at once. Give each wait the token of the "
                      "latest arrival.",
                      mention_instruction(d, again->in));
    if (precedes(again, time))
        return format(
            "The wait on the mbarrier at %s has the wrong phase: it names parity %u twice "
            "in a row, so the second time it ends at once. The parity flips with each "
            "phase of that barrier: wait for its phase number n with parity n %% 2.",
            mention_instruction(d, again->in), again->parity);
    // A producer's first wait for an empty buffer is meant to end at once, so only a reader's
    // counts.
    if (precedes(first, time) && reads)
        return format(
            "The wait on the mbarrier at %s has the wrong phase: on a new barrier, a wait "
            "for parity 1 ends at once. Wait for phase number n, counted from 0, with "
            "parity n %% 2. A thread may start to wait for phase n only once phase n - 1 is over.",
            mention_instruction(d, first->in));
    return NULL;
}
