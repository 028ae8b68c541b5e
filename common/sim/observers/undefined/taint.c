#include "sim/observers/undefined/taint.h"

#include "host/memory.h"
#include "sim/machine/events.h"
#include "sim/ops/collective.h"
#include "sim/ops/dataflow.h"
#include "sim/ops/pending_sum.h"

#include <stdlib.h>

typedef struct warp_taints {
    taint *registers;
    /** A matrix instruction whose results are yet to be searched for NaN. */
    const instruction *last_matrix;
    origin matrix_origin;
} warp_taints;

static warp_taints *follow(taints *self, const warp *w)
{
    const size_t count = w->block->launch->config.program->register_count;

    while (self->warp_count <= w->slot)
        (void)APPEND(self->warps, self->warp_count);
    if (!w->is_traced) {
        free(self->warps[w->slot].registers);
        self->warps[w->slot] = (warp_taints){allocate(count, sizeof(taint))};
        trace(w);
    }
    return &self->warps[w->slot];
}

static taint either(taint a, taint b)
{
    return (taint){a.undefined | b.undefined, a.undefined != 0 ? a.origin : b.origin};
}

static taint within(taint t, lanes these)
{
    return (taint){t.undefined & these, t.origin};
}

taint taint_of(taints *self, const warp *w, uint32_t reg)
{
    return w->is_traced ? self->warps[w->slot].registers[reg] : (taint){0};
}

void taint_add(taints *self, const warp *w, uint32_t reg, taint t)
{
    if (t.undefined == 0 || reg == SINK_REGISTER)
        return;

    taint *held = &follow(self, w)->registers[reg];
    *held = either(t, *held);
}

/** Replaces what `these` lanes of the register hold. */
static void assign(taints *self, const warp *w, uint32_t reg, lanes these, taint t)
{
    if (w->is_traced)
        self->warps[w->slot].registers[reg].undefined &= ~these;
    taint_add(self, w, reg, within(t, these));
}

static void use(taints *self, taint t, lanes these, const instruction *in)
{
    if ((t.undefined & these) != 0)
        origin_use(&self->origins, t.origin, in);
}

taint taint_of_sources(taints *self, const warp *w, const instruction *in)
{
    taint all = {0};

    FOR_OPERANDS (o, in)
        if (o->kind == OPERAND_REGISTER && !o->is_written)
            all = either(all, taint_of(self, w, o->reg));
    return all;
}

void taint_matrix(taints *self, const warp *w, const instruction *in, origin o)
{
    follow(self, w)->last_matrix = in;
    self->warps[w->slot].matrix_origin = o;
}

bool is_fill_nan(uint64_t value, unsigned bits)
{
    return (value >> (bits - 16) & 0x7fff) == 0x7fff;
}

static void settle_matrix(taints *self, const warp *w)
{
    warp_taints *state = &self->warps[w->slot];
    const instruction *in = state->last_matrix;

    state->last_matrix = NULL;
    FOR_OPERANDS (o, in) {
        taint t = {0, state->matrix_origin};

        FOR_LANES (lane, o->is_written ? ALL_LANES : 0) {
            const uint64_t value = arrived_value(w->registers[o->reg], lane);

            if (is_fill_nan(value, 32) || (in->type.bits == 16 && is_fill_nan(value, 16)))
                t.undefined |= 1U << lane;
        }
        taint_add(self, w, o->reg, t);
    }
}

/** The lanes in which the register is defined, and has that value. */
static lanes known_to_be(taints *self, const warp *w, uint32_t reg, uint64_t value, unsigned bits)
{
    lanes set = 0;

    FOR_ALL_LANES (lane)
        set |= (lanes)(((w->registers[reg][lane] ^ value) & low_bits(bits)) == 0) << lane;
    return set & ~taint_of(self, w, reg).undefined;
}

