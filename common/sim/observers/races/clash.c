#include "sim/observers/races/clash.h"

#include "sim/machine/report.h"
#include "sim/ops/dataflow.h"

typedef struct {
    const instruction *writer, *other; /**< If both write, an atomic is the `other`. */
    bool both_write;
    memory_scope apart;
    bool is_in_one_warp;
    const program *program;
    device *device;
} clash;

static uint32_t line_of(const instruction *in)
{
    return in->source->where.line;
}

static bool is_in_file_of(const instruction *a, const instruction *b)
{
    return a->source->where.file == b->source->where.file;
}

/**
 * Whether a barrier stands between the write's source line and the read's. The read then races not
 * with that write, but with the write of a loop's next iteration.
 */
static bool has_barrier_before_read(const clash *c)
{
    const program *p = c->program;

    for (const instruction *in = p->code; in < p->code + p->code_length; in++)
        if (in->flow == FLOW_BARRIER && is_in_file_of(in, c->writer) &&
            is_in_file_of(in, c->other) && line_of(c->writer) < line_of(in) &&
            line_of(in) < line_of(c->other))
            return true;
    return false;
}

/** Whether each thread that stores has just read the same place, as in `sum[i] += x`. */
static bool is_update(const clash *c)
{
    const instruction *store = c->writer;
    bool is_straight = store->predicate == ZERO_REGISTER;

    for (const instruction *in = store; in-- > c->program->code;) {
        if (in->is_plain_access && !(in->flags & IS_STORE) && in->a == store->a &&
            in->offset == store->offset && (is_straight || line_of(in) == line_of(store)))
            return true;
        is_straight &= in->flow == FLOW_NEXT;
    }
    return false;
}

/** Whether a loop starts at `first` that writes nothing, and loads from no place but `load`'s. */
static bool is_idle_loop(const program *p, const instruction *first, const instruction *load)
{
    for (const instruction *in = first; in < p->code + p->code_length; in++) {
        if (in->flow != FLOW_NEXT)
            return in->flow == FLOW_BRANCH && &p->code[in->target] == first;
        if ((in->flags & (IS_STORE | IS_ATOMIC)) ||
            (in->is_plain_access && (in->a != load->a || in->offset != load->offset)))
            return false;
    }
    return false;
}

/**
 * If a load is that of a wait, as in `while (*flag == 0) {}`, the branch that it decides. Else
 * NULL. The compiler moves a plain load out of such a loop, so the loop may follow the branch.
 */
static const instruction *wait_of(const program *p, const instruction *load)
{
    const instruction *branch = load;

    while (branch->flow == FLOW_NEXT)
        branch++;
    if (!load->steers || !load->is_plain_access || branch->flow != FLOW_BRANCH ||
        branch->predicate == ZERO_REGISTER)
        return NULL;
    return is_idle_loop(p, &p->code[branch->target], load) || is_idle_loop(p, branch + 1, load)
               ? branch
               : NULL;
}

static const char *cure_for_wait(const clash *c, const instruction *wait)
{
    const char *start =
        format("The loop at %s waits for a flag", mention(c->device, wait->source->where));

    if (!(c->other->flags & IS_ORDERED))
        return format("%s, and the compiler may make a plain load only once. Read the flag through "
                      "a volatile pointer, or with an atomic.%s",
                      start, c->writer->flags & IS_ORDERED ? "" : " Write it in the same way.");
    return format("%s, and the compiler may hold a plain store back. Write the flag through a "
                  "volatile pointer, or with an atomic.",
                  start);
}

/** Whether the kernel has a fence, as for a flag, but reads no flag in a way that can wait for it.
 */
static bool has_lost_its_wait(const program *p)
{
    bool has_fence = false, has_wait = false;

    for (const instruction *in = p->code; in < p->code + p->code_length; in++) {
        has_fence |= opcode_is(in, "membar") || opcode_is(in, "fence");
        has_wait |= (in->flags & IS_ORDERED) && in->steers &&
                    (in->is_plain_access || (in->flags & IS_ATOMIC));
    }
    return has_fence && !has_wait;
}

static const char *cure_for_start_value(const clash *c)
{
    return c->apart == BLOCK_SCOPE
               ? "If the write sets a start value, put __syncthreads() between it and the atomics. "
                 "If other blocks take part too, set it before the launch, with cudaMemset."
               : "If the write sets a start value, other blocks may have come sooner. Take it out "
                 "of the kernel, and set the value before the launch, with cudaMemset.";
}

static const char *cure_within_block(const clash *c, bool is_one_line)
{
    c->device->reports.tally.barriers_advised++;
    if (is_one_line)
        return "Check the index. If it is right, and the line is in a loop, end each round with "
               "__syncthreads(). If they meet within one round, split the line: read into a "
               "variable, call __syncthreads(), and then write.";
    if (!c->both_write && has_barrier_before_read(c))
        return "The barrier before the read does not stop the next round of a loop from writing "
               "too soon. Put another __syncthreads() after the read.";
    return c->is_in_one_warp
               ? "Put __syncthreads() between the two, or check the index if they should not meet "
                 "at all. Even the lanes of one warp need not run in step."
               : "Put __syncthreads() between the two, or check the index if they should not meet "
                 "at all.";
}

