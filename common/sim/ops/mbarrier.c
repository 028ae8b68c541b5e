/**
 * @file
 * `mbarrier`: a barrier that is a word of shared memory. `cuda::barrier` and `cuda::pipeline` are
 * made of it.
 *
 * The word counts the arrivals and the bytes that its present *phase* still expects. When both are
 * 0, the next phase begins. To the observers an arrival is an atomic that releases, and a wait that
 * has succeeded is a load that acquires. So its races need no rules of their own. A wait is
 * also the moment at which the bulk copies land that the phase counts.
 */
#include "sim/machine/mbarrier.h"
#include "sim/machine/async_copy.h"
#include "sim/machine/bulk_copy.h"
#include "sim/machine/rules.h"
#include "sim/ops/decoder.h"

enum { MAX_COUNT = (1 << 20) - 1 };

/**
 * The `mode` of an update, which arrives `b` times, and expects `c` more bytes or completes them.
 */
enum { COMPLETES_BYTES = 1, DROPS_OUT = 2, MUST_NOT_COMPLETE = 4 };

/**
 * The `mode` of a wait: whether `b` is a phase's parity, or the word as an arrival has returned it.
 */
enum { BY_TOKEN, BY_PARITY };

/** Resolves the barrier's address. Only an update may reach the barrier of another block. */
static void find_barrier(warp_access *a, warp *w, const instruction *in, lanes active,
                         access_kind kind)
{
    access_operand(a, w, in, active, kind, sizeof(mbarrier));
    require_spaces(a, IN_SHARED);
    for (int i = 0; i < a->part_count && kind != UPDATES; i++)
        if (a->parts[i].extent.shared_by != w->block)
            fault(w, in, first_lane(a->parts[i].members), SIM_ILLEGAL_ADDRESS,
                  "this mbarrier belongs to another block.\nA thread may arrive at such a barrier, "
                  "but only the barrier's own block may initialise it or wait for it.");
}

/** The lane's value of a register, which must lie between `least` and `MAX_COUNT`. */
static int count_in(const warp *w, const instruction *in, unsigned lane, uint32_t reg,
                    unsigned least, const char *unit)
{
    const uint32_t count = (uint32_t)w->registers[reg][lane];

    if (count < least || count > MAX_COUNT)
        fault(w, in, lane, SIM_LAUNCH_FAILURE,
              "this gives an mbarrier a count of %u %s. The count must be from %u to %d.", count,
              unit, least, MAX_COUNT);
    return (int)count;
}

static void initialise(warp *w, const instruction *in, lanes active)
{
    warp_access a;

    find_barrier(&a, w, in, active, WRITES);
    FOR_LANES (lane, active) {
        const int count = count_in(w, in, lane, in->b, 1, "arrivals");

        memcpy(a.data[lane], &(mbarrier){count, count, 0, MBARRIER_IS_VALID}, sizeof(mbarrier));
        *mbarrier_notes(w->block, a.data[lane]) = (phase_notes){a.data[lane]};
    }
    access_finish(&a);
}

static void invalidate(warp *w, const instruction *in, lanes active)
{
    warp_access a;

    find_barrier(&a, w, in, active, WRITES);
    FOR_LANES (lane, active)
        memset(a.data[lane], 0, sizeof(mbarrier));
    access_finish(&a);
}

static void update(warp *w, const instruction *in, lanes active)
{
    warp_access a;

    find_barrier(&a, w, in, active, UPDATES);
    mbarrier_require_initialised(&a);
    access_finish(&a);
    FOR_LANES (lane, active) {
        const int arrivals = count_in(w, in, lane, in->b, 0, "arrivals");
        const int bytes = count_in(w, in, lane, in->c, 0, "bytes");
        mbarrier m = mbarrier_at(a.data[lane]);
        const int bytes_left = (int)m.bytes + (in->mode & COMPLETES_BYTES ? -bytes : bytes);
        const block *owner = shared_owner(w->block, (uint32_t)a.addresses[lane]);

        if (arrivals > 0 && m.pending == 0 && bulk_copy_counted_by(owner->cluster, a.data[lane]))
            fault(w, in, lane, SIM_LAUNCH_FAILURE,
                  "this arrives at an mbarrier whose phase has all its arrivals, and still waits "
                  "for its copies.\nIf this begins the next use of a stage, nothing has waited for "
                  "the last one. The consumers must wait for this barrier, and this thread for "
                  "their release of the stage, each with the parity of that round. Otherwise "
                  "initialise the barrier with the number of arrivals in each phase.");
        if (arrivals > (int)m.pending)
            fault(w, in, lane, SIM_LAUNCH_FAILURE,
                  "this makes %d arrival%s at an mbarrier whose phase expects only %d "
                  "more.\n%sInitialise the barrier with the number of arrivals in each phase.",
                  arrivals, arrivals == 1 ? "" : "s", (int)m.pending,
                  lane_count(active) > 1
                      ? "Several lanes of this warp arrive here. If one thread is to do that, put "
                        "it under a condition such as threadIdx.x == 0. "
                      : "");
        if (bytes_left < -MAX_COUNT || bytes_left > MAX_COUNT)
            fault(w, in, lane, SIM_LAUNCH_FAILURE,
                  "this brings the bytes that an mbarrier expects to %d. It can count only to %d.",
                  bytes_left, MAX_COUNT);
        memcpy(&w->registers[in->d][lane], &m, sizeof m);
        m.bytes = bytes_left;
        m.pending -= arrivals;
        m.expected -= in->mode & DROPS_OUT ? arrivals : 0;
        memcpy(a.data[lane], &m, sizeof m);
        if (bytes > 0 && !(in->mode & COMPLETES_BYTES))
            mbarrier_notes(owner, a.data[lane])->expected_bytes += bytes;
        if (m.pending > 0 || m.bytes != 0)
            continue;
        if (in->mode & MUST_NOT_COMPLETE)
            fault(w, in, lane, SIM_LAUNCH_FAILURE,
                  "this arrival has .noComplete, but it completes the mbarrier's phase.");
        mbarrier_end_phase(owner, a.data[lane], culprit_of(w, in, lane));
    }
    w->block->launch->writes++;
}

