#include "driver/day_process.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "sim/public/html.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *words[40];
    size_t count;
} command_line;

static void add(command_line *line, bool wanted, const char *option, const char *value)
{
    if (wanted)
        line->words[line->count++] = option;
    if (wanted && value != NULL)
        line->words[line->count++] = value;
}

void day_process_run(const char *program, const options *o, result_list *results)
{
    FILE *rows = scratch_file();
    const label rows_path = descriptor_path(rows), seed = label_of("%lu", o->seed),
                batch = label_of("%zu", o->batch);
    command_line line = {{program}, 1};

    add(&line, true, "--results", rows_path.chars);
    add(&line, true, "--seed", seed.chars);
    add(&line, o->batch > 0, "--batch", batch.chars);
    add(&line, o->size_text != NULL, "--size", o->size_text);
    add(&line, o->types_text != NULL, "--dtype", o->types_text);
    add(&line, o->tune_text != NULL, "--tune", o->tune_text);
    add(&line, o->op != SUM, "--op", reduction_name(o->op));
    add(&line, o->counters, "--counters", NULL);
    add(&line, o->lists_counters, "--by", grouping_name(o->by));
    add(&line, o->order != ORDER_FORWARD, "--order", block_order_name(o->order));
    add(&line, o->estimates_for != NO_ESTIMATE, "--card", estimate_card_option(o->estimates_for));
    add(&line, o->sections != NULL, "--sections", o->sections);
    add(&line, o->kernels_only, "--kernels-only", NULL);
    add(&line, o->id != NULL, "--", o->id);

    const int ending = process_run(line.words);
    if (ending != EXIT_SUCCESS)
        exit(ending == EXIT_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED); // It has said why.
    for (result row; fread(&row, sizeof row, 1, rows) == 1;)
        *APPEND(results->rows, results->count) = row;
    fclose(rows);
}

FILE *page_begin(options *o)
{
    static label path;
    FILE *sections = o->html != NULL ? scratch_file() : NULL;

    if (sections != NULL) {
        path = descriptor_path(sections);
        o->sections = path.chars;
    }
    return sections;
}

void page_end(const options *o, FILE *sections)
{
    if (sections == NULL)
        return;
    html_write_page(o->html, sections);
    fclose(sections);
}

void day_process_hand_over(const result_list *results, const char *path)
{
    FILE *file = fopen(path, "ab");

    if (file == NULL ||
        (results->count > 0 &&
         fwrite(results->rows, sizeof(result), results->count, file) != results->count) ||
        fclose(file) != 0)
        fail(EXIT_FAILED, "cannot write '%s': %s", path, strerror(errno));
}
