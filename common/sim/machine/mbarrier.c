#include "sim/machine/mbarrier.h"

#include "host/memory.h"
#include "sim/machine/bulk_copy.h"
#include "sim/machine/report.h"

const char *mbarrier_byte_count_cure(void)
{
    return "The bytes given to expect_tx must equal those that the phase's copies move. They are "
           "bytes "
           "and not elements. A box counts in full, even where it lies outside its tensor, and a "
           "block "
           "also counts what other blocks multicast to it, so check the masks.";
}

phase_notes *mbarrier_notes(const block *owner, const uint8_t *data)
{
    block *b = &owner->cluster->blocks[owner - owner->cluster->blocks];

    for (size_t i = 0; i < b->mbarrier_count; i++)
        if (b->mbarriers[i].data == data)
            return &b->mbarriers[i];

    phase_notes *added = APPEND(b->mbarriers, b->mbarrier_count);
    *added = (phase_notes){data};
    return added;
}

void mbarrier_require_initialised(const warp_access *a)
{
    FOR_LANES (lane, a->active)
        if (mbarrier_at(a->data[lane]).mark != MBARRIER_IS_VALID)
            fault(a->warp, a->in, lane, SIM_LAUNCH_FAILURE,
                  "this uses an mbarrier that has not been initialised, or has been invalidated or "
                  "overwritten since.\nLet one thread initialise it, and put a barrier such as "
                  "__syncthreads() between that and its first use.");
}

/** A copy that outlasts its phase is reported, and lands without being counted. */
static void land_late_copies(const block *owner, const phase_notes *notes)
{
    for (bulk_copy *copy; (copy = bulk_copy_counted_by(owner->cluster, notes->data)) != NULL;) {
        pipeline_hazard(culprit_of(copy->work.warp, copy->work.in, copy->work.lane),
                        "the phase of this copy's mbarrier ends while the copy is still under way, "
                        "so a wait for it ends too soon. The phase has expected %zu bytes, and its "
                        "copies so far bring %zu.\n%s",
                        notes->expected_bytes, notes->started_bytes,
                        notes->expected_bytes > 0
                            ? mbarrier_byte_count_cure()
                            : "Arrive with mbarrier.arrive.expect_tx, which also tells the barrier "
                              "how many bytes to wait for, before the phase's last arrival.");
        bulk_copy_land(copy);
    }
}

void mbarrier_end_phase(const block *owner, uint8_t *data, culprit who)
{
    phase_notes *notes = mbarrier_notes(owner, data);
    mbarrier m = mbarrier_at(data);

    if (notes->last_phase_is_unawaited)
        pipeline_hazard(
            who,
            "this ends a phase of an mbarrier, and no thread has waited for the phase before. A "
            "wait knows a phase only by its parity, so it can now miss both.\nThe barrier ends a "
            "phase after every %u arrival%s. If more threads arrive in a round, initialise it with "
            "their number, or let only one of each group arrive. Otherwise a stage is released "
            "twice, "
            "or a wait for this barrier is missing or names the wrong parity.",
            (unsigned)m.expected, m.expected == 1 ? "" : "s");
    land_late_copies(owner, notes);
    *notes = (phase_notes){data, .last_phase_is_unawaited = true, .count = notes->count + 1};
    m.pending = m.expected;
    m.parity = !m.parity;
    memcpy(data, &m, sizeof m);
}

void mbarrier_await_copies(const block *owner, uint8_t *data, culprit who)
{
    mbarrier m = mbarrier_at(data);

    for (bulk_copy *copy;
         m.pending == 0 && (copy = bulk_copy_counted_by(owner->cluster, data)) != NULL;) {
        m.bytes -= (int64_t)copy->work.bytes;
        memcpy(data, &m, sizeof m);
        bulk_copy_land(copy);
        if (m.bytes == 0) {
            mbarrier_end_phase(owner, data, who);
            return;
        }
    }
}

