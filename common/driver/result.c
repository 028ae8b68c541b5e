#include "driver/result.h"

#include "host/fail.h"

#include <stdlib.h>
#include <string.h>

const char *status_name(status s)
{
    return (const char *[]){
        [STATUS_FAIL] = "fail", [STATUS_PASS] = "pass", [STATUS_SKIP] = "skip"}[s];
}

static void set_phases(csv_table *rows, size_t row, const result *r)
{
    for (phase_kind kind = 0; kind < PHASE_COUNT; kind++) {
        csv_table_set_number(rows, row, format("%s_bytes", phase_name(kind)), "%.0f",
                             has_phases(r) ? r->phases.bytes[kind] : NAN);
        csv_table_set_number(rows, row, format("%s_us", phase_name(kind)), "%.3f",
                             has_phases(r) ? r->phases.time_us[kind] : NAN);
    }
    csv_table_set_number(rows, row, "slowest_phase", "%.4f",
                         has_phases(r) ? slowest_phase(r) : NAN);
}

static void set_row(csv_table *rows, size_t row, const result *r)
{
    csv_table_set(rows, row, "step", r->step);
    csv_table_set(rows, row, "backend", r->backend);
    csv_table_set(rows, row, "shape", r->shape);
    csv_table_set(rows, row, "dtype", r->dtype);
    csv_table_set(rows, row, "status", status_name(r->status));
    csv_table_set_number(rows, row, "error", "%.3e", r->error);
    csv_table_set_number(rows, row, "time_us", "%.3f", r->time.median_us);
    csv_table_set_number(rows, row, "spread", "%.4f", r->time.spread);
    csv_table_set(rows, row, "baseline", r->baseline);
    csv_table_set_number(rows, row, "ratio", "%.4f", r->ratio);
    csv_table_set(rows, row, "size", r->size);
    csv_table_set(rows, row, "batch", format("%zu", r->batch));
    csv_table_set(rows, row, "card", r->card);
    csv_table_set(rows, row, "cache", r->cache);
    csv_table_set(rows, row, "title", r->title);
    csv_table_set(rows, row, "note", r->note);
    csv_table_set(rows, row, "library", r->library);
    csv_table_set_number(rows, row, "library_ratio", "%.4f", r->library_ratio);
    counts_set_in_row(rows, row, has_counts(r) ? &r->counts : NULL);
    set_phases(rows, row, r);
    csv_table_set(rows, row, "tune", r->tune);
    csv_table_set_number(rows, row, "rate", "%.6g", r->rate > 0 ? r->rate : NAN);
    csv_table_set(rows, row, "unit", r->unit);
    estimate_set_in_row(rows, row, &r->estimate);
}

void results_write_csv(const result_list *results, const char *path)
{
    csv_table rows = {0};

    set_row(&rows, CSV_NO_ROW, &(result){0});
    for (size_t i = 0; i < results->count; i++)
        set_row(&rows, csv_table_add_row(&rows), &results->rows[i]);
    csv_table_write(&rows, path);
    csv_table_free(&rows);
}

#define TEXTS_OF(r)                                                                        \
    (const char **[])                                                                      \
    {                                                                                      \
        &(r).step, &(r).title, &(r).backend, &(r).card, &(r).shape, &(r).dtype, &(r).size, \
            &(r).baseline, &(r).library, &(r).unit, &(r).tune, &(r).cache, &(r).note, NULL \
    }

void result_send(FILE *to, result r)
{
    fwrite(&r, sizeof r, 1, to);
    for (const char ***text = TEXTS_OF(r); *text != NULL; text++)
        fwrite(or_empty(**text), strlen(or_empty(**text)) + 1, 1, to);
}

bool result_receive(FILE *from, result *r)
{
    bool is_whole = fread(r, sizeof *r, 1, from) == 1;
    char *chars = NULL;
    size_t room = 0;

    for (const char ***text = TEXTS_OF(*r); *text != NULL; text++) {
        is_whole = is_whole && getdelim(&chars, &room, '\0', from) > 0;
        **text = is_whole ? format("%s", chars) : "";
    }
    free(chars);
    return is_whole;
}

int results_conclude(const result_list *results)
{
    size_t totals[3] = {0};

    for (size_t i = 0; i < results->count; i++)
        totals[results->rows[i].status]++;
    printf("\n%zu passed, %zu failed, %zu skipped\n", totals[STATUS_PASS], totals[STATUS_FAIL],
           totals[STATUS_SKIP]);
    if (totals[STATUS_FAIL] > 0)
        return EXIT_FAILED;
    if (totals[STATUS_PASS] == 0)
        fail(EXIT_BAD_INPUT, "nothing ran: every step refused, for the reason beside it");
    return EXIT_SUCCESS;
}
