/**
 * @file
 * Gathers a kernel and the functions that it calls into one program.
 */
#include "sim/ptx/parser.h"

static void parse_routines(parser *p)
{
    // The list grows while it is read: a body may name further functions.
    for (p->routine = 0; p->routine < p->program->routine_count; p->routine++)
        parse_routine(p);
    lay_out_shared_memory(p);
}

bool program_parse(program *p, const module *m, const function *kernel, const char *users_file,
                   const char **error)
{
    parser state = {.lexer.error = error, .program = p, .users_file = users_file};

    *p = (program){.module = m, .register_count = FIXED_REGISTERS};
    if (kernel->body == NULL) {
        *error = "the kernel is declared but not defined";
        return false;
    }
    if (setjmp(state.lexer.on_error) != 0)
        return false;
    p->arguments_register = new_registers(&state, 1);
    ARENA_APPEND(&p->memory, p->routines, p->routine_count)->function = kernel;
    parse_routines(&state);
    return true;
}
