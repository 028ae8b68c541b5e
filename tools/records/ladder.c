#include "records/ladder.h"

#include "host/words.h"
#include "records/recorded_times.h"

#include <string.h>

#define STEP_COLUMNS "  %-13s %-30s %-9s"
#define SIZE_COLUMNS " %12s %8s"
#define ESTIMATE_COLUMNS " %-21s %9s %9s  %s\n"

enum { SECTOR_BYTES = 32 };

/** With `--counters`, a GPU's rows are followed by the simulator's, which are not its ladder. */
static bool is_rung(const result *r, const result_list *results)
{
    return strstr(r->step, "/fwt/") != NULL && strcmp(r->card, results->rows[0].card) == 0;
}

static bool is_same_rung(const result *a, const result *b)
{
    return strcmp(a->step, b->step) == 0 && strcmp(a->dtype, b->dtype) == 0;
}

static const result *find(const result_list *results, const result *like, const char *size)
{
    for (const result *r = results->rows; r < results->rows + results->count; r++)
        if (is_rung(r, results) && (like == NULL || is_same_rung(r, like)) &&
            (size == NULL || strcmp(r->size, size) == 0))
            return r;
    return NULL;
}

static void print_cell(FILE *to, const result *r, bool is_timed)
{
    if (r == NULL || r->status == STATUS_SKIP)
        fprintf(to, SIZE_COLUMNS, "-", "");
    else if (has_counts(r))
        fprintf(to, SIZE_COLUMNS, "verified",
                ratio_text(SECTOR_BYTES * (double)r->counts.of[GLOBAL_SECTORS] / r->copy_bytes));
    else if (r->status == STATUS_FAIL || !is_timed)
        fprintf(to, SIZE_COLUMNS, r->status == STATUS_FAIL ? "FAIL" : "verified", "");
    else
        fprintf(to, SIZE_COLUMNS, time_text(r->time.median_us / (double)r->batch),
                ratio_text(r->ratio));
}

void ladder_print(FILE *to, const result_list *results)
{
    const result *first = find(results, NULL, NULL), *end = results->rows + results->count;
    words sizes = {0};

    if (first == NULL)
        return;
    for (const result *r = first; r < end; r++)
        if (find(results, NULL, r->size) == r)
            WORDS_ADD(&sizes, r->size);

    const bool is_timed = has_text(first->baseline);
    fprintf(to, "\nThe ladder on %s%s\n" STEP_COLUMNS, first->card,
            is_timed ? ": time for one vector, and in copies of the same array"
                     : ": sectors asked for, over those of a copy. Times need a GPU.",
            "step", "", "type");
    for (size_t i = 0; i < sizes.count; i++)
        fprintf(to, SIZE_COLUMNS, format("N = %s", sizes.at[i]), is_timed ? "copies" : "traffic");
    fputc('\n', to);

    for (const result *r = first; r < end; r++) {
        if (find(results, r, NULL) != r)
            continue;
        fprintf(to, STEP_COLUMNS, r->step, r->title, r->dtype);
        for (size_t i = 0; i < sizes.count; i++)
            print_cell(to, find(results, r, sizes.at[i]), is_timed);
        fputc('\n', to);
    }
}

void ladder_print_estimates(FILE *to, const result_list *results)
{
    const result *first = find(results, NULL, NULL), *end = results->rows + results->count;

    if (first == NULL)
        return;

    const char *card = estimate_card_name(first->estimated_for);
    csv_table record = recorded_times(first->estimated_for);
    fprintf(to, "\nThe ladder: estimates for an %s, beside the times that were measured on one\n",
            card);
    fprintf(to, STEP_COLUMNS ESTIMATE_COLUMNS, "step", "", "type", "shape", "estimated", "measured",
            "bound by");
    for (const result *r = first; r < end; r++)
        if (is_rung(r, results) && r->estimate.time_us > 0)
            fprintf(to, STEP_COLUMNS ESTIMATE_COLUMNS, r->step, r->title, r->dtype, r->shape,
                    time_text(r->estimate.time_us), time_text(recorded_time_of(&record, r)),
                    bottleneck_title(r->estimate.bound));
    csv_table_free(&record);
}
