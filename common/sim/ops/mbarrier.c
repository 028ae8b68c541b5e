/**
 * @file
 * `mbarrier`: a barrier that is a word of shared memory. `cuda::barrier` and `cuda::pipeline` are
 * made of it.
 *
 * The word counts the arrivals and the bytes that its present *phase* still expects. When both are
 * 0, the next phase begins. To the observers an arrival is an atomic that releases, and a wait that
 * has succeeded is a load that acquires. So its races need no rules of their own.
 */
#include "sim/machine/access.h"
#include "sim/machine/async_copy.h"
#include "sim/machine/report.h"
#include "sim/ops/decoder.h"

/** PTX keeps the layout to itself, so this need not be a card's. */
typedef struct {
    int64_t pending : 21, expected : 21, bytes : 21;
    uint64_t parity : 1;
} mbarrier;

enum { MAX_COUNT = (1 << 20) - 1 };

/**
 * The `mode` of an update, which arrives `b` times, and expects `c` more bytes or completes them.
 */
enum { COMPLETES_BYTES = 1, DROPS_OUT = 2 };

/**
 * The `mode` of a wait: whether `b` is a phase's parity, or the word as an arrival has returned it.
 */
enum { BY_TOKEN, BY_PARITY };

static mbarrier barrier_at(const void *data)
{
    mbarrier m;

    memcpy(&m, data, sizeof m);
    return m;
}

static void initialise(warp *w, const instruction *in, lanes active)
{
    warp_access a;

    access_operand(&a, w, in, active, WRITES, sizeof(mbarrier));
    FOR_LANES (lane, active) {
        const uint32_t count = (uint32_t)w->registers[in->b][lane] & MAX_COUNT;

        memcpy(a.data[lane], &(mbarrier){count, count}, sizeof(mbarrier));
    }
    access_finish(&a);
}

static void update(warp *w, const instruction *in, lanes active)
{
    warp_access a;

    access_operand(&a, w, in, active, UPDATES, sizeof(mbarrier));
    access_finish(&a);
    FOR_LANES (lane, active) {
        const int arrivals = (int)(w->registers[in->b][lane] & MAX_COUNT);
        const int bytes = (int)(w->registers[in->c][lane] & MAX_COUNT);
        mbarrier m = barrier_at(a.data[lane]);

        if (m.expected <= 0 || arrivals > m.pending)
            fault(w, in, lane, SIM_LAUNCH_FAILURE, "this arrives at a barrier that %s.",
                  m.expected <= 0 ? "has not been initialised" : "expects no more arrivals");
        memcpy(&w->registers[in->d][lane], &m, sizeof m);
        m.bytes += in->mode & COMPLETES_BYTES ? -bytes : bytes;
        m.pending -= arrivals;
        m.expected -= in->mode & DROPS_OUT ? arrivals : 0;
        if (m.pending == 0 && m.bytes == 0)
            m = (mbarrier){m.expected, m.expected, 0, !m.parity};
        memcpy(a.data[lane], &m, sizeof m);
    }
    w->block->launch->writes++;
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

    access_operand(&a, w, in, active, READS, sizeof(mbarrier));
    FOR_LANES (lane, active) {
        const uint64_t *b = &w->registers[in->b][lane];
        const unsigned awaited = in->mode == BY_PARITY ? *b & 1 : barrier_at(b).parity;

        complete |= (lanes)(barrier_at(a.data[lane]).parity != awaited) << lane;
    }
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
    take(d, "noComplete");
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
        in->execute = initialise; // With a count of 0.
        take_address(d);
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

/**
 * The one bulk copy that `cuda::memcpy_async` makes. Its first half copies, and its second tells.
 */
static void decode_bulk_copy(decoder *d)
{
    instruction *in = d->in;

    require(d, take(d, "async") && take(d, "bulk") && take(d, "global") &&
                   take(d, "mbarrier::complete_tx::bytes"));
    take_common(d, UPDATE_FLAGS);

    const operand *to = take_operand(d), *from = take_operand(d);
    in->c = take_source(d, U32);
    take_address(d);
    in->mode = COMPLETES_BYTES;
    require(d, to->kind == OPERAND_ADDRESS && from->kind == OPERAND_ADDRESS);
    if (in->source->is_second_half)
        return;
    in->execute = async_copy_bulk;
    in->flags = IS_STORE;
    in->a = to->reg;
    in->offset = to->offset;
    in->b = from->reg;
    in->second_offset = from->offset;
}

const opcode mbarrier_opcodes[] = {
    {"mbarrier", decode_mbarrier, update},
    {"cp", decode_copies_arrival, update_after_copies},
    {"cp", decode_bulk_copy, update},
    {0},
};
