#include "agreement.h"

#include "host/fail.h"

#include <string.h>

static bool is_same_kernel(const launch_row *a, const launch_row *b)
{
    return strcmp(a->kernel.chars, b->kernel.chars) == 0 &&
           strcmp(a->source.chars, b->source.chars) == 0 &&
           strcmp(a->program.chars, b->program.chars) == 0;
}

static void require_same_launches(const launch_table *simulated, const launch_table *measured)
{
    bool same = simulated->count == measured->count;

    // The two spell template arguments differently.
    for (size_t i = 0; same && i < simulated->count; i++) {
        const char *name = simulated->rows[i].kernel.chars;

        same = strstr(measured->rows[i].kernel.chars,
                      label_of("%.*s", (int)strcspn(name, "<"), name).chars) != NULL;
    }
    if (!same)
        fail(EXIT_FAILED,
             "the simulator's %zu launches are not the card's %zu. If a step has changed, record "
             "again\n"
             "on an H100: ./course crosscheck --csv docs/h100_counters.csv",
             simulated->count, measured->count);
}

static bool launch_agrees(const launch_row *simulated, const launch_row *measured)
{
    bool agrees = true;

    for (int i = 0; i < COMPARED_COUNT; i++) {
        const counter which = compared_counters[i];

        if (simulated->counts.of[which] != measured->counts.of[which]) {
            printf("%s in %s: %s is %lu, and %lu on the card\n", simulated->kernel.chars,
                   simulated->source.chars, counter_name(which), simulated->counts.of[which],
                   measured->counts.of[which]);
            agrees = false;
        }
    }
    return agrees;
}

agreement compare_launches(const launch_table *simulated, const launch_table *measured)
{
    const launch_row *rows = simulated->rows;
    agreement found = {0};

    require_same_launches(simulated, measured);
    for (size_t first = 0; first < simulated->count; first++) {
        bool is_new = true, agrees = true;

        for (size_t i = 0; i < first; i++)
            is_new &= !is_same_kernel(&rows[i], &rows[first]);
        for (size_t i = first; is_new && agrees && i < simulated->count; i++)
            agrees = !is_same_kernel(&rows[i], &rows[first]) ||
                     launch_agrees(&rows[i], &measured->rows[i]);
        found.kernels += is_new;
        found.agreeing += is_new && agrees;
        if (!agrees)
            found.misses = message_of("%s%s ", found.misses.chars, rows[first].kernel.chars);
    }
    return found;
}
