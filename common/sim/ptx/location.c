/**
 * @file
 * Follows `.loc` directives back to a line that the user wrote.
 */
#include "sim/ptx/parser.h"

static line_mark parse_mark(lexer *l)
{
    line_mark mark = {0};

    mark.file = lex_count(l, UINT32_MAX);
    mark.line = lex_count(l, UINT32_MAX);
    mark.column = lex_count(l, UINT32_MAX);
    return mark;
}

/** The mark's own line if that is the user's; else what an earlier directive made of it. */
static location resolve(const parser *p, line_mark mark, bool *is_users)
{
    const module *m = p->program->module;

    *is_users = false;
    for (size_t i = 0; i < m->file_count; i++) {
        if (m->files[i].number == mark.file && !m->files[i].is_toolkit) {
            *is_users = true;
            return mark.line > 0 ? (location){m->files[i].path, mark.line} : p->where;
        }
    }
    for (size_t i = p->mark_count; i-- > 0;) {
        const line_mark *earlier = &p->marks[i];

        if (earlier->file == mark.file && earlier->line == mark.line &&
            earlier->column == mark.column)
            return earlier->resolved;
    }
    return p->where;
}

void parse_location(parser *p)
{
    lexer *l = &p->lexer;
    line_mark mark = parse_mark(l);
    bool is_users, caller_is_users;

    mark.resolved = resolve(p, mark, &is_users);
    if (lex_accept(l, ",")) {
        lex_skip_past(l, "inlined_at");

        const location caller = resolve(p, parse_mark(l), &caller_is_users);
        if (!is_users)
            mark.resolved = caller;
    }
    if (!is_users)
        *ARENA_APPEND(&p->program->memory, p->marks, p->mark_count) = mark;
    p->where = mark.resolved;
    if (p->program->where.file == NULL)
        p->program->where = p->where;
}
