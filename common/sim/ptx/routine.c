/**
 * @file
 * Reads a function's body: scopes, declarations, labels and instructions.
 */
#include "sim/ptx/parser.h"

#include <string.h>

enum { LARGEST_FRAME = 512 * 1024, MAX_ARGUMENT_BYTES = 32764 };

static symbol *declare(parser *p, span name)
{
    symbol *s = ARENA_APPEND(&p->program->memory, p->symbols, p->symbol_count);

    s->name = name;
    return s;
}

static uint32_t reserve(parser *p, uint32_t *used, const variable *v, uint32_t limit)
{
    const uint32_t offset = align_up(*used, v->alignment);

    if (offset + v->bytes > limit)
        lex_fail(&p->lexer, "'%.*s' goes past the limit of %u bytes", v->name.length, v->name.start,
                 limit);
    *used = offset + v->bytes;
    return offset;
}

/** Local variables, and the arguments and results of calls, all live in the function's frame. */
static uint32_t declare_in_frame(parser *p, const variable *v)
{
    const uint32_t offset = reserve(p, &p->frame_bytes, v, LARGEST_FRAME);

    declare(p, v->name)->meaning =
        (operand){.reg = FRAME_REGISTER, .offset = offset, .bytes = v->bytes};
    return offset;
}

static uint32_t declare_kernel_argument(parser *p, const variable *v)
{
    const uint32_t offset = reserve(p, &p->program->argument_bytes, v, MAX_ARGUMENT_BYTES);

    declare(p, v->name)->meaning =
        (operand){.reg = p->program->arguments_register, .offset = offset, .bytes = v->bytes};
    return offset;
}

static uint32_t *declare_all(parser *p, const variable *list, size_t count,
                             uint32_t (*declare_one)(parser *, const variable *))
{
    uint32_t *offsets = arena_allocate(&p->program->memory, count, sizeof *offsets);

    for (size_t i = 0; i < count; i++)
        offsets[i] = declare_one(p, &list[i]);
    return offsets;
}

static void parse_registers(parser *p)
{
    lexer *l = &p->lexer;
    const span type = lex_word(l);

    // An instruction that uses a register of another type finds it undeclared, and is refused.
    if (type_named((span){type.start + 1, type.length - 1}).kind == NO_TYPE) {
        lex_skip_past(l, ";");
        return;
    }
    do {
        symbol *s = declare(p, lex_word(l));

        if (lex_accept(l, "<")) {
            s->numbered = lex_count(l, INT32_MAX);
            lex_expect(l, ">");
        }
        s->meaning = (operand){.reg = new_registers(p, s->numbered + !s->numbered),
                               .is_writable = true,
                               .is_predicate = span_is(type, ".pred")};
    } while (lex_accept(l, ","));
    lex_expect(l, ";");
}

static void parse_declaration(parser *p, state_space space)
{
    const variable v = parse_variable(&p->lexer, space);

    if (space == SHARED)
        declare(p, v.name)->shared = v;
    else if (space == LOCAL || space == PARAMETER)
        declare_in_frame(p, &v);
    else
        lex_fail(&p->lexer, "the simulator has no such variables inside a function");
    lex_expect(&p->lexer, ";");
}

static statement *append_statement(parser *p)
{
    program *whole = p->program;
    statement *s = ARENA_APPEND(&whole->memory, whole->statements, whole->code_length);

    *s = (statement){.where = p->where, .called_at = p->called_at, .routine = p->routine};
    return s;
}

static bool parse_operands(parser *p, statement *in)
{
    if (lex_at(&p->lexer, ";"))
        return true;
    do {
        if (!parse_operand(p, ARENA_APPEND(&p->program->memory, in->operands, in->operand_count)))
            return false;
    } while (lex_accept(&p->lexer, ","));
    return lex_at(&p->lexer, ";");
}

static void require_routine(program *p, const function *f)
{
    for (size_t i = 0; i < p->routine_count; i++)
        if (p->routines[i].function == f)
            return;
    if (f->body != NULL)
        ARENA_APPEND(&p->memory, p->routines, p->routine_count)->function = f;
}

/** Makes a routine of each function that the call can reach. Through a pointer, that is any. */
static void require_callees(program *p, const statement *call)
{
    const module *m = p->module;

    for (size_t i = 0; i < call->operand_count; i++) {
        if (call->operands[i].function != NULL) {
            require_routine(p, call->operands[i].function);
            return;
        }
    }
    for (size_t i = 0; i < m->function_count; i++)
        if (!m->functions[i].is_kernel)
            require_routine(p, &m->functions[i]);
}

