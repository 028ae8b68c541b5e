#include "sim/ops/load.h"

#include "host/memory.h"
#include "sim/machine/addresses.h"
#include "sim/machine/report.h"
#include "sim/ops/dataflow.h"
#include "sim/ops/decoder.h"
#include "sim/ops/reconvergence.h"
#include "sim/ops/storage.h"
#include "sim/ops/waits.h"

/** Splits `ld.global.f32` at its dots, and returns the `ld`. */
static span split_opcode(decoder *d, span text)
{
    const char *end = text.start + text.length, *dot = memchr(text.start, '.', text.length);
    const span name = {text.start, (int)((dot != NULL ? dot : end) - text.start)};

    while (dot != NULL && d->modifier_count < MAX_MODIFIERS) {
        const char *start = dot + 1;

        dot = memchr(start, '.', end - start);
        d->modifiers[d->modifier_count++] = (span){start, (int)((dot != NULL ? dot : end) - start)};
    }
    require(d, dot == NULL);
    return name;
}

static void mark_written(operand *destination)
{
    destination->is_written = destination->member_count == 0;
    for (size_t i = 0; i < destination->member_count; i++)
        destination->members[i].is_written = true;
}

/** Offers the instruction to every entry of its name. False if none accepts it. */
static bool decode(program *p, instruction *in)
{
    static const opcode *const families[] = {
        integer_opcodes, bit_opcodes,        plain_float_opcodes, float_opcodes,
        compare_opcodes, convert_opcodes,    move_opcodes,        memory_opcodes,
        atomic_opcodes,  collective_opcodes, control_opcodes,     async_copy_opcodes,
        wmma_opcodes,    mma_opcodes,        matrix_move_opcodes, mbarrier_opcodes,
        fp8_opcodes,     texture_opcodes,    fence_opcodes,       bulk_copy_opcodes,
        wgmma_opcodes,
    };
    decoder untouched = {.program = p};
    const span name = split_opcode(&untouched, in->source->opcode);

    for (size_t f = 0; f < COUNT_OF(families); f++) {
        for (const opcode *entry = families[f]; entry->name != NULL; entry++) {
            if (!span_is(name, entry->name))
                continue;

            instruction attempt = *in;
            decoder d = untouched;
            d.in = &attempt;
            attempt.execute = entry->execute;
            attempt.mode = entry->mode;
            entry->decode(&d);
            if (!d.failed && d.modifiers_taken == (1U << d.modifier_count) - 1 &&
                d.operands_taken == in->source->operand_count) {
                for (int i = 0; i < d.destination_count; i++)
                    mark_written(d.destinations[i]);
                *in = attempt;
                return true;
            }
        }
    }
    return false;
}

static void refuse(struct warp *w, const instruction *in, lanes active)
{
    fault(w, in, __builtin_ctz(active), SIM_NOT_SUPPORTED,
          "the simulator does not have the instruction '%.*s'.\n"
          "This is its limit and no bug of yours: run this kernel on a GPU. The PTX is: %.*s",
          in->source->opcode.length, in->source->opcode.start, in->source->text.length,
          in->source->text.start);
}

static void preset(program *p, uint32_t number, uint64_t value)
{
    *ARENA_APPEND(&p->memory, p->presets, p->preset_count) =
        (preset_register){number, NOT_SPECIAL, value};
}

static void assign_addresses(program *p)
{
    size_t slot = 0;

    preset(p, p->arguments_register, ARGUMENT_WINDOW);
    for (size_t i = 0; i < p->shared_count; i++) {
        const shared_array *array = &p->shared[i];

        preset(p, array->reg, shared_address(slot, array->offset));
        slot += !array->is_dynamic; // The dynamic arrays are all the same memory.
    }
}

bool program_load(program *p, const module *m, const function *entry, const char *users_file,
                  const char **error)
{
    if (!program_parse(p, m, entry, users_file, error))
        return false;
    assign_addresses(p);
    p->code = arena_allocate(&p->memory, p->code_length, sizeof *p->code);
    for (size_t pc = 0; pc < p->code_length; pc++) {
        const statement *s = &p->statements[pc];
        instruction *in = &p->code[pc];

        *in = (instruction){.predicate = s->predicate,
                            .target = s->target,
                            .predicate_is_negated = s->predicate_is_negated,
                            .reconvergence_pc = NO_PC,
                            .source = s};
        if (s->opcode.length == 0)
            in->flow = FLOW_EXIT;
        else if (!s->is_understood || !decode(p, in))
            in->execute = refuse;
    }
    for (size_t i = 0; i < p->routine_count; i++)
        program_find_reconvergence(p, &p->routines[i]);
    dataflow_mark_uses(p);
    waits_mark(p);
    storage_assign(p);
    return true;
}
