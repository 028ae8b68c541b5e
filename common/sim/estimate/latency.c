#include "sim/estimate/latency.h"

#include "sim/estimate/pipeline.h"
#include "sim/observers/counters/unrolling.h"
#include "sim/ops/dataflow.h"

#include <math.h>

enum {
    BRANCH_CYCLES = 12,
    BARRIER_CYCLES = 30,
    /** A forward branch over at most this many instructions is compiled into predicates. */
    LONGEST_PREDICATED = 12,
    UNROLL_FACTOR = 4,
    COPY_GROUPS = 16,
};

/** When a value is ready, and the load or other slow instruction that is to blame for that. */
typedef struct {
    double time;
    uint32_t pc;
} moment;

/** A store can hold up only the loads of its own class. */
typedef enum { OUTSIDE_SHARED, IN_SHARED, ALIAS_CLASSES } alias_class;

typedef struct {
    moment *ready; /**< By register. */
    double region_start, region_cycles, region_l1_cycles;
    moment last_start; /**< The latest start of any instruction so far. */
    moment last_store[ALIAS_CLASSES];
    uint32_t last_store_base[ALIAS_CLASSES]; /**< The address register of `last_store`. */
    moment copies[COPY_GROUPS]; /**< When each of the last groups of `cp.async` has landed. */
    unsigned copy_group, region_number, unrolled_iterations;
} warp_clock;

typedef struct {
    uint32_t *at;
    size_t count;
} register_list;

/** What a replay needs to know of an instruction. */
typedef struct {
    enum {
        STAYS_IN_REGION,
        ENDS_REGION,
        ENDS_UNROLLED_ITERATION,
        USES_PIPELINE,
        COPIES,
        COMMITS,
        AWAITS_COPIES
    } role;
    bool is_load, is_store, may_pass_stores;
    double warp_cycles; /**< How long it keeps its warp's scheduler or pipe busy. */
    double l1_cycles;   /**< How long L1 takes for it. Only a block with a pipeline has this. */
    double latency;
    register_list sources, results;
} timing;

typedef struct {
    const workload *workload;
    const program *program;
    timing *by_pc;
    warp_clock *warps;
    unsigned warp_count;
    double weight; /**< The weight of the block being replayed, in the average over blocks. */
    double last_barrier;
    pipeline pipeline;
} replay;

static int role_of(const program *p, const instruction *in)
{
    const uint32_t pc = in - p->code;

    if (in->flow == FLOW_WARPGROUP || opcode_modifier(in, ".async.bulk") != NULL)
        return USES_PIPELINE;
    if (opcode_is(in, "cp.async."))
        return opcode_is(in, "cp.async.commit") ? COMMITS
               : opcode_is(in, "cp.async.wait") ? AWAITS_COPIES
                                                : COPIES;
    if (in->flow == FLOW_BRANCH && in->target > pc)
        return in->target - pc <= LONGEST_PREDICATED ? STAYS_IN_REGION : ENDS_REGION;
    if (in->flow == FLOW_BRANCH)
        return ends_counted_loop(p, in) ? ENDS_UNROLLED_ITERATION : ENDS_REGION;
    if (opcode_is(in, "membar") || opcode_is(in, "fence"))
        return ENDS_REGION;
    return in->flow == FLOW_NEXT || in->flow == FLOW_COLLECTIVE ? STAYS_IN_REGION : ENDS_REGION;
}

static register_list registers_of(const instruction *in, bool are_written, arena *memory)
{
    register_list list = {0};

    FOR_OPERANDS (o, in)
        if (o->is_written == are_written)
            *ARENA_APPEND(memory, list.at, list.count) = o->reg;
    return list;
}

static timing timing_of(const workload *w, const instruction *in, arena *memory)
{
    const program *p = w->launch->config.program;
    const demand *d = &w->by_pc[in - p->code];
    const bool is_access =
        (in->is_plain_access && in->space != PARAMETER) || (in->flags & IS_ATOMIC);
    const double runs = fmax(d->runs, 1e-9);
    const double pipe_cycles =
        d->cost.pipe == BY_L1 || in->is_async ? 0 : SCHEDULERS * d->cost.pipe_cycles;

    return (timing){
        .role = role_of(p, in),
        .is_load = is_access && !(in->flags & IS_STORE),
        .is_store = is_access && (in->flags & (IS_STORE | IS_ATOMIC)),
        .may_pass_stores = opcode_is(in, "ld.global.nc") || in->space == CONSTANT,
        .warp_cycles = fmax(d->cost.instructions, pipe_cycles),
        .latency = in->is_async ? 0
                                : d->cost.latency +
                                      2 * (d->spends[BY_L1] + d->spends[BY_CONSTANT_CACHE]) / runs,
        .sources = registers_of(in, false, memory),
        .results = registers_of(in, true, memory),
    };
}

