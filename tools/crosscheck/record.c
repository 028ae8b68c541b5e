#include "crosscheck/record.h"

#include "driver/step_id.h"
#include "host/memory.h"
#include "records/columns.h"
#include "sim/public/counts.h"

#include <math.h>
#include <string.h>

/** Or as much as the two rows' own spreads, if that is more. */
#define TOLERANCE 0.05

/** A smaller card takes a smaller batch, so the batch counts only where the record has several. */
static size_t find_record(const csv_table *measured, size_t row, const csv_table *recorded)
{
    static const char *const naming[] = {"step", "size", "dtype", "tune", "kernel", "case"};
    const bool has_several_answers = names_challenges(csv_table_text(measured, row, "step"));
    size_t found = recorded->count;

    for (size_t other = 0; other < recorded->count; other++) {
        size_t same = 0;

        while (same < COUNT_OF(naming) && cells_agree(measured, row, recorded, other, naming[same]))
            same++;
        if (same == COUNT_OF(naming) &&
            (!has_several_answers || cells_agree(measured, row, recorded, other, "title")) &&
            (found == recorded->count || cells_agree(measured, row, recorded, other, "batch")))
            found = other;
    }
    return found;
}

static void print_pair(FILE *to, const csv_table *measured, size_t row, const csv_table *recorded,
                       size_t other, const char *column, const char *remark)
{
    const bool is_ratio = strcmp(column, "ratio") == 0;

    fprintf(
        to, "  %-23s %-24s %-10s %-7s %8s, recorded %8s%s\n", csv_table_text(measured, row, "step"),
        csv_table_text(measured, row, "shape"), csv_table_text(measured, row, "dtype"),
        is_ratio ? csv_table_text(measured, row, "baseline") : column,
        is_ratio ? column_text(measured, row, column) : csv_table_text(measured, row, column),
        is_ratio ? column_text(recorded, other, column) : csv_table_text(recorded, other, column),
        remark);
}

static bool holds(FILE *to, const csv_table *measured, size_t row, const csv_table *recorded,
                  size_t other, const char *column)
{
    const bool is_equal = cells_agree(measured, row, recorded, other, column);

    if (!is_equal)
        print_pair(to, measured, row, recorded, other, column, "  differs");
    return is_equal;
}

/** Their ratios change with the CPU and its load, so they are shown and not counted. */
static bool depends_on_host(const csv_table *s, size_t row)
{
    return strcmp(csv_table_text(s, row, "backend"), "cpu") == 0 ||
           strcmp(csv_table_text(s, row, "baseline"), "link") == 0 ||
           starts_with(csv_table_text(s, row, "unit"), "launches");
}

void record_compare(FILE *to, const csv_table *measured, const csv_table *recorded, comparison *sum)
{
    for (size_t row = 0; row < measured->count; row++) {
        const size_t other = find_record(measured, row, recorded);

        if (strcmp(csv_table_text(measured, row, "status"), "skip") == 0) {
            if (other < recorded->count && !cells_agree(measured, row, recorded, other, "status"))
                fprintf(to, "  %s left out %s: %s\n", csv_table_text(measured, row, "step"),
                        csv_table_text(measured, row, "shape"),
                        csv_table_text(measured, row, "note"));
            continue;
        }
        if (other == recorded->count)
            continue;

        // A copy is no baseline for a ceiling, so there it is the rate itself that is compared.
        const bool is_ceiling = *csv_table_text(measured, row, "unit") != '\0' &&
                                strcmp(csv_table_text(measured, row, "baseline"), "copy") == 0;
        const char *figure = is_ceiling ? "rate" : "ratio";
        const double change =
            csv_table_number(measured, row, figure) / csv_table_number(recorded, other, figure) - 1;
        if (!isnan(change)) {
            const double spread = csv_table_number(measured, row, "spread") +
                                  csv_table_number(recorded, other, "spread");
            const bool is_close = fabs(change) <= fmax(TOLERANCE, spread);
            const bool is_counted = !depends_on_host(measured, row);

            print_pair(to, measured, row, recorded, other, figure,
                       !is_counted ? "  set by the host"
                       : is_close  ? ""
                                   : "  differs");
            sum->ratios += is_counted;
            sum->close_ratios += is_counted && is_close;
        } else if (*csv_table_text(measured, row, "verdict") != '\0') {
            sum->verdicts++;
            sum->equal_verdicts += holds(to, measured, row, recorded, other, "verdict");
        }
        for (counter which = 0;
             which < COUNTER_COUNT && *csv_table_text(measured, row, "lane_slots") != '\0';
             which++) {
            if (*csv_table_text(recorded, other, counter_name(which)) == '\0' &&
                (COUNTER(which) & (ATOMICS_BY_SPACE | BULK_COUNTERS | WGMMA_COUNTERS)))
                continue; // A file of an earlier version need not have these.
            sum->counts++;
            sum->equal_counts += holds(to, measured, row, recorded, other, counter_name(which));
        }
    }
    for (size_t row = 0; row < recorded->count; row++) {
        if (find_record(recorded, row, measured) < measured->count)
            continue;
        fprintf(to, "  %-23s %-24s %-10s is in the record, and was not measured\n",
                csv_table_text(recorded, row, "step"), csv_table_text(recorded, row, "shape"),
                csv_table_text(recorded, row, "dtype"));
        sum->missing++;
    }
}
