#include "driver/result.h"

#include "host/csv.h"
#include "host/fail.h"
#include "host/output_file.h"

#include <stdlib.h>

const char *status_name(status s)
{
    return (const char *[]){
        [STATUS_FAIL] = "fail", [STATUS_PASS] = "pass", [STATUS_SKIP] = "skip"}[s];
}

static void put_number(FILE *csv, const char *format, double number)
{
    fputc(',', csv);
    if (isfinite(number))
        fprintf(csv, format, number);
}

static void put_phases(FILE *csv, const result *r)
{
    for (phase_kind kind = 0; kind < PHASE_COUNT; kind++) {
        put_number(csv, "%.0f", has_phases(r) ? r->phases.bytes[kind] : NAN);
        put_number(csv, "%.3f", has_phases(r) ? r->phases.time_us[kind] : NAN);
    }
    put_number(csv, "%.4f", has_phases(r) ? slowest_phase(r) : NAN);
}

static void put_counts(FILE *csv, const result *r)
{
    if (has_counts(r))
        counts_put_csv(csv, &r->counts);
    for (int column = 0; !has_counts(r) && column < COUNTER_COUNT; column++)
        fputc(',', csv);
}

static void put_rows(FILE *csv, const void *content)
{
    const result_list *results = content;

    fputs("step,backend,shape,dtype,status,error,time_us,spread,baseline,ratio,"
          "size,batch,card,cache,title,note,library,library_ratio",
          csv);
    counts_put_csv(csv, NULL);
    for (phase_kind kind = 0; kind < PHASE_COUNT; kind++)
        fprintf(csv, ",%s_bytes,%s_us", phase_name(kind), phase_name(kind));
    fputs(",slowest_phase,tune,rate,unit", csv);
    estimate_put_csv(csv, NULL);
    fputc('\n', csv);
    for (size_t i = 0; i < results->count; i++) {
        const result *r = &results->rows[i];

        fprintf(csv, "%s,%s,%s,%s,%s", r->step.chars, r->backend.chars, r->shape.chars,
                r->dtype.chars, status_name(r->status));
        put_number(csv, "%.3e", r->error);
        put_number(csv, "%.3f", r->time.median_us);
        put_number(csv, "%.4f", r->time.spread);
        csv_put_text(csv, r->baseline.chars);
        put_number(csv, "%.4f", r->ratio);
        fprintf(csv, ",%s,%zu", r->size.chars, r->batch);
        csv_put_text(csv, r->card.chars);
        csv_put_text(csv, r->cache.chars);
        csv_put_text(csv, r->title.chars);
        csv_put_text(csv, r->note.chars);
        csv_put_text(csv, r->library.chars);
        put_number(csv, "%.4f", r->library_ratio);
        put_counts(csv, r);
        put_phases(csv, r);
        csv_put_text(csv, r->tune.chars);
        put_number(csv, "%.6g", r->rate > 0 ? r->rate : NAN);
        csv_put_text(csv, r->unit.chars);
        estimate_put_csv(csv, &r->estimate);
        fputc('\n', csv);
    }
}

void results_write_csv(const result_list *results, const char *path)
{
    fflush(stdout); // The path may be /dev/stdout.
    output_write(path, put_rows, results);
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
