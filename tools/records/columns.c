#include "records/columns.h"

#include "host/fail.h"
#include "host/memory.h"
#include "step/element.h"

#include <math.h>
#include <string.h>

typedef enum { TEXT, NUMBER, TIME, ERROR, PERCENT } column_format;

typedef struct {
    const char *name, *heading;
    column_format format;
    const char *from; /**< The column that it is worked out from, if it is not in the file. */
    double (*factor)(const csv_table *s, size_t row);
} column;

static double per_vector(const csv_table *s, size_t row)
{
    return 1 / csv_table_number(s, row, "batch");
}

static double in_copies(const csv_table *s, size_t row)
{
    return csv_table_number(s, row, "ratio") / csv_table_number(s, row, "time_us");
}

static double per_element(const csv_table *s, size_t row)
{
    return per_vector(s, row) / exp2(csv_table_number(s, row, "size"));
}

static double lanes_per_element(const csv_table *s, size_t row)
{
    return 32 * per_element(s, row);
}

static double per_copy(const csv_table *s, size_t row)
{
    element_type type = 0;

    while (type + 1 < TYPE_COUNT &&
           strcmp(facts_of(type).name, csv_table_text(s, row, "dtype")) != 0)
        type++;
    return per_element(s, row) / (2.0 * (double)bytes_of(type));
}

static double as_percent(const csv_table *s, size_t row)
{
    (void)s, (void)row;
    return 100;
}

static const column columns[] = {
    {"step", "Step"},
    {"number", "Step"},
    {"title", "Idea"},
    {"shape", "Shape"},
    {"size", "Size"},
    {"n", "N", TEXT, "size"},
    {"batch", "Batch"},
    {"dtype", "Type"},
    {"case", "Call"},
    {"card", "Card"},
    {"tune", "`--tune`"},
    {"time_us", "Time", TIME},
    {"vector_us", "One vector", TIME, "time_us", per_vector},
    {"host_us", "Host time", TIME},
    {"spread", "Spread", PERCENT, "spread", as_percent},
    {"copies", "Copies", NUMBER, "ratio"},
    {"ratio", "Over the baseline", NUMBER},
    {"library_ratio", "Over cuBLAS", NUMBER},
    {"over_library", "Over the library", NUMBER, "library_ratio"},
    {"tf32_ratio", "Over cuBLAS in TF32", NUMBER, "library_ratio"},
    {"rate", "Rate", NUMBER},
    {"gflops", "GFLOP/s", NUMBER, "rate"},
    {"gflops", "GFLOP/s", NUMBER, "rate"},
    {"unit", "Unit"},
    {"error", "Error", ERROR},
    {"difference", "From the peer", ERROR},
    {"conversion", "Conversion", NUMBER, "conversion_us", in_copies},
    {"layout", "Layout", NUMBER, "layout_us", in_copies},
    {"mma", "MMA", NUMBER, "mma_us", in_copies},
    {"reconstruction", "Reconstruction", NUMBER, "reconstruction_us", in_copies},
    {"slowest_phase", "Slowest launch", NUMBER},
    {"launches", "Launches"},
    {"global_requests", "Requests"},
    {"global_lines", "Lines"},
    {"global_sectors", "Sectors"},
    {"shared_wavefronts", "Wavefronts"},
    {"bank_conflicts", "Conflicts"},
    {"barriers", "Barriers"},
    {"bulk_read_bytes", "Bytes that TMA reads"},
    {"divergent_branches", "Divergent"},
    {"lane_slots", "Lane slots"},
    {"kernel", "Kernel"},
    {"dram", "DRAM", PERCENT},
    {"l2", "L2", PERCENT},
    {"l1", "L1, shared", PERCENT},
    {"issue", "Issue", PERCENT},
    {"warps", "Warps", PERCENT},
    {"trips", "Trips", NUMBER, "dram_bytes", per_copy},
    {"per_element", "Instructions an element", NUMBER, "instructions", lanes_per_element},
    {"verdict", "Verdict"},
};

static const column *column_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (strcmp(columns[i].name, name) == 0)
            return &columns[i];
    fail(EXIT_BAD_INPUT, "a table cannot have a column '%s'", name);
}

const char *column_heading(const char *name)
{
    return column_named(name)->heading;
}

const char *column_text(const csv_table *s, size_t row, const char *name)
{
    const column *c = column_named(name);
    const char *source = c->from != NULL ? c->from : name,
               *slash = strrchr(csv_table_text(s, row, "step"), '/');
    const double value =
        csv_table_number(s, row, source) * (c->factor != NULL ? c->factor(s, row) : 1);

    if (strcmp(name, "number") == 0)
        return format("%s %s", slash != NULL ? slash + 1 : "", csv_table_text(s, row, "title"));
    if (c->format == TEXT)
        return format("%s", csv_table_text(s, row, source));
    if (isnan(value))
        return "";
    switch (c->format) {
    case TIME: return time_text(value);
    case ERROR: return format("%.1e", value);
    case PERCENT: return format("%.*f%%", value < 10, value);
    default: return ratio_text(value);
    }
}

bool cells_agree(const csv_table *a, size_t row_a, const csv_table *b, size_t row_b,
                 const char *name)
{
    return strcmp(csv_table_text(a, row_a, name), csv_table_text(b, row_b, name)) == 0;
}
