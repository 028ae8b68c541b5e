#include "crosscheck/agreement.h"

#include "host/fail.h"
#include "toolchain/days.h"

#include <string.h>

static bool is_same_kernel(const launch_row *a, const launch_row *b)
{
    return strcmp(a->kernel, b->kernel) == 0 && strcmp(a->source, b->source) == 0 &&
           strcmp(a->program, b->program) == 0;
}

static void require_same_launches(const launch_table *simulated, const launch_table *measured)
{
    bool same = simulated->count == measured->count;

    // The two spell template arguments differently.
    for (size_t i = 0; same && i < simulated->count; i++) {
        const char *name = simulated->rows[i].kernel;

        same =
            strstr(measured->rows[i].kernel, format("%.*s", (int)strcspn(name, "<"), name)) != NULL;
    }
    if (!same)
        fail(EXIT_FAILED,
             "the simulator's %zu launches are not the card's %zu. If a step has changed, record "
             "again\n"
             "on an H100: ./course crosscheck --csv docs/h100_counters.csv",
             simulated->count, measured->count);
}

static bool is_equal(const launch_row *simulated, const counts *measured, bool tells)
{
    bool agrees = true;

    for (int i = 0; i < COMPARED_COUNT; i++) {
        const counter which = compared_counters[i];

        agrees &= simulated->counts.of[which] == measured->of[which];
        if (tells && simulated->counts.of[which] != measured->of[which])
            printf("%s in %s: %s is %lu, and %ld on the card\n", simulated->kernel,
                   simulated->source, counter_name(which), simulated->counts.of[which],
                   (int64_t)measured->of[which]);
    }
    return agrees;
}

/** The count from addresses also has what `wgmma` reads, so it can exceed the hardware's. */
static counts without_repeats(const launch_row *measured)
{
    const uint64_t all = measured->counts.of[SHARED_WAVEFRONTS];
    const uint64_t repeats =
        all > measured->address_wavefronts ? all - measured->address_wavefronts : 0;
    counts c = measured->counts;

    c.of[SHARED_WAVEFRONTS] -= repeats;
    c.of[BANK_CONFLICTS] -= repeats;
    return c;
}

static void add_kernel(share *s, const launch_row *kernel, bool agrees)
{
    s->kernels++;
    s->agreeing += agrees;
    if (!agrees)
        s->misses = format("%s%.*s ", or_empty(s->misses), (int)strcspn(kernel->source, ":"),
                           kernel->source);
}

agreement compare_launches(const launch_table *simulated, const launch_table *measured)
{
    const launch_row *rows = simulated->rows;
    const words overlapping_days = course_facts("overlapping_days");
    agreement found = {0};

    require_same_launches(simulated, measured);
    for (size_t first = 0; first < simulated->count; first++) {
        bool is_new = true, by_hardware = true, by_addresses = true;

        for (size_t i = 0; i < first; i++)
            is_new &= !is_same_kernel(&rows[i], &rows[first]);
        if (!is_new)
            continue;
        for (size_t i = first; by_addresses && i < simulated->count; i++) {
            if (is_same_kernel(&rows[i], &rows[first]) &&
                !is_equal(&rows[i], &measured->rows[i].counts, false)) {
                const counts corrected = without_repeats(&measured->rows[i]);

                by_hardware = false;
                by_addresses = is_equal(&rows[i], &corrected, true);
            }
        }
        add_kernel(&found.hardware, &rows[first], by_hardware);
        add_kernel(&found.by_addresses, &rows[first], by_addresses);
        if (!words_have(overlapping_days, rows[first].program))
            add_kernel(&found.early, &rows[first], by_hardware);
    }
    return found;
}

bool is_good_enough(const agreement *a)
{
    enum { PERCENT = 95 };

    return 100 * a->early.agreeing >= PERCENT * a->early.kernels &&
           100 * a->by_addresses.agreeing >= PERCENT * a->by_addresses.kernels;
}
