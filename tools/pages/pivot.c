#include "pages/pivot.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/words.h"
#include "records/columns.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    csv_table results;
    bool *is_kept;
    words rows, across, show;
} pivot;

static const char *key_of(const pivot *p, size_t row, const words *names, const char *separator)
{
    const char *key = "";

    for (size_t i = 0; i < names->count; i++)
        key = format("%s%s%s", key, i > 0 ? separator : "",
                     column_text(&p->results, row, names->at[i]));
    return key;
}

static const char *line_of(const pivot *p, size_t row)
{
    return key_of(p, row, &p->rows, " | ");
}

static const char *group_of(const pivot *p, size_t row)
{
    return key_of(p, row, &p->across, ", ");
}

/** In the order in which they first appear. */
static words distinct(const pivot *p, const char *(*key)(const pivot *p, size_t row))
{
    words list = {0};

    for (size_t row = 0; row < p->results.count; row++) {
        const char *mine = key(p, row);

        if (p->is_kept[row] && !words_have(list, mine))
            WORDS_ADD(&list, mine);
    }
    return list;
}

/** The first value there is, so that counts and times may come from different files. */
static void put_cell(FILE *to, const pivot *p, const char *line, const char *group,
                     const char *name)
{
    const char *text = "";

    for (size_t row = 0; row < p->results.count && !has_text(text); row++)
        if (p->is_kept[row] && strcmp(group_of(p, row), group) == 0 &&
            strcmp(line_of(p, row), line) == 0)
            text = column_text(&p->results, row, name);
    fprintf(to, " %s |", text);
}

static void put_rule(FILE *to, size_t columns)
{
    fputs("\n|", to);
    while (columns-- > 0)
        fputs("---|", to);
}

static void put_lines(FILE *to, const pivot *p, const words *lines, const words *groups)
{
    const bool has_groups = p->across.count > 0, has_names = p->show.count > 1 || !has_groups;

    // Where only one thing is shown, it is named once, in the corner.
    for (size_t i = 0; i < p->rows.count; i++)
        fprintf(to, "| %s ",
                has_names ? column_heading(p->rows.at[i])
                : i == 0  ? column_heading(p->show.at[0])
                          : "");
    fputc('|', to);
    for (size_t g = 0; g < groups->count; g++)
        for (size_t i = 0; i < p->show.count; i++)
            fprintf(to, " %s%s%s%s |", has_names ? column_heading(p->show.at[i]) : "",
                    has_names && has_groups ? ", " : "",
                    g == 0 && has_groups && strcmp(p->across.at[0], "n") == 0 ? "N = " : "",
                    groups->at[g]);
    put_rule(to, p->rows.count + groups->count * p->show.count);
    for (size_t l = 0; l < lines->count; l++) {
        fprintf(to, "\n| %s |", lines->at[l]);
        for (size_t g = 0; g < groups->count; g++)
            for (size_t i = 0; i < p->show.count; i++)
                put_cell(to, p, lines->at[l], groups->at[g], p->show.at[i]);
    }
}

/** Without `rows`, each column that is shown gets a line. */
static void put_sideways(FILE *to, const pivot *p, const words *groups)
{
    fprintf(to, "| %s |", p->across.count > 0 ? column_heading(p->across.at[0]) : "");
    for (size_t g = 0; g < groups->count; g++)
        fprintf(to, " %s |", groups->at[g]);
    put_rule(to, 1 + groups->count);
    for (size_t i = 0; i < p->show.count; i++) {
        fprintf(to, "\n| %s |", column_heading(p->show.at[i]));
        for (size_t g = 0; g < groups->count; g++)
            put_cell(to, p, "", groups->at[g], p->show.at[i]);
    }
}

static void read_files(pivot *p, const words *names, const char *folder)
{
    for (size_t i = 0; i < names->count; i++)
        if (!csv_table_read(&p->results, format("%s/%s.csv", folder, names->at[i])))
            fail(EXIT_FAILED, "a table needs %s/%s.csv, which is not there", folder, names->at[i]);
    free(p->is_kept);
    p->is_kept = allocate(p->results.count, sizeof *p->is_kept);
    for (size_t row = 0; row < p->results.count; row++)
        p->is_kept[row] = strcmp(csv_table_text(&p->results, row, "status"), "skip") != 0;
}

static void keep_only(pivot *p, const char *column, const words *values)
{
    for (size_t row = 0; row < p->results.count; row++) {
        const char *text = csv_table_text(&p->results, row, column);
        bool matches = false;

        for (size_t i = 0; i < values->count; i++)
            matches |= strcmp(column, "step") == 0 || strcmp(column, "case") == 0
                           ? starts_with(text, values->at[i])
                           : strcmp(text, values->at[i]) == 0;
        p->is_kept[row] &= matches;
    }
}

void pivot_write(FILE *to, const char *line, const char *folder)
{
    const words settings = words_split(line, " ");
    pivot p = {0};

    for (size_t i = 0; i < settings.count; i++) {
        const words parts = words_split(settings.at[i], "=,"),
                    list = {parts.at + 1, parts.count - 1};
        const char *key = or_empty(parts.at[0]);

        if (strcmp(key, "from") == 0)
            read_files(&p, &list, folder);
        else if (strcmp(key, "rows") == 0)
            p.rows = list;
        else if (strcmp(key, "across") == 0)
            p.across = list;
        else if (strcmp(key, "show") == 0)
            p.show = list;
        else
            keep_only(&p, key, &list);
    }

    const words lines = distinct(&p, line_of), groups = distinct(&p, group_of);
    if (lines.count == 0 || p.show.count == 0)
        fail(EXIT_FAILED, "this table would be empty: %s", line);
    if (p.rows.count > 0)
        put_lines(to, &p, &lines, &groups);
    else
        put_sideways(to, &p, &groups);
    fputc('\n', to);
    free(p.is_kept);
    csv_table_free(&p.results);
}