static moment later(moment a, moment b)
{
    return b.time > a.time ? b : a;
}

/**
 * One draw decides hit or miss for all loads of a region, since loads mostly miss together. The
 * draws of successive regions spread evenly over [0, 1).
 */
static double latency_now(const replay *r, const warp_clock *c, uint32_t pc)
{
    const demand *d = &r->workload->by_pc[pc];
    const card_rates *rates = r->workload->rates;

    if (d->misses_l1 == 0 || r->by_pc[pc].role == USES_PIPELINE)
        return r->by_pc[pc].latency;

    const double draw = (uint32_t)(c->region_number * 0x9e3779b9U) * 0x1p-32;
    const double ns = draw < d->misses_l2   ? rates->dram_latency_ns
                      : draw < d->misses_l1 ? rates->l2_latency_ns
                                            : 0;
    return r->by_pc[pc].latency + ns * rates->cycles_per_ns;
}

/** When the region's instructions so far have been issued, if none has had to wait for a value. */
static double issued_by(const warp_clock *c)
{
    return c->region_start + fmax(c->region_cycles, c->region_l1_cycles);
}

static void end_region(replay *r, warp_clock *c)
{
    const double busy_until = issued_by(c);

    if (c->last_start.time > busy_until)
        r->workload->by_pc[c->last_start.pc].spends[BY_LATENCY] +=
            (c->last_start.time - busy_until) * r->weight;
    c->region_start = fmax(c->last_start.time, busy_until) + BRANCH_CYCLES;
    c->region_cycles = c->region_l1_cycles = 0;
    c->region_number++;
}

static alias_class alias_class_of(const instruction *in)
{
    return in->space == SHARED ? IN_SHARED : OUTSIDE_SHARED;
}

static moment start_of(const warp_clock *c, const instruction *in, const timing *t, uint32_t pc)
{
    const alias_class aliases = alias_class_of(in);
    moment start = later((moment){c->region_start, pc}, c->ready[in->predicate]);

    for (size_t i = 0; i < t->sources.count; i++)
        start = later(start, c->ready[t->sources.at[i]]);
    // The compiler cannot tell whether a store through another pointer has changed what is loaded.
    if (t->is_load && !t->may_pass_stores && c->last_store_base[aliases] != in->a)
        start = later(start, c->last_store[aliases]);
    return start;
}

static void follow_copies(warp_clock *c, const instruction *in, int role, moment done)
{
    moment *open = &c->copies[c->copy_group % COPY_GROUPS];

    if (role == COPIES) {
        *open = later(*open, done);
    } else if (role == COMMITS || opcode_is(in, "cp.async.wait_all")) {
        c->copies[++c->copy_group % COPY_GROUPS] = *open;
    }
    if (role == AWAITS_COPIES) {
        const uint64_t left =
            in->source->operand_count > 0 ? in->source->operands->literal.bits : 0;

        if (left < c->copy_group && left < COPY_GROUPS - 1)
            c->last_start =
                later(c->last_start, c->copies[(c->copy_group - 1 - left) % COPY_GROUPS]);
    }
}

/** When the warp has issued all its instructions so far. */
static double present_time(const warp_clock *c)
{
    return fmax(c->last_start.time, issued_by(c));
}

/** The instruction at `pc` holds the warp up until `time`. */
static void wait_until(replay *r, warp_clock *c, uint32_t pc, double time)
{
    if (time <= present_time(c))
        return;
    c->last_start = (moment){time, pc};
    end_region(r, c);
}

