#include "sim/machine/warpgroup.h"

#include "sim/machine/report.h"

/** A card hands out registers in steps of this many. */
enum { REGISTER_STEP = 8, MOST_REGISTERS = 256 };

/**
 * What each thread starts with, or 0 if `setmaxnreg` has no effect. ptxas drops the instruction
 * unless launch bounds fix the count, and then it gives the threads all that the bounds allow.
 */
static int registers_at_start(const launch *l)
{
    const int given = (l->config.registers + REGISTER_STEP - 1) / REGISTER_STEP * REGISTER_STEP;
    const int threads = (int)l->config.program->routines[0].function->max_threads;

    for (int blocks = 1; threads > 0 && given > 0; blocks++) {
        const int share = REGISTERS_PER_SM / threads / blocks / REGISTER_STEP * REGISTER_STEP;
        const int allowed = share < MOST_REGISTERS ? share : MOST_REGISTERS;

        if (allowed <= given)
            return allowed == given ? given : 0;
    }
    return 0;
}

static int registers_of(const warp *w)
{
    return w->register_limit > 0 ? w->register_limit : registers_at_start(w->block->launch);
}

/** How many more registers a thread of each of the block's warps has, added up, than at first. */
static int registers_borrowed(const block *b)
{
    int borrowed = 0;

    for (const warp *w = b->warps; w < b->warps + b->launch->warps_per_block; w++)
        borrowed += registers_of(w) - registers_at_start(b->launch);
    return borrowed;
}

static bool lacks_registers(const warp *first, const instruction *in)
{
    return (in->flags & TAKES_REGISTERS) && registers_at_start(first->block->launch) > 0 &&
           registers_borrowed(first->block) + WARPGROUP_WARPS * (in->mode - registers_of(first)) >
               0;
}

void warpgroup_set_registers(warp *w, const instruction *in, lanes active)
{
    const bool takes = in->flags & TAKES_REGISTERS;

    if (registers_at_start(w->block->launch) == 0)
        return;
    if (takes ? in->mode < registers_of(w) : in->mode > registers_of(w))
        fault(w, in, first_lane(active), SIM_LAUNCH_FAILURE,
              "this setmaxnreg.%s sets %d registers, but the thread has %d.\nUse .dec to give "
              "registers back, and .inc to take more.",
              takes ? "inc" : "dec", in->mode, registers_of(w));
    for (int i = 0; i < WARPGROUP_WARPS; i++)
        w[i].register_limit = in->mode;
}

static bool is_same_operation(const instruction *a, const instruction *b)
{
    return span_equal(a->source->opcode, b->source->opcode) && a->mode == b->mode;
}

/** The first thread of the warpgroup that does not wait at an instruction like `in`, or -1. */
static int first_absent(const warp *first, const instruction *in)
{
    const unsigned warp_count = first->block->launch->warps_per_block;

    for (int i = 0; i < WARPGROUP_WARPS; i++) {
        const warp *w = first + i;
        const lanes present = first->index + i < warp_count && w->at_warpgroup != 0
                                  ? w->at_warpgroup & lanes_at(w, w->pc[0])
                                  : 0;

        if (present != ALL_LANES)
            return i * WARP_SIZE + first_lane(~present);
        if (in != warpgroup_instruction(w) && !is_same_operation(in, warpgroup_instruction(w)))
            return i * WARP_SIZE;
    }
    return -1;
}

bool warpgroups_release(block *b)
{
    bool has_released = false;

    for (unsigned index = 0; index < b->launch->warps_per_block; index += WARPGROUP_WARPS) {
        warp *first = &b->warps[index];
        const instruction *in = warpgroup_instruction(first);

        if (first->at_warpgroup == 0 || first_absent(first, in) >= 0 || lacks_registers(first, in))
            continue;
        in->execute(first, in, ALL_LANES);
        for (warp *w = first; w < first + WARPGROUP_WARPS; w++) {
            move_lanes(w, ALL_LANES, w->pc[0] + 1);
            w->at_warpgroup = 0;
        }
        has_released = true;
    }
    return has_released;
}

static _Noreturn void report_lack_of_registers(const warp *first, const instruction *in)
{
    const launch *l = first->block->launch;
    const int threads = (int)l->warps_per_block * WARP_SIZE, start = registers_at_start(l);

    fault(
        first, in, 0, SIM_LAUNCH_TIMEOUT,
        "deadlock: this setmaxnreg waits for %d registers for each thread, and the block has only "
        "enough for %d.\nIts %d threads have started with %d each, so the counts of its "
        "warpgroups may add up to %d. Ask for fewer, or let another warpgroup give more back "
        "with setmaxnreg.dec.",
        in->mode, registers_of(first) - registers_borrowed(first->block) / WARPGROUP_WARPS, threads,
        start, threads / WARPGROUP_THREADS * start);
}

static void explain_wait(const warp *w)
{
    const launch *l = w->block->launch;
    const warp *first = w - w->index % WARPGROUP_WARPS;
    const int lane = first_lane(w->at_warpgroup);
    const instruction *in = instruction_at(w, lane);
    const int absent = first_absent(first, in);

    if (absent < 0)
        report_lack_of_registers(first, in);

    const unsigned thread = first->index * WARP_SIZE + absent, its_lane = absent % WARP_SIZE;
    const warp *other = first + absent / WARP_SIZE;
    const bool exists = thread < volume(l->config.block_size);
    if (exists && other->yielded != 0) // That warp's own wait is the cause.
        return;
    fault(w, in, lane, SIM_LAUNCH_FAILURE,
          "not all threads of the warpgroup reach this instruction: thread %u %s.\nIt is the work "
          "of the 128 threads from %u to %u together. A warpgroup starts at a multiple of 128, so "
          "choose roles by threadIdx.x / 128, and put a lone producer warp after the warpgroups.",
          thread,
          !exists ? "does not exist"
          : !(other->live >> its_lane & 1)
              ? "has ended"
              : format("waits at %s",
                       mention(l->device, instruction_at(other, its_lane)->source->where)),
          first->index * WARP_SIZE, first->index * WARP_SIZE + WARPGROUP_THREADS - 1);
}

void warpgroup_explain_deadlock(const cluster *c)
{
    for (const warp *w = c->warps; w < c->warps + c->blocks->launch->warps_per_cluster; w++)
        if (w->at_warpgroup != 0)
            explain_wait(w);
}
