#include "sim/observers/races/cures.h"

#include "host/memory.h"
#include "sim/machine/report.h"
#include "sim/ops/dependence.h"

#include <stdlib.h>

static const program *program_of(const clash *c)
{
    return c->launch->config.program;
}

static const char *line_text(const clash *c, const instruction *in)
{
    return mention(c->launch->device, in->source->where);
}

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
    const program *p = program_of(c);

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

    for (const instruction *in = store; in-- > program_of(c)->code;) {
        if (is_plain_load(in) && is_same_place(in, store) &&
            (is_straight || line_of(in) == line_of(store)))
            return true;
        is_straight &= in->flow == FLOW_NEXT;
    }
    return false;
}

static const char *cure_for_wait(const clash *c, const instruction *wait)
{
    const char *start = format("The loop at %s waits for a flag", line_text(c, wait));

    if (!(c->other->flags & IS_ORDERED))
        return format("%s, and the compiler may make a plain load only once. Read the flag through "
                      "a volatile pointer, or with an atomic.%s",
                      start, c->writer->flags & IS_ORDERED ? "" : " Write it in the same way.");
    return format("%s, and the compiler may hold a plain store back. Write the flag through a "
                  "volatile pointer, or with an atomic.",
                  start);
}

/** Whether the thread tests the value and then replaces it, as in `if (*p == 0) *p = x`. */
static bool is_test_then_set(const clash *c)
{
    const program *p = program_of(c);
    const instruction *load = c->both_write ? load_improved_by(p, c->writer) : c->other;

    if (load == NULL || !is_plain_load(load) || !c->writer->is_plain_access || c->writer < load ||
        !can_follow(p, c->writer, load) || !is_same_place(load, c->writer) ||
        is_stored_unchanged(p, load))
        return false;

    const influence reached = influence_of(p, load);
    const bool is_set = !reached.registers[c->writer->vector[0]] &&
                        (reached.instructions[c->writer - p->code] || wait_of(p, load) != NULL);
    free(reached.registers);
    free(reached.instructions);
    return is_set;
}

static const char *cure_for_test_then_set(const clash *c)
{
    return format("Each thread tests the value and then writes it, so two can pass the test before "
                  "either has written%s. %s",
                  c->writer->flags & IS_VOLATILE ? ", and volatile does not prevent that" : "",
                  load_improved_by(program_of(c), c->writer) != NULL
                      ? "Do both in one step, with atomicMax or atomicMin, or for a float with a "
                        "loop around atomicCAS."
                      : "Do both in one step, with atomicCAS, and go on only if it returns the "
                        "value that you tested for.");
}

static unsigned along(sim_dim3 index, int axis)
{
    return axis == 0 ? index.x : axis == 1 ? index.y : index.z;
}

/** A coordinate in which the threads differ and on which the address does not depend, or NULL. */
static const char *ignored_coordinate(const clash *c)
{
    const launch_config *config = &c->launch->config;
    uint8_t *depends = dependence_on_threads(program_of(c));
    const uint8_t used = depends[c->writer->a];
    sim_dim3 blocks[2], threads[2];

    free(depends);
    for (int side = 0; side < 2; side++) {
        blocks[side] = block_index(config, c->threads[side] >> THREAD_BITS);
        threads[side] = coordinates(c->threads[side] % (1 << THREAD_BITS), config->block_size);
    }
    for (int axis = 0; axis < AXES && !(used & ON_OTHER_THINGS); axis++) {
        if (along(blocks[0], axis) != along(blocks[1], axis) && !(used & ON_BLOCK_X << axis))
            return format("blockIdx.%c", 'x' + axis);
        if (along(threads[0], axis) != along(threads[1], axis) && !(used & ON_THREAD_X << axis))
            return format("threadIdx.%c", 'x' + axis);
    }
    return NULL;
}

static const char *cure_for_lost_update(const clash *c)
{
    const char *ignored = ignored_coordinate(c);
    const bool may_be_rounds =
        ignored == NULL && c->apart == BLOCK_SCOPE && loop_around(program_of(c), c->writer) != NULL;

    return format("Each reads the value, changes it and writes it back, so one change can be lost. "
                  "To let several threads add to one element, use atomicAdd.%s",
                  ignored != NULL ? format(" To give each its own, let the index depend on %s, in "
                                           "which the two differ.",
                                           ignored)
                  : may_be_rounds ? " If they reach it in different rounds of the loop, end each "
                                    "round with a barrier instead."
                                  : "");
}

