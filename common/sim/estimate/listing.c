/**
 * @file
 * A profile's estimates, added up and put into words.
 */
#include "host/memory.h"
#include "sim/machine/state.h"
#include "sim/public/profile.h"

#include <math.h>
#include <stdlib.h>

enum { BAR_LENGTH = 24, MOST_LISTED = 1000 };

estimate sim_profile_estimate(const sim_profile *p, estimate_card card)
{
    double time_by_bound[BOTTLENECK_COUNT] = {0};
    estimate sum = {0};

    for (size_t i = 0; i < p->launch_count + p->transfer_count; i++) {
        const estimate e = i < p->launch_count
                               ? p->launches[i].estimate.on_card[card]
                               : sim_estimate_transfer(p->transfers[i - p->launch_count], card);

        if (e.time_us == 0)
            return (estimate){0};
        sum.time_us += e.time_us;
        sum.dram_bytes += e.dram_bytes;
        if ((time_by_bound[e.bound] += e.time_us) > time_by_bound[sum.bound])
            sum.bound = e.bound;
    }
    return sum;
}

static bool are_alike(const sim_launch *a, const sim_launch *b)
{
    return a->kernel == b->kernel && a->estimate.failure == b->estimate.failure &&
           a->estimate.rests_on_unknown_data == b->estimate.rests_on_unknown_data &&
           a->estimate.follows_unknown_values == b->estimate.follows_unknown_values &&
           a->estimate.total.bound == b->estimate.total.bound &&
           memcmp(&a->grid_size, &b->grid_size, sizeof(sim_dim3)) == 0 &&
           memcmp(&a->block_size, &b->block_size, sizeof(sim_dim3)) == 0 &&
           fabs(a->estimate.total.time_us - b->estimate.total.time_us) <=
               0.1 * a->estimate.total.time_us;
}

sim_launch_group *sim_profile_group_launches(const sim_profile *p, size_t *count)
{
    sim_launch_group *groups = NULL;

    *count = 0;
    for (const sim_launch *l = p->launches; l < p->launches + p->launch_count; l++) {
        size_t i = 0;

        while (i < *count && !are_alike(groups[i].first, l))
            i++;
        if (i == *count)
            APPEND(groups, *count)->first = l;
        groups[i].count++;
    }
    return groups;
}

size_t sim_estimate_rank(const sim_estimate *e, bottleneck *order)
{
    size_t count = 0;

    for (bottleneck part = 0; part < BOTTLENECK_COUNT; part++) {
        size_t place = count;

        if (e->needs[part].time_us < 0.02 * e->total.time_us)
            continue;
        for (; place > 0 && e->needs[order[place - 1]].time_us < e->needs[part].time_us; place--)
            order[place] = order[place - 1];
        order[place] = part;
        count++;
    }
    return count;
}

const char *sim_launch_verdict(const sim_launch_group *g)
{
    const sim_launch *l = g->first;
    const sim_estimate *e = &l->estimate;
    const char *doubt = sim_launch_doubt(l);
    const char *times = g->count > 1 ? format(", %zu times", g->count) : "";

    if (e->failure != NULL)
        return format("%s%s: no estimate, since %s.", sim_launch_text(l), times, e->failure);
    return format("%s%s: an estimated %s%s, bound by %s%s%s.", sim_launch_text(l), times,
                  time_text(e->total.time_us), g->count > 1 ? " each" : "",
                  bottleneck_title(e->total.bound), doubt[0] != '\0' ? ".\n  But " : "", doubt);
}

const char *sim_launch_doubt(const sim_launch *l)
{
    if (l->estimate.failure != NULL)
        return format("no estimate, since %s", l->estimate.failure);
    if (l->estimate.rests_on_unknown_data)
        return "values that were not computed decide its branches or addresses. If "
               "those change its work, the real time cannot be estimated";
    if (l->estimate.follows_unknown_values)
        return "the host had been given values that were not computed. If this launch's "
               "size or arguments come from those, the real one cannot be estimated";
    return "";
}

const char *sim_launch_remarks(const sim_launch *l)
{
    const sim_estimate *e = &l->estimate;
    const char *dram = e->total.dram_bytes > 0
                           ? format("About %s go to and from DRAM", bytes_text(e->total.dram_bytes))
                           : "Its data fits in L2";

    return format("%s. An SM has room for %d of its blocks. %lu of %lu blocks were run.", dram,
                  e->blocks_per_sm, e->sampled_blocks, volume(l->grid_size));
}

static void print_need(FILE *to, const sim_estimate *e, bottleneck part)
{
    const sim_need *need = &e->needs[part];
    const int length = (int)lround(BAR_LENGTH * need->time_us / e->total.time_us);

    fprintf(to, "  %-21s %9s  ", bottleneck_title(part), time_text(need->time_us));
    for (int i = 0; i < BAR_LENGTH; i++)
        fputc(i < length ? '#' : '.', to);
    if (need->line_share > 0 && need->line.file != NULL)
        fprintf(to, "  %3.0f%% at %s", 100 * need->line_share, sim_location_text(need->line));
    fputc('\n', to);
}

void sim_profile_print_estimates(FILE *to, const sim_profile *p)
{
    size_t count;
    sim_launch_group *groups = sim_profile_group_launches(p, &count);

    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        const sim_launch *l = groups[i].first;
        bottleneck order[BOTTLENECK_COUNT];

        fprintf(to, "%s%s\n", i > 0 ? "\n" : "", sim_launch_verdict(&groups[i]));
        if (l->estimate.failure != NULL)
            continue;
        for (size_t place = 0, shown = sim_estimate_rank(&l->estimate, order); place < shown;
             place++)
            print_need(to, &l->estimate, order[place]);
        fprintf(to, "  %s\n", sim_launch_remarks(l));
    }
    if (count > MOST_LISTED)
        fprintf(to, "\n%zu more are not listed.\n", count - MOST_LISTED);
    free(groups);
}
