/**
 * @file
 * Moves between registers and between the address spaces, and moves of the stack's top.
 */
#include "sim/machine/addresses.h"
#include "sim/machine/report.h"
#include "sim/machine/stack.h"
#include "sim/ops/decoder.h"
#include "sim/ops/lanewise.h"

static state_space space_of(uint64_t generic_address)
{
    const uint64_t window = window_of(generic_address);

    return window == SHARED_WINDOW ? SHARED : window == LOCAL_WINDOW ? LOCAL : GLOBAL;
}

LANEWISE(move, a + in->offset) // The offset is that of a variable whose address is taken.
LANEWISE(shared_to_generic, SHARED_WINDOW + (uint32_t)(a + in->offset))
LANEWISE(generic_to_shared, (uint32_t)a)
LANEWISE(is_in_space, space_of(a) == in->space)

LANEWISE(in_other_block,
         (a & ~(uint64_t)UINT32_MAX) | shared_address_in_block((uint32_t)a, (uint32_t)b))

/** The clock leaps at each look, so that a loop that waits for some milliseconds soon ends. */
static void read_clock(warp *w, const instruction *in, lanes active)
{
    enum { LEAP = 1024 };
    launch *l = w->block->launch;

    if (!in->mode)
        report_note(
            l->device, (location){0},
            "a kernel reads the clock. Here that counts steps, and is meaningless as a time.");
    l->clock_reads++;
    FOR_LANES (lane, active)
        w->registers[in->d][lane] = in->mode ? 0 : l->steps + LEAP * l->clock_reads;
}

static void pack(warp *w, const instruction *in, lanes active)
{
    const unsigned bits = in->type.bits / in->vector_length;

    FOR_LANES (lane, active) {
        uint64_t whole = 0;

        for (unsigned i = 0; i < in->vector_length; i++)
            whole |= (w->registers[in->vector[i]][lane] & low_bits(bits)) << i * bits;
        w->registers[in->d][lane] = whole;
    }
}

static void unpack(warp *w, const instruction *in, lanes active)
{
    const unsigned bits = in->type.bits / in->vector_length;

    FOR_LANES (lane, active) {
        const uint64_t whole = w->registers[in->a][lane];

        for (unsigned i = 0; i < in->vector_length; i++)
            w->registers[in->vector[i]][lane] = whole >> i * bits;
    }
}

static bool next_is(const decoder *d, operand_kind kind)
{
    return peek_operand(d) != NULL && peek_operand(d)->kind == kind;
}

static void take_source_or_variable(decoder *d)
{
    if (!next_is(d, OPERAND_REGISTER)) {
        d->in->a = take_source(d, d->in->type);
        return;
    }

    const operand *o = take_operand(d);
    require(d, !o->is_negated);
    d->in->a = o->reg;
    d->in->offset = o->offset;
}

static void take_pieces(decoder *d, bool is_destination)
{
    const uint32_t count = take_vector(d, U32, is_destination);

    require(d, count == 2 || count == 4);
    d->in->execute = is_destination ? unpack : pack;
}

static void decode_move(decoder *d)
{
    d->in->type = take_type(d);
    if (next_is(d, OPERAND_GROUP)) {
        take_pieces(d, true);
        d->in->a = take_source(d, d->in->type);
        return;
    }
    d->in->d = take_destination(d);
    if (next_is(d, OPERAND_GROUP))
        take_pieces(d, false);
    else
        take_source_or_variable(d);
}

static void decode_clock(decoder *d)
{
    take_type(d);
    d->in->d = take_destination(d);

    const span name = take_operand(d)->label;
    require(d,
            span_is(name, "%clock") || span_is(name, "%clock64") || span_is(name, "%globaltimer"));

    // cuda::barrier reads the time only to choose how long to sleep. If that stands still, a wait
    // that can never end repeats itself exactly, and is seen to be a deadlock.
    for (size_t pc = 0; span_is(name, "%globaltimer") && pc < d->program->code_length; pc++) {
        const span other = d->program->statements[pc].opcode;

        d->in->mode |= other.length > 0 && starts_with(other.start, "mbarrier.");
    }
}

static void decode_mapa(decoder *d)
{
    take(d, "shared::cluster");
    d->in->type = take_type(d);
    take_plain_operands(d, 2);
}

/** Only shared memory has addresses of its own. All others are generic already. */
static void decode_cvta(decoder *d)
{
    const bool from_generic = take(d, "to");

    if (take_space(d) == SHARED)
        d->in->execute = from_generic ? generic_to_shared : shared_to_generic;
    d->in->type = take_type(d);
    d->in->d = take_destination(d);
    take_source_or_variable(d);
}

static void decode_isspacep(decoder *d)
{
    d->in->space = take_space(d);
    require(d, d->in->space == GLOBAL || d->in->space == SHARED || d->in->space == LOCAL);
    take_plain_operands(d, 1);
}

static void decode_alloca(decoder *d)
{
    d->in->type = take_type(d);
    take_plain_operands(d, 1);
    if (next_is(d, OPERAND_LITERAL))
        d->in->mode = (int)take_operand(d)->literal.bits;
    require(d, d->in->type.bits == 64 && d->in->mode > 0);
}

static void decode_stack_save(decoder *d)
{
    d->in->type = take_type(d);
    d->in->d = take_destination(d);
    d->in->a = STACK_TOP_REGISTER;
}

static void decode_stack_restore(decoder *d)
{
    d->in->a = take_source(d, take_type(d));
}

const opcode move_opcodes[] = {
    {"mov", decode_move, move},
    {"mov", decode_clock, read_clock},
    {"mapa", decode_mapa, in_other_block},
    {"cvta", decode_cvta, move},
    {"isspacep", decode_isspacep, is_in_space},
    {"alloca", decode_alloca, stack_allocate, 8},
    {"stacksave", decode_stack_save, move},
    {"stackrestore", decode_stack_restore, stack_restore},
    {0},
};
