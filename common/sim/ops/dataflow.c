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

/** The mask of the known bits that have no unknown one below them. */
static uint8_t known_run(uint8_t known)
{
    return known & ~(known + 1);
}

static low_bits_fact sum_of(low_bits_fact a, low_bits_fact b, int sign)
{
    const uint8_t known = known_run(a.known & b.known);

    return (low_bits_fact){known, (a.value + sign * b.value) & known};
}

static low_bits_fact product_of(low_bits_fact a, low_bits_fact b)
{
    const unsigned zeros =
        __builtin_ctz(~(a.known & ~a.value)) + __builtin_ctz(~(b.known & ~b.value));
    const uint8_t known = known_run(a.known & b.known) | (uint8_t)low_bits(zeros);

    return (low_bits_fact){known, (a.value * b.value) & known};
}

static low_bits_fact either_of(low_bits_fact a, low_bits_fact b)
{
    const uint8_t known = a.known & b.known & ~(a.value ^ b.value);

    return (low_bits_fact){known, a.value & known};
}

static low_bits_fact result_of(const instruction *in, const low_bits_fact *facts)
{
    const low_bits_fact a = facts[in->a], b = facts[in->b], c = facts[in->c], unknown = {0, 0};
    const uint8_t both = a.known & b.known;

    if (!is_integer(in->type) || in->vector_length > 0 || is_float(in->source_type) ||
        in->flags != 0)
        return unknown;
    if (opcode_is(in, "mov.") || opcode_is(in, "cvt"))
        return sum_of(a, (low_bits_fact){UINT8_MAX, (uint8_t)in->offset}, 1);
    if (opcode_is(in, "add.") || opcode_is(in, "sub."))
        return sum_of(a, b, opcode_is(in, "add.") ? 1 : -1);
    if (opcode_is(in, "neg."))
        return sum_of(facts[ZERO_REGISTER], a, -1);
    if (opcode_is(in, "mul.lo") || opcode_is(in, "mul.wide") || opcode_is(in, "mad.lo") ||
        opcode_is(in, "mad.wide"))
        return sum_of(product_of(a, b), c, 1);
    if (opcode_is(in, "shl.") && b.known == UINT8_MAX)
        return b.value >= 8
                   ? facts[ZERO_REGISTER]
                   : (low_bits_fact){a.known << b.value | low_bits(b.value), a.value << b.value};
    if (opcode_is(in, "and."))
        return (low_bits_fact){both | (a.known & ~a.value) | (b.known & ~b.value),
                               a.value & b.value};
    if (opcode_is(in, "or."))
        return (low_bits_fact){both | a.value | b.value, a.value | b.value};
    if (opcode_is(in, "xor."))
        return (low_bits_fact){both, (a.value ^ b.value) & both};
    return opcode_is(in, "selp.") ? either_of(a, b) : unknown;
}

low_bits_fact *dataflow_low_bits(const program *p, size_t first_pc, size_t end_pc)
{
    low_bits_fact *facts = allocate(p->register_count, sizeof *facts);
    bool *is_assigned = allocate(p->register_count, sizeof *is_assigned), changed = true;

    facts[ZERO_REGISTER].known = UINT8_MAX;
    for (size_t i = 0; i < p->preset_count; i++)
        if (p->presets[i].special == NOT_SPECIAL)
            facts[p->presets[i].reg] = (low_bits_fact){UINT8_MAX, (uint8_t)p->presets[i].value};

    // A register that is assigned in several places keeps only what all of them agree on.
    for (int sweep = 0; changed && sweep < MAX_SWEEPS; sweep++) {
        changed = false;
        for (const instruction *in = p->code; in < p->code + p->code_length; in++) {
            if (in >= p->code + first_pc && in < p->code + end_pc && is_increment(in))
                continue;
            FOR_OPERANDS (o, in) {
                if (!o->is_written)
                    continue;

                const low_bits_fact before = facts[o->reg], result = result_of(in, facts);
                facts[o->reg] = is_assigned[o->reg] ? either_of(before, result) : result;
                changed |= facts[o->reg].known != before.known;
                is_assigned[o->reg] = true;
            }
        }
    }
    free(is_assigned);
    return facts;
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
            FOR_OPERANDS (o, in)
                if (!o->is_written && (matters || o->kind == OPERAND_ADDRESS) && !decides[o->reg])
                    has_changed = decides[o->reg] = true;
        }
    }
    return decides;
}