static const char *cure(const clash *c, order found, bool is_same_place)
{
    const bool is_one_line = sim_is_same_line(c->writer->source->where, c->other->source->where);

    if (found == OUT_OF_SCOPE)
        return "An atomic whose scope is a block is not atomic for other blocks. Use the one "
               "without _block in its name, or the device's scope.";
    if (!c->both_write && !(c->writer->flags & c->other->flags & IS_ORDERED) &&
        wait_of(c->program, c->other) != NULL)
        return cure_for_wait(c, wait_of(c->program, c->other));
    if (found == NOT_ACQUIRED)
        return "A flag has told this thread of the write, but its cache may still hold the old "
               "value. The reader needs a fence too: call __threadfence() between the wait and the "
               "read.";
    if (found == NOT_CARRIED)
        return "This thread has looked at a flag, but that says nothing of the other's access. The "
               "other thread must call __threadfence() between its access and the flag, and this "
               "one must wait until that very flag is set, by all whose work it needs. If one "
               "thread sets the flag for its whole block, a __syncthreads() must come before its "
               "fence.";
    if (c->both_write && ((c->writer->flags ^ c->other->flags) & IS_ATOMIC))
        return cure_for_start_value(c);
    if (is_same_place && is_update(c))
        return "Each reads the value, changes it and writes it back, so one change can be lost. If "
               "each thread should have an element of its own, check the index. If they should all "
               "add to this one, use atomicAdd. If they take turns, as the rounds of a loop do, "
               "put "
               "a barrier between the turns.";
    if (is_one_line && c->both_write)
        return "Two threads that write one element from one line usually have a wrong index. Check "
               "that it tells all threads apart, in every dimension of the block and of the grid.";
    if (c->apart == BLOCK_SCOPE)
        return cure_within_block(c, is_one_line);
    if (c->apart == CLUSTER_SCOPE)
        return "They are in different blocks of one cluster: put a cluster.sync() between the two.";
    if (has_lost_its_wait(c->program))
        return "They are in different blocks, and the compiled kernel waits for no flag. If yours "
               "has a loop for that, it must read the flag through a volatile pointer or with an "
               "atomic, or the compiler may drop the loop. Otherwise check the index.";
    return "They are in different blocks, which __syncthreads() does not order. Check the index. "
           "If it is right, write to a separate array, or use two launches. If a flag should "
           "order them, check that the wait for it cannot end too soon.";
}

static const char *verb(const instruction *in, bool is_past)
{
    if (in->flags & IS_ATOMIC)
        return is_past ? "updated" : "updates";
    return is_past ? "wrote" : "writes";
}

void report_clash(const warp_access *a, const extent *e, unsigned lane,
                  const access_record *earlier, bool was_write, order found)
{
    const warp *w = a->warp;
    const instruction *other = &w->code[earlier->pc & ~IN_FLIGHT];

    if (!hazard_is_new(device_of(w), a->in->source->where, other->source->where))
        return;

    const launch_config *config = &w->block->launch->config;
    const culprit rival = {w->block->launch, other, earlier->thread >> THREAD_BITS,
                           earlier->thread % (1 << THREAD_BITS)};
    culprit who = culprit_of(w, a->in, lane);
    const char *place = extent_place(e, a->addresses[lane]);
    const bool writes = a->kind != READS;
    const char *does = writes ? verb(a->in, false) : "reads";

    who.address = a->addresses[lane];
    who.rival = &rival;
    if (earlier->pc & IN_FLIGHT) {
        hazard(
            who,
            "use before the wait: this %s %s, which the asynchronous copy at %s has yet to fill.\n"
            "Commit the copy and wait for it first. If another thread made it, a barrier must "
            "follow the wait.",
            does, place, mention(device_of(w), other->source->where));
        return;
    }

    const bool is_writer = writes && !(was_write && (a->in->flags & IS_ATOMIC));
    const clash c = {is_writer ? a->in : other,
                     is_writer ? other : a->in,
                     writes && was_write,
                     scope_between(w, earlier->thread),
                     thread_id(w, lane) / WARP_SIZE == earlier->thread / WARP_SIZE,
                     config->program,
                     device_of(w)};
    const bool is_same_place = c.writer->a == c.other->a && c.writer->offset == c.other->offset;
    hazard(who, "race: this %s %s, which %s %s at %s." RACE_ADVICE_START "%s%s", does, place,
           thread_text(config, rival.block_number, rival.thread),
           was_write ? verb(other, true) : "read", mention(device_of(w), other->source->where),
           cure(&c, found, is_same_place), allocation_history(e->allocation));
}
