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

void parse_location(parser *p)
{
    lexer *l = &p->lexer;
    line_mark mark = parse_mark(l);
    const location itself = outside_the_toolkit(p, mark);

    mark.resolved = resolve(p, mark);
    if (lex_accept(l, ",")) {
        lex_skip_past(l, "inlined_at");

        const location caller = resolve(p, parse_mark(l));
        if (itself.file == NULL || (!is_users(p, itself) && is_users(p, caller)))
            mark.resolved = caller;
    }
    if (!is_users(p, itself))
        *ARENA_APPEND(&p->program->memory, p->marks, p->mark_count) = mark;
    p->where = mark.resolved;
    if (p->program->where.file == NULL)
        p->program->where = p->where;
}