static void replay_instruction(replay *r, warp_clock *c, uint32_t pc)
{
    const instruction *in = &r->program->code[pc];
    const timing *t = &r->by_pc[pc];
    const moment start = start_of(c, in, t, pc);
    const double latency = latency_now(r, c, pc);
    const bool is_to_blame = latency > start.time - c->region_start;
    const moment done = {start.time + latency, is_to_blame ? pc : start.pc};

    for (size_t i = 0; i < t->results.count; i++)
        c->ready[t->results.at[i]] = done;
    if (t->is_store) {
        c->last_store[alias_class_of(in)] = start;
        c->last_store_base[alias_class_of(in)] = in->a;
    }
    c->last_start = later(c->last_start, t->role == ENDS_REGION ? done : start);
    c->region_cycles += t->warp_cycles;
    c->region_l1_cycles += t->l1_cycles;

    if (t->role == USES_PIPELINE)
        wait_until(r, c, pc, pipeline_step(&r->pipeline, c - r->warps, in, present_time(c)));
    if (t->role >= COPIES)
        follow_copies(c, in, t->role, done);
    if (t->role == ENDS_REGION || t->role == AWAITS_COPIES ||
        (t->role == ENDS_UNROLLED_ITERATION && ++c->unrolled_iterations % UNROLL_FACTOR == 0))
        end_region(r, c);
}

/** A barrier: the warps that have a bit in `members` wait for the slowest of them. */
static void meet(replay *r, lanes members)
{
    double last = 0;

    FOR_LANES (index, members) {
        end_region(r, &r->warps[index]);
        last = fmax(last, r->warps[index].region_start + BARRIER_CYCLES - 2 * BRANCH_CYCLES);
    }
    FOR_LANES (index, members)
        r->warps[index].region_start = last;
    r->last_barrier = last;
}

static void replay_block(replay *r, const block_history *b, unsigned number)
{
    size_t next = 0; // The first signal that has not been replayed.

    r->last_barrier = 0;
    r->pipeline = (pipeline){r->workload};
    for (warp_clock *c = r->warps; c < r->warps + r->warp_count; c++) {
        memset(c->ready, 0, r->program->register_count * sizeof *c->ready);
        *c = (warp_clock){c->ready, .region_number = number};
    }
    for (const stretch *s = b->stretches; s < b->stretches + b->count; s++) {
        if (s->first_pc == s->end_pc)
            meet(r, s->warp);
        for (uint32_t pc = s->first_pc; pc < s->end_pc; pc++) {
            warp_clock *c = &r->warps[s->warp];

            replay_instruction(r, c, pc);
            for (; next < b->signal_count && b->stretches + b->signals[next].stretch <= s &&
                   b->signals[next].pc == pc;
                 next++)
                wait_until(r, c, pc,
                           pipeline_signal(&r->pipeline, &b->signals[next], present_time(c)));
        }
    }
    meet(r, (lanes)low_bits(r->warp_count));
}

/**
 * The warps of a pipeline that run the same instruction do so at about the same time, since they
 * wait for the same tiles. So each is held up while the others use its scheduler and L1.
 */
static void add_contention(replay *r, const block_history *b, arena *scratch)
{
    lanes *users = arena_allocate(scratch, r->program->code_length, sizeof *users);

    for (const stretch *s = b->stretches; s < b->stretches + b->count; s++)
        for (uint32_t pc = s->first_pc; pc < s->end_pc; pc++)
            users[pc] |= 1U << s->warp;
    for (size_t pc = 0; pc < r->program->code_length; pc++) {
        const demand *d = &r->workload->by_pc[pc];
        const double warps = lane_count(users[pc]);

        r->by_pc[pc].warp_cycles *= ceil(warps / SCHEDULERS);
        if (d->runs > 0 && !r->program->code[pc].is_async)
            r->by_pc[pc].l1_cycles = warps * fmax(d->spends[BY_L1], d->write_cycles) / d->runs;
    }
}

block_time latency_of_blocks(const workload *w, const history *h)
{
    const program *p = w->launch->config.program;
    arena scratch = {0};
    replay r = {w, p, arena_allocate(&scratch, p->code_length, sizeof(timing))};
    block_time cycles = {0};

    for (size_t pc = 0; pc < p->code_length; pc++)
        r.by_pc[pc] = timing_of(w, &p->code[pc], &scratch);
    if (has_async_work(p) && h->count > 0)
        add_contention(&r, h->blocks, &scratch);
    r.warp_count = w->launch->warps_per_block;
    r.warps = arena_allocate(&scratch, r.warp_count, sizeof *r.warps);
    for (unsigned i = 0; i < r.warp_count; i++)
        r.warps[i].ready = arena_allocate(&scratch, p->register_count, sizeof(moment));
    for (size_t i = 0; i < h->count; i++) {
        r.weight = h->blocks[i].scale / (double)h->count;
        replay_block(&r, &h->blocks[i], i);
        cycles.average += r.weight * r.last_barrier;
        cycles.longest = fmax(cycles.longest, h->blocks[i].scale * r.last_barrier);
    }
    arena_free(&scratch);
    return cycles;
}
