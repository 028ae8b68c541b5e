/**
 * @file
 * Gathers a kernel's routines, constants and shared arrays into one program.
 */
#include "sim/counters/merge.h"
#include "sim/machine/addresses.h"
#include "sim/ptx/dataflow.h"
#include "sim/ptx/parser.h"

#include <stdlib.h>

enum { MOST_ROWS = 1 << 20, MOST_SHARED_BYTES = 1 << 18 };

uint32_t new_rows(parser *p, uint32_t count)
{
    if (p->program->row_count + count > MOST_ROWS)
        lex_fail(&p->lexer, "the simulator holds at most %d registers", MOST_ROWS);
    p->program->row_count += count;
    return p->program->row_count - count;
}

uint32_t program_constant(program *p, uint64_t value)
{
    if (value == 0)
        return ZERO_ROW;
    for (size_t i = 0; i < p->preset_count; i++)
        if (p->presets[i].special == NOT_SPECIAL && p->presets[i].value == value)
            return p->presets[i].row;
    *ARENA_APPEND(&p->memory, p->presets, p->preset_count) =
        (preset_row){p->row_count, NOT_SPECIAL, value};
    return p->row_count++;
}

void require_routine(program *p, const function *f)
{
    for (size_t i = 0; i < p->routine_count; i++)
        if (p->routines[i].function == f)
            return;
    if (f->body != NULL)
        ARENA_APPEND(&p->memory, p->routines, p->routine_count)->function = f;
}

uint32_t require_shared_array(parser *p, const variable *v)
{
    program *whole = p->program;

    for (size_t i = 0; i < whole->shared_count; i++)
        if (whole->shared[i].declaration == v->name.start)
            return whole->shared[i].row;
    if (whole->shared_count == MOST_SHARED_ARRAYS || v->bytes > MOST_SHARED_BYTES)
        lex_fail(&p->lexer, "the simulator holds at most %d shared arrays, of %d bytes",
                 MOST_SHARED_ARRAYS, MOST_SHARED_BYTES);

    const uint32_t row = new_rows(p, 1);
    *ARENA_APPEND(&whole->memory, whole->shared, whole->shared_count) =
        (shared_array){v->name, 0, v->bytes, v->alignment, v->is_unsized, v->name.start, row};
    return row;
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

/** As ptxas does it: static arrays as they were declared, then all dynamic ones at one offset. */
static void lay_out_shared_memory(parser *p)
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
    if (end > MOST_SHARED_BYTES)
        lex_fail(&p->lexer, "no card has %u bytes of shared memory", end);
    whole->static_shared_bytes = end - whole->reserved_shared_bytes;
    whole->dynamic_shared_offset = align_up(end, dynamic_alignment);

    size_t slot = 0;
    for (size_t i = 0; i < whole->shared_count; i++) {
        shared_array *array = &whole->shared[i];

        if (array->is_dynamic)
            array->offset = whole->dynamic_shared_offset;
        *ARENA_APPEND(&whole->memory, whole->presets, whole->preset_count) =
            (preset_row){array->row, NOT_SPECIAL, shared_address(slot, array->offset)};
        slot += !array->is_dynamic; // The dynamic arrays are all the same memory.
    }
}

static void parse_routines(parser *p)
{
    // The list grows while it is read: a body may name further functions.
    for (p->routine = 0; p->routine < p->program->routine_count; p->routine++)
        parse_routine(p);
    lay_out_shared_memory(p);
    dataflow_mark_uses(p->program);
    merge_shared_accesses(p->program);
}

bool program_build(program *p, const module *m, const function *kernel, message *error)
{
    parser state = {.lexer.error = error, .program = p};

    *p = (program){.module = m, .row_count = FIXED_ROWS};
    if (kernel->body == NULL) {
        *error = message_of("the kernel is declared but not defined");
        return false;
    }
    if (setjmp(state.lexer.on_error) != 0)
        return false;
    require_routine(p, kernel);
    parse_routines(&state);
    return true;
}
