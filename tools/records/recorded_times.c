#include "records/recorded_times.h"

#include "host/memory.h"

#include <math.h>
#include <string.h>

static size_t find(const csv_table *times, const char *step_id, const char *shape,
                   const char *dtype)
{
    size_t row = 0;

    while (row < times->count && (strcmp(csv_table_text(times, row, "step"), step_id) != 0 ||
                                  strcmp(csv_table_text(times, row, "shape"), shape) != 0 ||
                                  strcmp(csv_table_text(times, row, "dtype"), dtype) != 0))
        row++;
    return row;
}

/** A step whose data lay in no cache of the card was timed on the host. */
static bool is_kernel_time(const csv_table *all, size_t row)
{
    return csv_table_number(all, row, "time_us") > 0 &&
           (*csv_table_text(all, row, "cache") != '\0' || *csv_table_text(all, row, "set") != '\0');
}

const char *recorded_folder(estimate_card which)
{
    return format("%s/docs/results%s", course_root(), which == ESTIMATE_FOR_H200 ? "/h200" : "");
}

estimate_card nearer_recorded_card(double bytes_per_sm_clock)
{
    const double of_h100 = 12.8, of_h200 = 18.4;

    return bytes_per_sm_clock > sqrt(of_h100 * of_h200) ? ESTIMATE_FOR_H200 : ESTIMATE_FOR_H100;
}

csv_table recorded_times(estimate_card which)
{
    static const char *const kept[] = {"step", "shape", "dtype", "size",   "batch",
                                       "tune", "card",  "set",   "time_us"};
    csv_table all = {0}, times = {0};
    const words files = find_paths(recorded_folder(which), "{day*,library,ordinary}.csv");

    for (size_t i = 0; i < files.count; i++)
        csv_table_read(&all, files.at[i]);
    for (size_t row = 0; row < all.count; row++) {
        if (!is_kernel_time(&all, row) ||
            find(&times, csv_table_text(&all, row, "step"), csv_table_text(&all, row, "shape"),
                 csv_table_text(&all, row, "dtype")) < times.count)
            continue;

        const size_t added = csv_table_add_row(&times);
        for (size_t i = 0; i < COUNT_OF(kept); i++)
            csv_table_set(&times, added, kept[i], csv_table_text(&all, row, kept[i]));
    }
    csv_table_free(&all);
    return times;
}

double recorded_time_of(const csv_table *times, const result *r)
{
    const size_t row = find(times, r->step, r->shape, r->dtype);

    return row < times->count ? csv_table_number(times, row, "time_us") : NAN;
}
