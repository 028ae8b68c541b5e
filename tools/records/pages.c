#include "records/pages.h"

#include "host/fail.h"
#include "host/output_file.h"
#include "records/accuracy.h"
#include "records/listing.h"
#include "records/pivot.h"
#include "toolchain/build.h"
#include "toolchain/source.h"

#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static void put_text(FILE *file, const void *text)
{
    fputs(text, file);
}

/** What stands between `<!-- KIND ` and ` -->`. Empty if the line is no such comment. */
static message instruction_in(const char *line, const char *kind)
{
    const label opening = label_of("<!-- %s ", kind);
    const char *end = strstr(line, " -->");

    if (!starts_with(line, opening.chars) || end == NULL)
        return (message){0};
    line += strlen(opening.chars);
    return message_of("%.*s", (int)(end - line), line);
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

    csv_table_read(&rows, path_of("%s/estimates.csv", results).chars);
    accuracy_print(to, &rows);
    csv_table_free(&rows);
}

static void put_fresh(FILE *to, const source *page, const char *results)
{
    path name = page->name;
    const char *folder = dirname(name.chars);

    for (size_t i = 0; i < page->count;) {
        const message table = instruction_in(page->lines[i], "table");
        const message listing = instruction_in(page->lines[i], "listing");

        fprintf(to, "%s\n", page->lines[i++]);
        if (table.chars[0] == '\0' && listing.chars[0] == '\0')
            continue;
        fputc('\n', to);
        if (strcmp(table.chars, "accuracy") == 0)
            put_accuracy(to, results);
        else if (table.chars[0] != '\0')
            pivot_write(to, table.chars, results);
        else
            listing_write(to, listing.chars, folder);
        if ((i = end_of_generated(page, i)) > page->count)
            source_fail(page, page->count - 1, "a code block is still open at the end");
        if (i < page->count && page->lines[i][0] != '\0')
            fputc('\n', to);
    }
}

static bool refresh_page(const char *name, const char *results, bool rewrites)
{
    source page = source_read(name);
    char *before, *after;
    size_t before_size, after_size;
    FILE *as_it_is = open_memstream(&before, &before_size),
         *fresh = open_memstream(&after, &after_size);

    for (size_t i = 0; i < page.count; i++)
        fprintf(as_it_is, "%s\n", page.lines[i]);
    put_fresh(fresh, &page, results);
    fclose(as_it_is);
    fclose(fresh);

    const bool differs = strcmp(before, after) != 0;
    if (differs && rewrites)
        output_write(name, put_text, after);
    free(before);
    free(after);
    source_free(&page);
    return differs;
}

message pages_refresh(const char *root, bool rewrites)
{
    const path results = path_of("%s/docs/results", root);
    message stale = {0};
    glob_t pages;

    glob(path_of("%s/{README.md,day*/README.md,day*/*/README.md,docs/*.md}",
                 glob_escaped(root).chars)
             .chars,
         GLOB_BRACE, NULL, &pages);
    if (pages.gl_pathc == 0)
        fail(EXIT_FAILED, "cannot find the course's pages in '%s'", root);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        if (refresh_page(pages.gl_pathv[i], results.chars, rewrites))
            stale = message_of("%s %s", stale.chars, pages.gl_pathv[i] + strlen(root) + 1);
    globfree(&pages);
    return stale;
}
