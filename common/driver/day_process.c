#include "driver/day_process.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "sim/public/html.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void add(words *line, bool wanted, const char *option, const char *value)
{
    if (wanted)
        WORDS_ADD(line, option, value);
}

void day_process_run(const char *program, const options *o, result_list *results)
{
    FILE *rows = scratch_file();
    words line = {0};

    WORDS_ADD(&line, program, "--results", descriptor_path(rows), "--seed", format("%lu", o->seed));
    add(&line, o->batch > 0, "--batch", format("%zu", o->batch));
    add(&line, o->size_text != NULL, "--size", o->size_text);
    add(&line, o->types_text != NULL, "--dtype", o->types_text);
    add(&line, o->tune_text != NULL, "--tune", o->tune_text);
    add(&line, o->op != SUM, "--op", reduction_name(o->op));
    add(&line, o->counters, "--counters", NULL);
    add(&line, o->lists_counters, "--by", grouping_name(o->by));
    add(&line, o->order != ORDER_FORWARD, "--order", block_order_name(o->order));
    add(&line, o->estimates_for != NO_ESTIMATE, "--card", estimate_card_option(o->estimates_for));
    add(&line, o->sections != NULL, "--sections", o->sections);
    add(&line, o->replay != NULL, "--replay", o->replay);
    add(&line, o->kernels_only, "--kernels-only", NULL);
    add(&line, o->id != NULL, "--", o->id);

    const int ending = process_run(line.at);
    if (ending != EXIT_SUCCESS)
        exit(ending == EXIT_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED); // It has said why.
    for (result row; result_receive(rows, &row);)
        *APPEND(results->rows, results->count) = row;
    fclose(rows);
}

FILE *page_begin(options *o)
{
    FILE *sections = o->html != NULL ? scratch_file() : NULL;

    if (sections != NULL)
        o->sections = descriptor_path(sections);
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

    for (size_t i = 0; file != NULL && i < results->count; i++)
        result_send(file, results->rows[i]);
    if (file == NULL || (ferror(file) | fclose(file)))
        fail(EXIT_FAILED, "cannot write '%s': %s", path, strerror(errno));
}