static const char *cure_for_common_element(const clash *c)
{
    const char *ignored = ignored_coordinate(c);

    if (ignored != NULL)
        return format("The two threads differ in %s, and the index does not depend on that. Put it "
                      "into the index, or let only one of them write.",
                      ignored);
    return "The index comes out the same in both threads, and their values differ. Give each "
           "thread "
           "an element of its own.";
}

/** NULL unless the thread has read a flag that was set after the other's access. */
static const char *cure_for_flag(const clash *c)
{
    if (c->mbarrier_wait != NULL && c->apart == BLOCK_SCOPE && !is_in_one_warp(c))
        return format(
            "The wait on the mbarrier at %s does not order the two. It orders only what a "
            "thread has done before its arrival in that phase. Let one thread arrive after "
            "its access, with that arrival in the barrier's count, and let the other wait "
            "before its own access.",
            line_text(c, c->mbarrier_wait));
    switch (c->found) {
    case NOT_ACQUIRED:
        return "A flag has told this thread of the write, but its cache may still hold the old "
               "value. The reader needs a fence too: call __threadfence() between the wait and the "
               "read.";
    case NOT_FENCED:
        return "This thread has looked at a flag, but no fence has followed the other's access. "
               "The "
               "other thread must call __threadfence() between its access and the flag. If one "
               "thread sets the flag for its whole block, a __syncthreads() must come before its "
               "fence.";
    case FENCED_TOO_NARROWLY:
        return "This thread has looked at a flag, but the fence after the other's access does not "
               "reach this block. The other thread must call __threadfence(), whose scope is the "
               "whole device.";
    case NOT_CARRIED:
        return "A fence has followed the other's access, but no flag that this thread has seen was "
               "set after that fence. The other thread must set a flag after its fence, and this "
               "one must wait until that very flag is set, by all whose work it needs. If one "
               "thread sets the flag for its whole block, put a __syncthreads() between the "
               "others' fences and that flag.";
    default: return NULL;
    }
}

static const char *cure_for_start_value(const clash *c)
{
    return c->apart == BLOCK_SCOPE
               ? "If the write sets a start value, put __syncthreads() between it and the atomics. "
                 "If other blocks take part too, set it before the launch, with cudaMemset."
               : "If the write sets a start value, other blocks may have come sooner. Take it out "
                 "of the kernel, and set the value before the launch, with cudaMemset.";
}

static const char *cure_between_blocks(const clash *c)
{
    const program *p = program_of(c);
    bool has_fence = false, has_wait = false;

    for (const instruction *in = p->code; in < p->code + p->code_length; in++) {
        has_fence |= opcode_is(in, "membar") || opcode_is(in, "fence");
        has_wait |= (in->flags & IS_ORDERED) && in->steers && in->space != SHARED &&
                    (in->is_plain_access || (in->flags & IS_ATOMIC));
    }
    if (c->apart == CLUSTER_SCOPE)
        return "They are in different blocks of one cluster: put a cluster.sync() between the two.";
    if (has_wait)
        return "They are in different blocks, and neither has seen a flag that the other set after "
               "its access. The one that should come second must wait for such a flag, in a way "
               "that cannot end too soon.";
    if (has_fence)
        return "They are in different blocks, and a fence alone makes no block wait. The compiled "
               "kernel waits for no flag: a loop for that must read the flag through a volatile "
               "pointer or with an atomic, or the compiler may drop the loop. Or use two launches.";
    return "They are in different blocks, which __syncthreads() does not order. If the reader "
           "needs "
           "the old value, write to a separate array. If it needs the new one, use two launches.";
}

static bool is_one_line(const clash *c)
{
    return is_same_line(c->writer->source->where, c->other->source->where);
}

