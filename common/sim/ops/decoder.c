#include "sim/ops/decoder.h"

#include "host/memory.h"
#include "sim/machine/rules.h"
#include "sim/ptx/float_format.h"

#include <fenv.h>
#include <string.h>

void require(decoder *d, bool condition)
{
    d->failed |= !condition;
}

static bool take_span(decoder *d, span wanted)
{
    for (int i = 0; i < d->modifier_count; i++) {
        if (!(d->modifiers_taken >> i & 1) && span_equal(d->modifiers[i], wanted)) {
            d->modifiers_taken |= 1U << i;
            return true;
        }
    }
    return false;
}

bool take(decoder *d, const char *modifier)
{
    return take_span(d, (span){modifier, (int)strlen(modifier)});
}

int take_one_of(decoder *d, const char *choices)
{
    for (int position = 0; *choices != '\0'; position++) {
        const span choice = {choices, (int)strcspn(choices, " ")};

        if (take_span(d, choice))
            return position;
        choices += choice.length + (choices[choice.length] == ' ');
    }
    return ABSENT;
}

void take_cache_hints(decoder *d)
{
    take_one_of(d, "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "
                   "L1::no_allocate");
    take_one_of(d, "L2::evict_normal L2::evict_first L2::evict_last");
    take_one_of(d, "L2::64B L2::128B L2::256B");
}

void take_cache_policy(decoder *d)
{
    if (take(d, "L2::cache_hint"))
        take_source(d, (ptx_type){UNSIGNED, 64});
}

ptx_type take_type(decoder *d)
{
    for (int i = 0; i < d->modifier_count; i++) {
        const ptx_type type = type_named(d->modifiers[i]);

        if (!(d->modifiers_taken >> i & 1) && type.kind != NO_TYPE) {
            d->modifiers_taken |= 1U << i;
            return type;
        }
    }
    d->failed = true;
    return U32;
}

state_space take_space(decoder *d)
{
    if (take_one_of(d, "shared::cta shared::cluster") != ABSENT)
        return SHARED;
    if (take_one_of(d, "param::entry param::func") != ABSENT)
        return PARAMETER;
    return (state_space)(take_one_of(d, "global const shared local param") + GLOBAL);
}

void take_space_among(decoder *d, unsigned suitable)
{
    d->in->space = take_space(d);
    d->in->allowed_spaces = spaces_reached_through(d->in->space) & suitable;
    require(d, d->in->allowed_spaces != 0);
}

void take_rounding(decoder *d)
{
    static const int modes[] = {FE_TONEAREST, FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

    d->in->rounding = modes[1 + take_one_of(d, "rn rz rm rp")];
}

void take_ordering(decoder *d)
{
    static const unsigned flags[] = {0,
                                     IS_ORDERED | IS_VOLATILE,
                                     IS_ORDERED,
                                     IS_ORDERED | ACQUIRES,
                                     IS_ORDERED | RELEASES,
                                     IS_ORDERED | ACQUIRES | RELEASES};
    const int scope = take_one_of(d, "cta cluster gpu sys");

    d->in->flags |= flags[1 + take_one_of(d, "volatile relaxed acquire release acq_rel")];
    take(d, "weak");
    d->in->scope = scope != ABSENT              ? (memory_scope)scope
                   : d->in->flags & IS_VOLATILE ? SYSTEM_SCOPE
                                                : DEVICE_SCOPE;
}

const operand *peek_operand(const decoder *d)
{
    return d->operands_taken < d->in->source->operand_count
               ? &d->in->source->operands[d->operands_taken]
               : NULL;
}

const operand *take_operand(decoder *d)
{
    static const operand missing = {.reg = SINK_REGISTER};
    const operand *o = peek_operand(d);

    require(d, o != NULL);
    d->operands_taken++;
    return o != NULL ? o : &missing;
}

static const operand *take_written_operand(decoder *d)
{
    const operand *o = take_operand(d);

    if (d->destination_count < MAX_DESTINATIONS && !d->failed)
        d->destinations[d->destination_count++] = (operand *)o;
    else
        d->failed = true;
    return o;
}

static uint32_t destination_register(decoder *d, const operand *o)
{
    require(d, o->kind == OPERAND_REGISTER && o->is_writable && !o->is_negated);
    return o->reg;
}

static uint32_t source_register(decoder *d, const operand *o, ptx_type type)
{
    uint64_t bits;

    if (o->kind == OPERAND_LITERAL) {
        require(d, encode_literal(type, o->literal, &bits));
        return program_constant(d->program, bits);
    }
    require(d, o->kind == OPERAND_REGISTER && o->offset == 0 && !o->is_negated);
    return o->reg;
}

uint32_t take_destination(decoder *d)
{
    return destination_register(d, take_written_operand(d));
}

uint32_t take_source(decoder *d, ptx_type type)
{
    return source_register(d, take_operand(d), type);
}

int take_literal(decoder *d)
{
    const operand *o = take_operand(d);

    require(d, o->kind == OPERAND_LITERAL);
    return (int)o->literal.bits;
}

uint32_t take_predicate(decoder *d, unsigned flag)
{
    operand o = *take_operand(d);

    if (o.is_negated)
        d->in->flags |= flag;
    o.is_negated = false;
    return source_register(d, &o, (ptx_type){PREDICATE, 1});
}

void take_destination_pair(decoder *d)
{
    const operand *o = take_written_operand(d);
    const bool is_pair = o->kind == OPERAND_GROUP && o->member_count == 2;

    d->in->d = destination_register(d, is_pair ? &o->members[0] : o);
    d->in->second_d = is_pair ? destination_register(d, &o->members[1]) : SINK_REGISTER;
}

void take_address(decoder *d)
{
    const operand *o = take_operand(d);

    require(d, o->kind == OPERAND_ADDRESS);
    d->in->a = o->reg;
    d->in->offset = o->offset;
}

uint32_t take_vector(decoder *d, ptx_type type, bool is_destination)
{
    const operand *o = is_destination ? take_written_operand(d) : take_operand(d);
    const size_t count = o->kind == OPERAND_GROUP ? o->member_count : 1;
    const operand *members = o->kind == OPERAND_GROUP ? o->members : o;

    for (size_t i = 0; i < count; i++) {
        const uint32_t member = is_destination ? destination_register(d, &members[i])
                                               : source_register(d, &members[i], type);

        *ARENA_APPEND(&d->program->memory, d->in->vector, d->in->vector_length) = member;
    }
    return (uint32_t)count;
}

void add_to_vector(decoder *d, const operand *o, ptx_type type)
{
    const uint32_t member = source_register(d, o, type);

    *ARENA_APPEND(&d->program->memory, d->in->vector, d->in->vector_length) = member;
}

void take_plain_operands(decoder *d, int count)
{
    instruction *in = d->in;
    uint32_t *const sources[] = {&in->a, &in->b, &in->c, &in->e};

    in->d = take_destination(d);
    for (int i = 0; i < count && i < (int)COUNT_OF(sources); i++)
        *sources[i] = take_source(d, in->type);
}
