#include "pages/pages.h"

#include "exercises/catalogue.h"
#include "exercises/level_report.h"
#include "host/fail.h"
#include "host/output_file.h"
#include "pages/accuracy.h"
#include "pages/listing.h"
#include "pages/pivot.h"
#include "toolchain/source.h"

#include <stdlib.h>
#include <string.h>

static void put_text(FILE *file, const void *text)
{
    fputs(text, file);
}

/** What stands between `<!-- KIND ` and ` -->`. Empty if the line is no such comment. */
static const char *instruction_in(const char *line, const char *kind)
{
    const char *opening = format("<!-- %s ", kind);
    const char *end = strstr(line, " -->");

    if (!starts_with(line, opening) || end == NULL)
        return "";
    line += strlen(opening);
    return format("%.*s", (int)(end - line), line);
}

/** The line after the table or code block that starts at line `i`, or after one empty line. */
static size_t end_of_generated(const source *page, size_t i)
{
    i += i < page->count && page->lines[i][0] == '\0';
    if (i < page->count && starts_with(page->lines[i], "```"))
        return source_find(page, i + 1, "```") + 1;
    while (i < page->count && page->lines[i][0] == '|')
        i++;
    return i;
}

static void put_accuracy(FILE *to, const char *results)
{
    csv_table rows = {0};

    csv_table_read(&rows, format("%s/estimates.csv", results));
    accuracy_print(to, &rows);
    csv_table_free(&rows);
}

/** The bounds of the problem in that folder, as its starter shows them. */
static void put_levels(FILE *to, const char *folder)
{
    const exercise e = problem_read(folder);

    fputs("```text", to);
    levels_print(to, "", &e, NULL);
    fputs("```\n", to);
}

static void put_fresh(FILE *to, const source *page, const char *results)
{
    const char *folder = folder_of(page->name);

    for (size_t i = 0; i < page->count;) {
        const char *table = instruction_in(page->lines[i], "table");
        const char *listing = instruction_in(page->lines[i], "listing");

        fprintf(to, "%s\n", page->lines[i++]);
        if (!has_text(table) && !has_text(listing))
            continue;
        fputc('\n', to);
        if (strcmp(table, "accuracy") == 0)
            put_accuracy(to, results);
        else if (strcmp(table, "levels") == 0)
            put_levels(to, folder);
        else if (has_text(table))
            pivot_write(to, table, results);
        else
            listing_write(to, listing, folder);
        if ((i = end_of_generated(page, i)) > page->count)
            source_fail(page, page->count - 1, "a code block is still open at the end");
        if (i < page->count && page->lines[i][0] != '\0')
            fputc('\n', to);
    }
}

static bool refresh_page(const char *name, const char *results, bool rewrites)
{
    const source page = source_read(name);
    text_builder as_it_is, fresh;

    text_begin(&as_it_is);
    for (size_t i = 0; i < page.count; i++)
        fprintf(as_it_is.stream, "%s\n", page.lines[i]);
    put_fresh(text_begin(&fresh), &page, results);

    const char *after = text_end(&fresh);
    const bool differs = strcmp(text_end(&as_it_is), after) != 0;
    if (differs && rewrites)
        output_write(name, put_text, after);
    return differs;
}

const char *pages_refresh(const char *root, bool rewrites)
{
    const char *results = format("%s/docs/results", root);
    const char *stale = "";
    const words pages = find_paths(
        root, "{README.md,day*/README.md,day*/*/README.md,day*/challenges/*/README.md,docs/*.md}");

    if (pages.count == 0)
        fail(EXIT_FAILED, "cannot find the course's pages in '%s'", root);
    for (size_t i = 0; i < pages.count; i++)
        if (refresh_page(pages.at[i], results, rewrites))
            stale = format("%s %s", stale, pages.at[i] + strlen(root) + 1);
    return stale;
}
