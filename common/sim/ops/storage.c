#include "sim/ops/storage.h"

#include "host/memory.h"
#include "sim/ops/dataflow.h"

#include <stdlib.h>

typedef struct {
    bool is_named, is_temporary, is_common, has_place;
    uint32_t first_pc, last_pc;
} lifetime;

/** An instruction, and what the last ones up to it allow. */
typedef struct {
    uint32_t pc;
    uint32_t entry;      /**< The last that a branch leads to. */
    uint32_t after_wait; /**< The first after the last at which a warp may have to wait. */
} position;

static void note_use(lifetime *l, position at, bool sets_all_lanes)
{
    if (!l->is_named)
        *l = (lifetime){.is_named = true, .is_temporary = true, .first_pc = at.pc};
    l->is_temporary &= at.pc == l->first_pc ? sets_all_lanes : at.entry <= l->first_pc;
    l->is_common = l->is_temporary && at.after_wait <= l->first_pc;
    l->last_pc = at.pc;
}

/** Only the kernel's own registers count, since a call saves and restores its callee's. */
static lifetime *find_lifetimes(const program *p)
{
    lifetime *lives = allocate(p->register_count, sizeof *lives);
    bool *is_entry = dataflow_branch_targets(p);

    for (uint32_t r = 0; r < FIXED_REGISTERS; r++)
        lives[r].is_named = true;
    for (position at = {0}; at.pc < p->routines[0].end_pc; at.pc++) {
        const instruction *in = &p->code[at.pc];

        if (is_entry[at.pc])
            at.entry = at.pc;
        if (in->flow != FLOW_NEXT && in->flow != FLOW_BRANCH)
            at.after_wait = at.pc + 1;
        note_use(&lives[in->predicate], at, false);
        FOR_OPERANDS (o, in) // A wgmma also reads the registers that it writes.
            note_use(&lives[o->reg], at,
                     o->is_written && in->predicate == ZERO_REGISTER && !in->is_async);
    }
    lives[ZERO_REGISTER].is_common = true;
    for (size_t i = 0; i < p->preset_count; i++)
        lives[p->presets[i].reg].is_common = p->presets[i].special == NOT_SPECIAL;
    free(is_entry);
    return lives;
}

/** The places of one storage that temporaries have left. */
typedef struct {
    uint32_t *indices;
    uint32_t count;
} vacancies;

static register_place take_place(program *p, vacancies *vacant, bool is_common)
{
    vacancies *v = &vacant[is_common];
    uint32_t *place_count = is_common ? &p->common_place_count : &p->warp_place_count;

    return (register_place){is_common, v->count > 0 ? v->indices[--v->count] : (*place_count)++};
}

static void vacate_if_over(lifetime *l, register_place place, vacancies *vacant, uint32_t pc)
{
    vacancies *v = &vacant[place.is_common];

    if (l->is_temporary && l->last_pc == pc) {
        v->indices[v->count++] = place.index;
        l->is_temporary = false;
    }
}

void storage_assign(program *p)
{
    lifetime *lives = find_lifetimes(p);
    vacancies vacant[2] = {{allocate(p->register_count, sizeof(uint32_t))},
                           {allocate(p->register_count, sizeof(uint32_t))}};

    p->places = arena_allocate(&p->memory, p->register_count, sizeof *p->places);
    for (uint32_t r = 0; r < p->register_count; r++)
        if (!lives[r].is_temporary)
            p->places[r] = take_place(p, vacant, lives[r].is_common);

    // Results get their places first, so that no instruction overwrites a source that it needs.
    for (uint32_t pc = 0; pc < p->routines[0].end_pc; pc++) {
        FOR_OPERANDS (o, &p->code[pc]) {
            lifetime *l = &lives[o->reg];

            if (l->is_temporary && !l->has_place)
                p->places[o->reg] = take_place(p, vacant, l->is_common);
            l->has_place = true;
        }
        FOR_OPERANDS (o, &p->code[pc])
            vacate_if_over(&lives[o->reg], p->places[o->reg], vacant, pc);
        vacate_if_over(&lives[p->code[pc].predicate], p->places[p->code[pc].predicate], vacant, pc);
    }
    free(lives);
    free(vacant[0].indices);
    free(vacant[1].indices);
}
