#include "pages/listing.h"

#include "host/fail.h"
#include "host/words.h"
#include "toolchain/source.h"

#include <stdint.h>
#include <string.h>

/** The lines from `first` to `last`, both included. */
typedef struct {
    size_t first, last;
} line_range;

static size_t only_line_with(const source *s, const char *text)
{
    const size_t line = source_find(s, 0, text);

    if (line == s->count || source_find(s, line + 1, text) < s->count)
        fail(EXIT_FAILED, "a listing needs exactly one line of %s to have '%s'", s->name, text);
    return line;
}

/** The next line that starts with a closing brace and is indented no deeper than `indent`. */
static size_t closing_brace(const source *s, size_t start, size_t indent)
{
    size_t i = start;

    while (i < s->count &&
           (indent_of(s->lines[i]) > indent || s->lines[i][indent_of(s->lines[i])] != '}'))
        i++;
    return i;
}

static line_range choose(const source *s, const words *parts)
{
    if (parts->count == 1)
        return (line_range){source_find(s, 0, " */") + 1, s->count - 1};

    size_t first = only_line_with(s, parts->at[1]);
    if (parts->count > 2 && strcmp(parts->at[2], "}") == 0)
        return (line_range){first, closing_brace(s, first, indent_of(s->lines[first]))};
    if (parts->count > 2)
        return (line_range){first, source_find(s, first, parts->at[2])};

    const size_t last = closing_brace(s, first, 0);
    while (first > 0 && s->lines[first - 1][0] != '\0')
        first--;
    return (line_range){first, last};
}

static bool is_indented_code(const char *line)
{
    return *line != '\0' && *line != '#';
}

static void put_lines(FILE *to, const source *s, line_range range)
{
    size_t margin = SIZE_MAX;

    for (size_t i = range.first; i <= range.last; i++)
        if (is_indented_code(s->lines[i]) && indent_of(s->lines[i]) < margin)
            margin = indent_of(s->lines[i]);
    for (size_t i = range.first; i <= range.last; i++)
        if (mark_in(s->lines[i]) == NULL)
            fprintf(to, "%s\n", s->lines[i] + (is_indented_code(s->lines[i]) ? margin : 0));
}

void listing_write(FILE *to, const char *line, const char *folder)
{
    const char *rest = line;
    words parts = {0};

    for (const char *bar; (bar = strstr(rest, " | ")) != NULL; rest = bar + strlen(" | "))
        WORDS_ADD(&parts, format("%.*s", (int)(bar - rest), rest));
    WORDS_ADD(&parts, rest);

    const source s = source_read(format("%s/%s", folder, parts.at[0]));
    const line_range range = choose(&s, &parts);
    if (range.first > range.last || range.last >= s.count)
        fail(EXIT_FAILED, "this listing has no end: %s", line);
    fputs("```cuda\n", to);
    put_lines(to, &s, range);
    fputs("```\n", to);
}