const char *cure_other_than_barrier(const clash *c)
{
    const instruction *wait = c->both_write ? NULL : wait_of(program_of(c), c->other);

    if (c->found == OUT_OF_SCOPE)
        return "An atomic whose scope is a block is not atomic for other blocks. Use the one "
               "without _block in its name, or the device's scope.";
    if (c->writer->is_async && c->both_write && c->other->is_async)
        return "Two copies store to the same place. Check their coordinates, which count elements "
               "and not boxes. If both are meant to add to it, use cp.reduce.async.bulk.";
    if (c->writer->is_async)
        return "A bulk copy has written its destination only after a cp.async.bulk.wait_group "
               "without .read. Let its thread commit it and wait in that way. A barrier must "
               "follow that wait, or for another block a fence and a flag. An access that is to "
               "come first needs the same before the copy.";
    if (opcode_is(c->writer, "cp") && c->mbarrier_wait == NULL && c->found == UNORDERED &&
        has_barrier_before_read(c))
        return "An asynchronous copy writes as late as the wait of the thread that has started it, "
               "and each thread's wait covers only its own copies. So a barrier before that wait "
               "orders nothing. Commit the copy, wait for it, and then call __syncthreads(). If a "
               "loop fills the buffer again, it needs a barrier after the read too.";
    if (is_test_then_set(c))
        return cure_for_test_then_set(c);
    if (wait != NULL && c->other->steers && !(c->writer->flags & c->other->flags & IS_ORDERED))
        return cure_for_wait(c, wait);

    const char *for_flag = cure_for_flag(c);
    if (for_flag != NULL)
        return for_flag;
    if (c->both_write && ((c->writer->flags ^ c->other->flags) & IS_ATOMIC))
        return cure_for_start_value(c);
    if (is_same_place(c->writer, c->other) && is_update(c))
        return cure_for_lost_update(c);
    if (c->both_write && is_one_line(c))
        return cure_for_common_element(c);
    if (c->both_write && c->apart == DEVICE_SCOPE)
        return "They are in different blocks, which __syncthreads() does not order. Let only one "
               "of them write this element, or make the second write in a later launch.";
    return c->apart == BLOCK_SCOPE ? NULL : cure_between_blocks(c);
}

/** Whether the instruction is in a loop whose rounds no barrier keeps apart. */
static bool is_in_loop_without_barrier(const program *p, const instruction *in)
{
    const instruction *jump = loop_around(p, in);

    for (const instruction *inside = jump != NULL ? p->code + jump->target : NULL; inside != jump;
         inside++)
        if (inside->flow == FLOW_BARRIER)
            return false;
    return jump != NULL;
}

const instruction *divergent_branch_around(const clash *c)
{
    const program *p = program_of(c);
    bool *differs = dataflow_lane_dependence(p), *decided = allocate(p->code_length, sizeof(bool));
    const instruction *found = NULL;

    for (const instruction *in = p->code; in < c->writer && in < c->other && found == NULL; in++) {
        if (in->flow != FLOW_BRANCH || !differs[in->predicate] || is_in_loop_without_barrier(p, in))
            continue;
        memset(decided, 0, p->code_length);
        mark_decided_by(p, in, decided);
        if (decided[c->writer - p->code] && decided[c->other - p->code])
            found = in;
    }
    free(differs);
    free(decided);
    return found;
}

static const char *place_of_barrier(const clash *c)
{
    if (is_one_line(c))
        return "Check the index. If it is right, and the line is in a loop, end each round with "
               "__syncthreads(). If they meet within one round, split the line: read into a "
               "variable, call __syncthreads(), and then write.";
    if (!c->both_write && has_barrier_before_read(c))
        return "The barrier before the read does not stop the next round of a loop from writing "
               "too soon. Put another __syncthreads() after the read.";
    return is_in_one_warp(c)
               ? "Put __syncthreads() between the two, or check the index if they should not meet "
                 "at all. Even the lanes of one warp need not run in step."
               : "Put __syncthreads() between the two, or check the index if they should not meet "
                 "at all.";
}

const char *cure_by_barrier(const clash *c)
{
    const instruction *branch = divergent_branch_around(c);

    if (branch == NULL)
        return place_of_barrier(c);
    return format(
        "%s Both are under the condition at %s, and all threads must reach a barrier: end "
        "the branch before the barrier, and test the condition again after it.",
        place_of_barrier(c), line_text(c, branch));
}

const char *cure_within_warp(const clash *c)
{
    const instruction *branch = divergent_branch_around(c);

    return format(
        "Only lanes of one warp meet here, but even those need not run in step%s. Call "
        "__syncwarp() between each write and another lane's access, before it and after "
        "it. Split a line that does both: read into a variable, call __syncwarp(), write, "
        "and call it again. Or pass the values with shuffles, such as __shfl_down_sync.%s",
        c->writer->flags & IS_VOLATILE ? ", with or without volatile" : "",
        branch != NULL ? format(" Under the condition at %s, give it the mask of the lanes "
                                "that get there.",
                                line_text(c, branch))
                       : "");
}