static const char *hint_on_phase(const phase_notes *notes)
{
    if (notes->count == 0 && !notes->has_been_passed)
        return " If this is a producer's first wait for an empty stage, it must name parity 1, "
               "which ends at once on a new barrier.";
    if (notes->count >= 2)
        return " If this is meant for an earlier phase, the other threads have overtaken this one "
               "by a whole phase. They must wait for it before they use the barrier again.";
    return "";
}

static const char *what_is_missing(const warp *waiter)
{
    const mbarrier m = mbarrier_at(waiter->awaited_mbarrier);
    const phase_notes *notes = mbarrier_notes(waiter->block, waiter->awaited_mbarrier);

    if (m.pending == 0 && m.bytes > 0)
        return format("It still expects %d bytes that no copy brings, of %zu in all.\n%s",
                      (int)m.bytes, notes->expected_bytes, mbarrier_byte_count_cure());
    if (m.pending == 0)
        return format("Its copies have brought %d bytes more than it expects, which is %zu.\n%s",
                      -(int)m.bytes, notes->expected_bytes, mbarrier_byte_count_cure());
    if (m.pending == m.expected)
        return format("None of its %u arrivals has come in its phase %u, counted from 0.\nCheck "
                      "the phase that this waits for, and that the threads that should arrive get "
                      "there.%s",
                      (unsigned)m.expected, notes->count, hint_on_phase(notes));
    return format(
        "Only %u of its %u arrivals have come.\nInitialise the barrier with the number of "
        "threads that arrive in each phase, and check that all of those do.",
        (unsigned)(m.expected - m.pending), (unsigned)m.expected);
}

/** The test of an `mbarrier` in the loop in which the warp waits, or NULL. */
static const instruction *test_in_loop(const warp *w)
{
    if (w->yielded == 0 || w->awaited_mbarrier == NULL)
        return NULL;
    for (const instruction *in = w->code + w->waiting_loop->target; in < w->waiting_loop; in++)
        if (starts_with(or_empty(in->source->opcode.start), "mbarrier.") &&
            (in->flags & IS_ORDERED) && !(in->flags & IS_ATOMIC))
            return in;
    return NULL;
}

/**
 * How likely it is that the warp's wait is the cause of a deadlock, and not its result: wrong bytes
 * most, then too few arrivals, then the wait of a producer, which is one thread of its warp.
 */
static int suspicion(const warp *w)
{
    if (test_in_loop(w) == NULL)
        return 0;

    const mbarrier m = mbarrier_at(w->awaited_mbarrier);
    return m.pending == 0 ? 4 : m.pending < m.expected ? 3 : lane_count(w->yielded) == 1 ? 2 : 1;
}

/** A line on the block's first warp that waits at an ordinary barrier, or "". */
static const char *warps_at_barriers(const block *b)
{
    for (const warp *w = b->warps; w < b->warps + b->launch->warps_per_block; w++)
        if (w->at_barrier != 0)
            return format(
                "\nWarp %u waits at the barrier at %s. If it is to arrive at this mbarrier later, "
                "that barrier is the cause: all the threads that it counts must get there, and "
                "__syncthreads() counts the whole block.",
                w->index,
                mention(device_of(w), instruction_at(w, first_lane(w->at_barrier))->source->where));
    return "";
}

void mbarrier_explain_deadlock(const warp *waiter)
{
    const cluster *c = waiter->block->cluster;
    const warp *const end = c->warps + waiter->block->launch->warps_per_cluster;
    const char *others = "";

    if (test_in_loop(waiter) == NULL)
        return;
    for (const warp *w = c->warps; w < end; w++)
        waiter = suspicion(w) > suspicion(waiter) ? w : waiter;
    for (const warp *w = c->warps; w < end && *others == '\0'; w++)
        if (test_in_loop(w) != NULL && w->waiting_loop != waiter->waiting_loop)
            others = format("\nAnother warp waits too, at %s.",
                            mention_instruction(device_of(w), test_in_loop(w)));
    fault(waiter, test_in_loop(waiter), first_lane(waiter->yielded), SIM_LAUNCH_TIMEOUT,
          "deadlock: this waits for a phase of an mbarrier that never ends. %s%s%s",
          what_is_missing(waiter), others, warps_at_barriers(waiter->block));
}
