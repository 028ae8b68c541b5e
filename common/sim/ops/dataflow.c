#include "sim/ops/dataflow.h"

#include "host/memory.h"

#include <stdlib.h>
#include <string.h>

/** Stops a long chain that runs against the order of the code from taking quadratic time. */
enum { MAX_SWEEPS = 32 };

bool opcode_is(const instruction *in, const char *prefix)
{
    return starts_with(or_empty(in->source->opcode.start), prefix);
}

const char *opcode_modifier(const instruction *in, const char *start)
{
    return memmem(in->source->opcode.start, in->source->opcode.length, start, strlen(start));
}

bool is_move_of_literal(const instruction *in)
{
    return opcode_is(in, "mov.") && in->source->operand_count == 2 &&
           in->source->operands[1].kind == OPERAND_LITERAL;
}

bool is_increment(const instruction *in)
{
    return opcode_is(in, "add.") && is_integer(in->type) && in->d == in->a &&
           in->source->operands[2].kind == OPERAND_LITERAL;
}

bool *dataflow_branch_targets(const program *p)
{
    bool *is_target = allocate(p->code_length + 1, sizeof *is_target);

    for (size_t pc = 0; pc < p->code_length; pc++)
        if (p->code[pc].flow == FLOW_BRANCH)
            is_target[p->code[pc].target] = true;
    return is_target;
}

bool instruction_writes(const instruction *in, uint32_t number)
{
    FOR_OPERANDS (o, in)
        if (o->is_written && o->reg == number)
            return true;
    return false;
}

/** Passes the mark from an instruction's results back to its sources. True if one was new. */
static bool spread_steering(instruction *in, bool *steers)
{
    const bool is_swap = opcode_is(in, "atom.") && in->c != ZERO_REGISTER;
    bool changed = false;

    FOR_OPERANDS (o, in)
        in->steers |= o->is_written && o->reg != SINK_REGISTER && steers[o->reg];
    FOR_OPERANDS (o, in) {
        const bool is_source = !o->is_written && o->kind == OPERAND_REGISTER;

        if (is_source && (in->steers || is_swap) && !steers[o->reg])
            changed = steers[o->reg] = true;
    }
    return changed;
}

void dataflow_mark_uses(program *p)
{
    bool *is_used = allocate(p->register_count, sizeof *is_used),
         *steers = allocate(p->register_count, sizeof *steers);
    instruction *const end_of_code = p->code + p->code_length;
    bool changed = true;

    for (const instruction *in = p->code; in < end_of_code; in++) {
        is_used[in->predicate] = true;
        steers[in->predicate] = true;
        FOR_OPERANDS (o, in)
            is_used[o->reg] |= !o->is_written;
    }
    for (instruction *in = p->code; in < end_of_code; in++) {
        unsigned results = 0;

        FOR_OPERANDS (o, in)
            if (o->is_written && results < 8)
                in->unused_results |= !is_used[o->reg] << results++;
        if (results == 0)
            in->unused_results = 1;
    }
    for (int sweep = 0; changed && sweep < MAX_SWEEPS; sweep++) {
        changed = false;
        for (size_t pc = p->code_length; pc-- > 0;)
            changed |= spread_steering(&p->code[pc], steers);
    }
    free(is_used);
    free(steers);
}

bool *dataflow_lane_dependence(const program *p)
{
    bool *differs = allocate(p->register_count, sizeof *differs), changed = true;

    for (const preset_register *r = p->presets; r < p->presets + p->preset_count; r++)
        differs[r->reg] = r->special != NOT_SPECIAL && (r->special / AXES == SPECIAL_THREAD_INDEX ||
                                                        r->special / AXES == SPECIAL_LANE);
    while (changed) {
        changed = false;
        for (const instruction *in = p->code; in < p->code + p->code_length; in++) {
            bool has_differing_source = (in->flags & IS_ATOMIC) != 0;

            FOR_OPERANDS (o, in)
                has_differing_source |= !o->is_written && differs[o->reg];
            FOR_OPERANDS (o, in)
                if (o->is_written && has_differing_source && o->reg != SINK_REGISTER &&
                    !differs[o->reg])
                    changed = differs[o->reg] = true;
        }
    }
    return differs;
}

bool is_loop_invariant(const program *p, const instruction *in, uint32_t reg)
{
    for (const instruction *jump = in; jump < p->code + p->code_length; jump++) {
        if (jump->flow != FLOW_BRANCH || p->code + jump->target > in)
            continue;
        for (const instruction *inside = p->code + jump->target; inside < jump; inside++)
            if (instruction_writes(inside, reg))
                return false;
        return true;
    }
    return false;
}

bool has_deciding_result(const instruction *in, const bool *decides)
{
    FOR_OPERANDS (o, in)
        if (o->is_written && o->reg != SINK_REGISTER && decides[o->reg])
            return true;
    return false;
}

/**
 * Works from the predicates and addresses backwards. Values also pass through shared memory, local
 * memory and calls' parameters: once a load from such a space decides, all that is stored there
 * does.
 */
bool *dataflow_deciding_registers(const program *p)
{
    bool *decides = allocate(p->register_count, sizeof *decides);
    bool shared_decides = false, local_decides = false, has_changed = true;

    while (has_changed) {
        has_changed = false;
        for (const instruction *in = p->code + p->code_length; in-- > p->code;) {
            const bool is_on_chip = in->space == SHARED || in->space == LOCAL ||
                                    (in->space == PARAMETER && p->routine_count > 1);
            bool *space_decides = in->space == SHARED ? &shared_decides : &local_decides;
            const bool matters = has_deciding_result(in, decides) || (is_on_chip && *space_decides);

            has_changed |= is_on_chip && matters && !*space_decides;
            *space_decides |= is_on_chip && matters;
            has_changed |= !decides[in->predicate];
            decides[in->predicate] = true;
            FOR_OPERANDS (o, in) // A bulk copy's coordinates and size are addresses too.
                if (!o->is_written && !decides[o->reg] &&
                    (matters || o->kind == OPERAND_ADDRESS || (in->is_async && !in->is_matrix)))
                    has_changed = decides[o->reg] = true;
        }
    }
    return decides;
}
