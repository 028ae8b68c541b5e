#include "tables.h"

#include "build.h"
#include "commands.h"
#include "host/fail.h"
#include "host/output_file.h"
#include "pivot.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static void put_text(FILE *file, const void *text)
{
    fputs(text, file);
}

/** Copies the page to `as_it_is`, and with fresh tables to `fresh`. */
static void read_page(FILE *page, FILE *as_it_is, FILE *fresh, const char *results)
{
    static const char opening[] = "<!-- table ";
    enum { IN_TEXT, AFTER_COMMENT, IN_TABLE } place = IN_TEXT;
    char *line = NULL;

    for (size_t capacity = 0; getline(&line, &capacity, page) >= 0;) {
        const bool is_empty = line[strspn(line, "\r\n")] == '\0';

        fputs(line, as_it_is);
        if (place == AFTER_COMMENT && is_empty) {
            place = IN_TABLE;
            continue;
        }
        if (place != IN_TEXT && line[0] == '|') {
            place = IN_TABLE;
            continue;
        }
        fputs(place != IN_TEXT && !is_empty ? "\n" : "", fresh);
        fputs(line, fresh);
        place = starts_with(line, opening) && strstr(line, "-->") != NULL ? AFTER_COMMENT : IN_TEXT;
        if (place == AFTER_COMMENT) {
            *strstr(line, "-->") = '\0';
            fputc('\n', fresh);
            pivot_write(fresh, line + strlen(opening), results);
        }
    }
    free(line);
}

static bool refresh_page(const char *name, const char *results, bool rewrites)
{
    char *before, *after;
    size_t before_size, after_size;
    FILE *page = fopen(name, "r");
    FILE *as_it_is = open_memstream(&before, &before_size),
         *fresh = open_memstream(&after, &after_size);

    if (page == NULL)
        fail(EXIT_FAILED, "cannot read '%s'", name);
    read_page(page, as_it_is, fresh, results);
    fclose(page);
    fclose(as_it_is);
    fclose(fresh);

    const bool differs = strcmp(before, after) != 0;
    if (differs && rewrites)
        output_write(name, put_text, after);
    free(before);
    free(after);
    return differs;
}

message tables_refresh(const char *root, bool rewrites)
{
    const path results = path_of("%s/docs/results", root);
    message stale = {0};
    glob_t pages;

    glob(path_of("%s/{README.md,day*/README.md,docs/*.md}", glob_escaped(root).chars).chars,
         GLOB_BRACE, NULL, &pages);
    if (pages.gl_pathc == 0)
        fail(EXIT_FAILED, "cannot find the course's pages in '%s'", root);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        if (refresh_page(pages.gl_pathv[i], results.chars, rewrites))
            stale = message_of("%s %s", stale.chars, pages.gl_pathv[i] + strlen(root) + 1);
    globfree(&pages);
    return stale;
}

int command_tables(int argc, char **argv)
{
    take_no_arguments(argc, argv, "Writes the tables in the lessons afresh, from docs/results/.");

    const message stale = tables_refresh(course_root(), true);
    printf("%s%s\n", stale.chars[0] != '\0' ? "Rewrote:" : "Every table is as recorded.",
           stale.chars);
    return EXIT_SUCCESS;
}
