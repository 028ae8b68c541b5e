#include "toolchain/source.h"

#include "host/fail.h"
#include "host/memory.h"
#include "toolchain/days.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

source source_read(const char *name)
{
    FILE *file = fopen(name, "r");
    const char **so_far = NULL;
    words lines = {0};
    char *line = NULL;
    size_t capacity = 0, count = 0;

    if (file == NULL)
        fail(EXIT_FAILED, "cannot read '%s': %s", name, strerror(errno));
    for (ssize_t length; (length = getline(&line, &capacity, file)) >= 0;) {
        if (strlen(line) < (size_t)length)
            fail(EXIT_BAD_INPUT, "'%s' is UTF-16, or no text at all. Save it as UTF-8", name);
        while (length > 0 && isspace((unsigned char)line[length - 1]))
            line[--length] = '\0';
        *APPEND(so_far, count) =
            format("%s", line + (starts_with(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
    }
    *APPEND(so_far, count) = NULL;
    words_add_all(&lines, so_far);
    free(so_far);
    free(line);
    fclose(file);
    return (source){format("%s", name), lines.at, lines.count};
}

size_t source_find(const source *s, size_t start, const char *text)
{
    size_t i = start;

    while (i < s->count && strstr(s->lines[i], text) == NULL)
        i++;
    return i;
}

void source_fail(const source *s, size_t line, const char *mistake)
{
    fail(EXIT_BAD_INPUT, "%s:%zu: %s", from_current_folder(s->name), line + 1, mistake);
}

size_t indent_of(const char *line)
{
    return strspn(line, " \t");
}

const char *mark_in(const char *line)
{
    static const char mark[] = "//> ";

    line += indent_of(line);
    return starts_with(line, mark) ? line + strlen(mark) : NULL;
}

const char *text_after(const char *file, const char *opening)
{
    const source s = source_read(file);
    const size_t line = source_find(&s, 0, opening);
    const char *start = line < s.count ? strstr(s.lines[line], opening) + strlen(opening) : "";

    return format("%.*s", (int)strcspn(start, "\""), start);
}

const char *heading_field(const char *file, const char *opening)
{
    char start[4096] = {0};

    read_start(file, start, sizeof start - 1); // It may be binary, which source_read() refuses.

    const char *field = strstr(start, opening),
               *value = field != NULL ? field + strlen(opening) : "";
    return format("%.*s", (int)strcspn(value, "\r\n"), value);
}

bool includes_wgmma(const char *file)
{
    return has_text(heading_field(file, "#include \"kernels/wgmma."));
}

const char *target_option(int arch, bool has_wgmma)
{
    return has_wgmma && arch == 90 ? "-gencode=arch=compute_90a,code=[sm_90a,compute_90a]"
                                   : format("-arch=sm_%d", arch);
}

const char *title_in(const char *file)
{
    return text_after(file, TITLE_FIELD);
}

const char *predecessor_of(const char *id)
{
    const char *digits = strrchr(id, '/') + 1;
    const long number = strtol(digits, NULL, 10);

    return number > 1 ? format("%.*s%02ld", (int)(digits - id), id, number - 1) : "";
}

const char *parent_of(const char *id)
{
    const char *named = text_after(file_of_step(id), PARENT_FIELD);

    return has_text(named) ? named : predecessor_of(id);
}