/** The result's taint: `sources`, less the lanes in which the undefined source has no effect. */
static taint result_of(taints *self, const warp *w, const instruction *in, taint sources)
{
    const taint a = taint_of(self, w, in->a), b = taint_of(self, w, in->b);

    if (opcode_is(in, "selp.")) {
        const lanes takes_a = known_to_be(self, w, in->c, 1, 1);

        return either(taint_of(self, w, in->c), either(within(a, takes_a), within(b, ~takes_a)));
    }
    if (opcode_is(in, "and.") || opcode_is(in, "or.")) {
        const uint64_t decisive = opcode_is(in, "or.") ? UINT64_MAX : 0;

        return within(sources, ~(known_to_be(self, w, in->a, decisive, in->type.bits) |
                                 known_to_be(self, w, in->b, decisive, in->type.bits)));
    }

    // A word that is put together from pieces is defined if any piece is, as one in memory is.
    if (opcode_is(in, "prmt.") || opcode_is(in, "bfi."))
        return within(a, b.undefined);
    if (opcode_is(in, "mov.") && in->d != ZERO_REGISTER)
        for (uint32_t i = 0; i < in->vector_length; i++)
            sources.undefined &= taint_of(self, w, in->vector[i]).undefined;
    return sources;
}

void taint_instruction(taints *self, const warp *w, const instruction *in, lanes active,
                       lanes enabled)
{
    if (self->warps[w->slot].last_matrix != NULL)
        settle_matrix(self, w);

    const taint predicate = within(taint_of(self, w, in->predicate), active);
    taint result = within(taint_of_sources(self, w, in), enabled);
    bool touches_memory = false;

    FOR_OPERANDS (o, in) {
        if (o->kind == OPERAND_ADDRESS) {
            use(self, taint_of(self, w, o->reg), enabled, in);
            touches_memory = true;
        }
    }
    if (in->flow != FLOW_NEXT || (touches_memory && (in->flags & (IS_STORE | IS_ATOMIC))))
        use(self, predicate, active, in);
    if (in->flow == FLOW_COLLECTIVE)
        return;
    if (in->flow == FLOW_BARRIER || (touches_memory && (in->flags & IS_ATOMIC)))
        use(self, result, enabled, in);

    if (result.undefined != 0 && in->is_matrix && !touches_memory)
        taint_matrix(self, w, in, result.origin);
    if (touches_memory || in->is_matrix)
        result = (taint){0};
    else if (result.undefined != 0)
        result = result_of(self, w, in, result);
    FOR_OPERANDS (o, in)
        if (o->is_written)
            assign(self, w, o->reg, enabled | predicate.undefined,
                   either(within(result, enabled), predicate));
}

void taint_collective(taints *self, const warp *w, lanes group, lanes mask)
{
    (void)mask;
    if (group == ALL_LANES && !w->is_traced)
        return;

    // The lanes may stand at different instructions, and a result may replace its own source.
    taint offered = {0}, results = {0};
    FOR_LANES (lane, group)
        offered =
            either(offered, within(taint_of(self, w, instruction_at(w, lane)->a), 1U << lane));
    FOR_LANES (lane, group) {
        const int source = is_shuffle(instruction_at(w, lane)) ? shuffle_source_of(w, lane) : -1;

        if (source >= 0 && !(group >> source & 1))
            results = either(
                results, (taint){1U << lane, origin_of_shuffle(&self->origins, w, lane, source)});
        else if (source >= 0 ? offered.undefined >> source & 1 : offered.undefined != 0)
            results = either(results, (taint){1U << lane, offered.origin});
    }
    FOR_LANES (lane, group) {
        assign(self, w, instruction_at(w, lane)->d, 1U << lane, results);
        assign(self, w, instruction_at(w, lane)->second_d, 1U << lane, (taint){0});
    }
}

void taints_free(taints *self)
{
    while (self->warp_count > 0)
        free(self->warps[--self->warp_count].registers);
    free(self->warps);
}
