#include "exercises/hints.h"

#include "exercises/workspace.h"
#include "host/memory.h"
#include "host/output_file.h"
#include "toolchain/source.h"

#include <unistd.h>

const char *lesson_of(const exercise *e)
{
    return format("%s/README.md", folder_of(exercise_source(e)));
}

/** The Markdown of the fold that opens at that line, without comments and the fences round code. */
static const char *fold_text(const source *page, size_t start)
{
    const char *text = "", *gap = "";
    bool is_in_code = false;

    for (size_t i = start + 1; i < source_find(page, start, "</details>"); i++) {
        const char *line = page->lines[i];

        if (starts_with(line, "```")) {
            is_in_code = !is_in_code;
        } else if (*line == '\0') {
            gap = has_text(text) ? "\n" : "";
        } else if (!starts_with(line, "<!-- ")) {
            text = format("%s%s%s%s\n", text, gap, is_in_code ? "    " : "", line);
            gap = "";
        }
    }
    return text;
}

static words hints_of(const exercise *e)
{
    const char *opening =
        is_problem(e) ? "<details><!-- hint -->" : format("<details><!-- hint %s -->", e->id);
    const source page = access(lesson_of(e), R_OK) == 0 ? source_read(lesson_of(e)) : (source){0};
    words hints = {0};

    for (size_t i = 0; i < page.count; i++)
        if (starts_with(page.lines[i], opening))
            WORDS_ADD(&hints, fold_text(&page, i));
    return hints;
}

static void put_count(FILE *file, const void *count)
{
    fprintf(file, "hints %zu\n", *(const size_t *)count);
}

void hints_print_next(const exercise *e)
{
    const words hints = hints_of(e);
    const char *record = workspace_hidden_file(e, "hints");
    const size_t recorded = system_number(record, "hints ", 1);
    const size_t had = recorded == SIZE_MAX ? 0 : recorded, count = had + 1;

    if (hints.count == 0) {
        printf("%s has no hints.\n", e->id);
        return;
    }
    for (size_t i = had < hints.count ? had : 0; i < count && i < hints.count; i++)
        printf("%s, hint %zu of %zu:\n\n%s\n", e->id, i + 1, hints.count, hints.at[i]);
    if (count >= hints.count)
        printf("There is no further hint. The lesson is %s.\n", from_current_folder(lesson_of(e)));
    if (workspace_standing(e) != NOT_STARTED)
        output_write(record, put_count, &count);
}
