#include "sim/public/counts.h"

#include <string.h>

static const struct {
    const char *name, *heading;
} counters[COUNTER_COUNT] = {
    [GLOBAL_REQUESTS] = {"global_requests", "requests"},
    [GLOBAL_LINES] = {"global_lines", "lines"},
    [GLOBAL_SECTORS] = {"global_sectors", "sectors"},
    [SHARED_WAVEFRONTS] = {"shared_wavefronts", "wavefronts"},
    [BANK_CONFLICTS] = {"bank_conflicts", "conflicts"},
    [LANE_SLOTS] = {"lane_slots", "lane slots"},
    [DIVERGENT_BRANCHES] = {"divergent_branches", "divergent"},
    [ATOMICS] = {"atomics", "atomics"},
    [BARRIERS] = {"barriers", "barriers"},
    [ACTIVE_LANES] = {"active_lanes", "active"},
    [SHARED_REQUESTS] = {"shared_requests", "shared"},
    [LAUNCHES] = {"launches", "launches"},
    [SHARED_ATOMICS] = {"shared_atomics", "in shared"},
    [GLOBAL_ATOMICS] = {"global_atomics", "in global"},
    [BULK_COPIES] = {"bulk_copies", "TMA copies"},
    [BULK_READ_BYTES] = {"bulk_read_bytes", "bytes in"},
    [BULK_WRITTEN_BYTES] = {"bulk_written_bytes", "bytes out"},
    [WGMMAS] = {"wgmmas", "wgmmas"},
    [WGMMA_SHARED_BYTES] = {"wgmma_shared_bytes", "bytes read"},
};

const char *counter_name(counter which)
{
    return counters[which].name;
}

const char *counter_heading(counter which)
{
    return counters[which].heading;
}

void counts_add(counts *sum, const counts *more)
{
    for (int i = 0; i < COUNTER_COUNT; i++)
        sum->of[i] += more->of[i];
}

void counts_set_in_row(csv_table *rows, size_t row, const counts *c)
{
    for (int i = 0; i < COUNTER_COUNT; i++)
        csv_table_set(rows, row, counters[i].name, c != NULL ? format("%lu", c->of[i]) : "");
}

void counts_print(FILE *to, const counts *c, counter_set shown)
{
    static const counter order[] = {
        LAUNCHES,           GLOBAL_REQUESTS, GLOBAL_LINES,       GLOBAL_SECTORS, SHARED_WAVEFRONTS,
        BANK_CONFLICTS,     ATOMICS,         SHARED_ATOMICS,     GLOBAL_ATOMICS, BARRIERS,
        LANE_SLOTS,         ACTIVE_LANES,    DIVERGENT_BRANCHES, BULK_COPIES,    BULK_READ_BYTES,
        BULK_WRITTEN_BYTES, WGMMAS,          WGMMA_SHARED_BYTES};

    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        const char *heading = counters[order[i]].heading;
        const int width = strlen(heading) > 8 ? 10 : 8;

        if (!(shown & COUNTER(order[i])))
            continue;
        if (c == NULL)
            fprintf(to, " %*s", width, heading);
        else
            fprintf(to, " %*lu", width, c->of[order[i]]);
    }
}
