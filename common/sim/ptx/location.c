/**
 * @file
 * Follows `.loc` directives back to a line that the user wrote.
 */
#include "sim/ptx/parser.h"

#include <string.h>

static line_mark parse_mark(lexer *l)
{
    line_mark mark = {0};

    mark.file = lex_count(l, UINT32_MAX);
    mark.line = lex_count(l, UINT32_MAX);
    mark.column = lex_count(l, UINT32_MAX);
    return mark;
}

/** The mark's own line, unless that is the toolkit's. */
static location outside_the_toolkit(const parser *p, line_mark mark)
{
    const module *m = p->program->module;
    const size_t part = module_part_at(m, p->lexer.text.start);

    for (size_t i = 0; i < m->file_count; i++)
        if (m->files[i].number == mark.file && m->files[i].part == part && !m->files[i].is_toolkit)
            return (location){m->files[i].path, mark.line};
    return (location){0};
}

static bool is_users(const parser *p, location where)
{
    const char *own = p->users_file;

    return where.file != NULL && (own == NULL || strcmp(where.file, own) == 0);
}

/** The mark's own line if that is the user's; else what an earlier directive made of it. */
static location resolve(const parser *p, line_mark mark)
{
    const location itself = outside_the_toolkit(p, mark);

    if (is_users(p, itself))
        return mark.line > 0 ? itself : p->where;
    for (size_t i = p->mark_count; i-- > 0;) {
        const line_mark *earlier = &p->marks[i];

        if (earlier->file == mark.file && earlier->line == mark.line &&
            earlier->column == mark.column)
            return earlier->resolved;
    }
    return itself.line > 0 ? itself : p->where;
}

/**
 * A load that the compiler has moved out of a loop has line 0. Its value is for the code that
 * follows, so the next line suits it better than the line before.
 */
static void place_lineless_loads(parser *p, location next)
{
    statement *all = p->program->statements;

    for (uint32_t i = p->lineless_from - 1; i < p->program->code_length; i++)
        if (all[i].routine == p->routine && all[i].opcode.length > 3 &&
            strncmp(all[i].opcode.start, "ld.", 3) == 0)
            all[i].where = next;
    p->lineless_from = 0;
}

void parse_location(parser *p)
{
    lexer *l = &p->lexer;
    line_mark mark = parse_mark(l);
    const location itself = outside_the_toolkit(p, mark);

    mark.resolved = resolve(p, mark);
    if (mark.line > 0 && is_users(p, itself))
        p->called_at = (location){0};
    if (lex_accept(l, ",")) {
        lex_skip_past(l, "inlined_at");

        const location caller = resolve(p, parse_mark(l));
        if (itself.file == NULL || (!is_users(p, itself) && is_users(p, caller)))
            mark.resolved = caller;
        else if (caller.file == itself.file || is_users(p, itself))
            p->called_at = caller;
    }
    if (!is_users(p, itself))
        *ARENA_APPEND(&p->program->memory, p->marks, p->mark_count) = mark;
    if (mark.line == 0 && p->lineless_from == 0)
        p->lineless_from = p->program->code_length + 1;
    else if (mark.line > 0 && p->lineless_from > 0)
        place_lineless_loads(p, mark.resolved);
    p->where = mark.resolved;
    if (p->program->where.file == NULL)
        p->program->where = p->where;
}