static bool is_named(const statement *s, const char *name)
{
    return s->is_understood && starts_with(s->opcode.start, name) &&
           (span_is(s->opcode, name) || s->opcode.start[strlen(name)] == '.');
}

static void parse_instruction(parser *p)
{
    lexer *l = &p->lexer;
    statement *in = append_statement(p);
    operand predicate = {.is_writable = true};

    if (lex_accept(l, "@") && (!parse_operand(p, &predicate) || !predicate.is_writable))
        lex_fail(l, "expected a predicate");
    in->predicate = predicate.reg;
    in->predicate_is_negated = predicate.is_negated;
    in->opcode = lex_word(l);

    in->is_understood = parse_operands(p, in);
    while (!lex_at(l, ";"))
        lex_next(l);
    in->text = (span){in->opcode.start, (int)(lex_next(l).start - in->opcode.start)};
    if (is_named(in, "call"))
        require_callees(p->program, in);
    p->program->has_alloca |= is_named(in, "alloca");
}

static void parse_label_or_instruction(parser *p)
{
    lexer *l = &p->lexer;
    const span first = lex_next(l);

    if (!lex_accept(l, ":")) {
        lex_from(l, first.start);
        parse_instruction(p);
    } else if (lex_at(l, ".callprototype") || lex_at(l, ".branchtargets")) {
        lex_skip_past(l, ";");
    } else {
        *ARENA_APPEND(&p->program->memory, p->labels, p->label_count) =
            (label_definition){first, (uint32_t)p->program->code_length, p->scope};
    }
}

static void open_scope(parser *p)
{
    *ARENA_APPEND(&p->program->memory, p->scopes, p->scope_count) =
        (scope){p->scope, p->symbol_count, (uint32_t)p->program->code_length, 0};
    p->scope = (uint32_t)p->scope_count - 1;
}

static void close_scope(parser *p)
{
    scope *s = &p->scopes[p->scope];

    s->end_pc = (uint32_t)p->program->code_length;
    p->symbol_count = s->first_symbol;
    p->scope = s->parent;
}

static void parse_statement(parser *p)
{
    lexer *l = &p->lexer;
    const state_space space = parse_space(l);

    if (space != GENERIC)
        parse_declaration(p, space);
    else if (lex_accept(l, "{"))
        open_scope(p);
    else if (lex_accept(l, "}"))
        close_scope(p);
    else if (lex_accept(l, ".reg"))
        parse_registers(p);
    else if (lex_accept(l, ".loc"))
        parse_location(p);
    else if (lex_accept(l, ".pragma"))
        lex_skip_past(l, ";");
    else if (!lex_accept(l, ";"))
        parse_label_or_instruction(p);
}

/** Inline assembly repeats its labels, each time in braces: the innermost one is meant. */
static uint32_t find_label(parser *p, span name, uint32_t from_pc)
{
    const label_definition *best = NULL;

    for (size_t i = 0; i < p->label_count; i++) {
        const label_definition *l = &p->labels[i];
        const scope *s = &p->scopes[l->scope];

        if (span_equal(l->name, name) && s->first_pc <= from_pc && from_pc < s->end_pc &&
            (best == NULL || l->scope > best->scope))
            best = l;
    }
    if (best == NULL)
        lex_fail(&p->lexer, "there is no label '%.*s'", name.length, name.start);
    return best->pc;
}

void parse_routine(parser *p)
{
    program *whole = p->program;
    routine r = whole->routines[p->routine];
    const function *f = r.function;

    p->symbol_count = p->label_count = p->mark_count = p->scope_count = 0;
    p->frame_bytes = 0;
    p->scope = UINT32_MAX;
    lex_from(&p->lexer, f->body);

    r.first_pc = (uint32_t)whole->code_length;
    r.first_register = whole->register_count;
    r.result_offsets = declare_all(p, f->results, f->result_count, declare_in_frame);
    r.parameter_offsets = declare_all(p, f->parameters, f->parameter_count,
                                      p->routine == 0 ? declare_kernel_argument : declare_in_frame);
    r.parameter_bytes = p->frame_bytes;
    do
        parse_statement(p);
    while (p->scope != UINT32_MAX);
    append_statement(p); // It closes the routine, so that nothing runs on into the next.

    r.end_pc = (uint32_t)whole->code_length;
    r.end_register = whole->register_count;
    r.frame_bytes = p->frame_bytes;
    whole->routines[p->routine] = r;
    for (uint32_t pc = r.first_pc; pc < r.end_pc; pc++) {
        statement *s = &whole->statements[pc];

        if (is_named(s, "bra") && s->operand_count == 1 && s->operands->kind == OPERAND_LABEL)
            s->target = find_label(p, s->operands->label, pc);
    }
}
