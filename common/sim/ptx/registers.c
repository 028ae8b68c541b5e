/**
 * @file
 * Hands out a program's registers: to the PTX's own, to constants, and to shared arrays.
 */
#include "sim/ptx/parser.h"

#include <stdlib.h>

enum { MAX_REGISTERS = 1 << 20 };

uint32_t new_registers(parser *p, uint32_t count)
{
    if (p->program->register_count + count > MAX_REGISTERS)
        lex_fail(&p->lexer, "the simulator holds at most %d registers", MAX_REGISTERS);
    p->program->register_count += count;
    return p->program->register_count - count;
}

uint32_t program_constant(program *p, uint64_t value)
{
    if (value == 0)
        return ZERO_REGISTER;
    for (size_t i = 0; i < p->preset_count; i++)
        if (p->presets[i].special == NOT_SPECIAL && p->presets[i].value == value)
            return p->presets[i].reg;
    *ARENA_APPEND(&p->memory, p->presets, p->preset_count) =
        (preset_register){p->register_count, NOT_SPECIAL, value};
    return p->register_count++;
}

uint32_t require_shared_array(parser *p, const variable *v)
{
    program *whole = p->program;

    for (size_t i = 0; i < whole->shared_count; i++)
        if (whole->shared[i].declaration == v->name.start)
            return whole->shared[i].reg;
    if (whole->shared_count == MAX_SHARED_ARRAYS || v->bytes > MAX_SHARED_BYTES)
        lex_fail(&p->lexer, "the simulator holds at most %d shared arrays, of %d bytes",
                 MAX_SHARED_ARRAYS, MAX_SHARED_BYTES);

    const uint32_t reg = new_registers(p, 1);
    *ARENA_APPEND(&whole->memory, whole->shared, whole->shared_count) =
        (shared_array){v->name, 0, v->bytes, v->alignment, v->is_unsized, v->name.start, reg};
    return reg;
}

static const variable reserved = {{"reserved", 8}, SHARED, .bytes = 1024, .alignment = 1024};

uint32_t require_reserved_shared_memory(parser *p)
{
    p->program->reserved_shared_bytes = reserved.bytes;
    return require_shared_array(p, &reserved);
}

static int in_layout_order(const void *first, const void *second)
{
    const shared_array *a = first, *b = second;

    if (a->is_dynamic != b->is_dynamic)
        return a->is_dynamic ? 1 : -1;
    if (a->declaration == reserved.name.start || b->declaration == reserved.name.start)
        return a->declaration == reserved.name.start ? -1 : 1;
    return (a->declaration > b->declaration) - (a->declaration < b->declaration);
}

void lay_out_shared_memory(parser *p)
{
    program *whole = p->program;
    uint32_t end = 0, dynamic_alignment = 16;

    if (whole->shared_count > 1)
        qsort(whole->shared, whole->shared_count, sizeof *whole->shared, in_layout_order);
    for (size_t i = 0; i < whole->shared_count; i++) {
        shared_array *array = &whole->shared[i];

        if (!array->is_dynamic) {
            array->offset = align_up(end, array->alignment);
            end = array->offset + array->bytes;
        } else if (array->alignment > dynamic_alignment) {
            dynamic_alignment = array->alignment;
        }
    }
    if (end > MAX_SHARED_BYTES)
        lex_fail(&p->lexer, "no card has %u bytes of shared memory", end);
    whole->static_shared_bytes = end - whole->reserved_shared_bytes;
    whole->dynamic_shared_offset = align_up(end, dynamic_alignment);

    for (size_t i = 0; i < whole->shared_count; i++)
        if (whole->shared[i].is_dynamic)
            whole->shared[i].offset = whole->dynamic_shared_offset;
}