static void count_pending(warp *w, const instruction *in, lanes active)
{
    FOR_LANES (lane, active) {
        const mbarrier token = mbarrier_at(&w->registers[in->a][lane]);

        if (token.mark != MBARRIER_IS_VALID)
            fault(w, in, lane, SIM_LAUNCH_FAILURE,
                  "mbarrier.pending_count needs the state that an arrival has returned.");
        w->registers[in->d][lane] = token.pending;
    }
}

static void update_after_copies(warp *w, const instruction *in, lanes active)
{
    async_copy_land_all(w, active);
    update(w, in, active);
}

static void test(warp *w, const instruction *in, lanes active)
{
    lanes complete = 0;
    warp_access a;

    find_barrier(&a, w, in, active, READS);
    mbarrier_require_initialised(&a);
    FOR_LANES (lane, active) {
        const uint64_t *b = &w->registers[in->b][lane];
        const unsigned awaited = in->mode == BY_PARITY ? *b & 1 : mbarrier_at(b).parity;

        if (mbarrier_at(a.data[lane]).parity == awaited && mbarrier_at(a.data[lane]).pending == 0)
            mbarrier_await_copies(w->block, a.data[lane], culprit_of(w, in, lane));
        complete |= (lanes)(mbarrier_at(a.data[lane]).parity != awaited) << lane;
    }
    FOR_LANES (lane, a.is_uniform ? complete & -complete : complete) {
        phase_notes *notes = mbarrier_notes(w->block, a.data[lane]);

        notes->last_phase_is_unawaited = false;
        notes->has_been_passed = true;
    }
    w->awaited_mbarrier = complete != active ? a.data[first_lane(active & ~complete)] : NULL;
    if (complete != 0) {
        access_operand(&a, w, in, complete, READS, sizeof(mbarrier));
        access_finish(&a);
    }
    FOR_LANES (lane, active)
        w->registers[in->d][lane] = complete >> lane & 1;
    w->has_polled |= complete != active;
}

static void take_common(decoder *d, unsigned flags)
{
    instruction *in = d->in;

    in->is_uncounted = true;
    in->space = take_space(d);
    in->type = (ptx_type){UNSIGNED, 64};
    in->d = SINK_REGISTER;
    in->flags = take(d, "relaxed") ? flags & ~(ACQUIRES | RELEASES) : flags;
    take(d, "b64");
    take_ordering(d);
    // A narrow scope still lets the blocks of a cluster arrive and count together.
    in->scope = CLUSTER_SCOPE;
}

enum { UPDATE_FLAGS = IS_ATOMIC | IS_ORDERED | RELEASES };

static void decode_arrival(decoder *d)
{
    instruction *in = d->in;

    take_common(d, UPDATE_FLAGS);
    in->mode |= take(d, "noComplete") ? MUST_NOT_COMPLETE : 0;
    in->d = take_destination(d);
    take_address(d);
    in->b = program_constant(d->program, 1);
    if (take(d, "expect_tx"))
        in->c = take_source(d, U32);
    else if (peek_operand(d) != NULL)
        in->b = take_source(d, U32);
}

static void decode_wait(decoder *d)
{
    instruction *in = d->in;

    take_common(d, IS_ORDERED | ACQUIRES);
    in->execute = test;
    in->mode = take(d, "parity") ? BY_PARITY : BY_TOKEN;
    in->d = take_destination(d);
    take_address(d);
    in->b = take_source(d, in->type);
    if (peek_operand(d) != NULL)
        take_source(d, U32); // How long it may sleep.
}

static void decode_mbarrier(decoder *d)
{
    instruction *in = d->in;
    const int arrival = take_one_of(d, "arrive arrive_drop");

    if (arrival != ABSENT) {
        in->mode = arrival == 1 ? DROPS_OUT : 0;
        decode_arrival(d);
    } else if (take_one_of(d, "test_wait try_wait") != ABSENT) {
        decode_wait(d);
    } else if (take(d, "init")) {
        take_common(d, IS_STORE);
        in->execute = initialise;
        take_address(d);
        in->b = take_source(d, U32);
    } else if (take(d, "inval")) {
        take_common(d, IS_STORE);
        in->execute = invalidate;
        take_address(d);
    } else if (take(d, "pending_count")) {
        in->execute = count_pending;
        in->type = take_type(d);
        take_plain_operands(d, 1);
    } else {
        in->mode = take(d, "complete_tx") ? COMPLETES_BYTES : 0;
        require(d, in->mode != 0 || take(d, "expect_tx"));
        take_common(d, UPDATE_FLAGS);
        take_address(d);
        in->c = take_source(d, U32);
    }
}

/** `cp.async.mbarrier.arrive`. Unless it has `noinc`, it also expects its own arrival. */
static void decode_copies_arrival(decoder *d)
{
    require(d, take(d, "async") && take(d, "mbarrier") && take(d, "arrive"));
    take_common(d, UPDATE_FLAGS);
    take_address(d);
    d->in->b = program_constant(d->program, take(d, "noinc"));
}

const opcode mbarrier_opcodes[] = {
    {"mbarrier", decode_mbarrier, update},
    {"cp", decode_copies_arrival, update_after_copies},
    {0},
};
