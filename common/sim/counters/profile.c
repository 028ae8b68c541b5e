#include "sim/counters/profile.h"

#include "host/memory.h"

#include <stdlib.h>

void profile_add_launch(profile *p, const launch *l)
{
    *APPEND(p->launches, p->launch_count) = (launch_counts){
        l->name, l->program->where, l->grid_size, l->block_size, {{[LAUNCHES] = 1}}};
}

void profile_add_counts(profile *p, const instruction *in, unsigned interval, const counts *c)
{
    launch_counts *current = &p->launches[p->launch_count - 1];

    counts_add(&current->counts, c);
    for (size_t i = p->site_count; i-- > 0;) {
        site *s = &p->sites[i];

        if (s->interval == interval && same_location(s->where, in->where) &&
            s->kernel == current->kernel && span_equal(s->opcode, in->opcode)) {
            counts_add(&s->counts, c);
            return;
        }
    }
    *APPEND(p->sites, p->site_count) = (site){current->kernel, in->where, in->opcode, interval, *c};
}

void profile_add_waste(profile *p, location where, const waste *w)
{
    size_t i = 0;

    while (i < p->line_count && !same_location(p->lines[i].where, where))
        i++;
    if (i == p->line_count)
        APPEND(p->lines, p->line_count)->where = where;

    waste *line = &p->lines[i];
    line->excess += w->excess;
    line->spent += w->spent;
    if (is_worse_example(w->cost, line->cost)) {
        line->example = w->example;
        line->cost = w->cost;
    }
}

counts profile_total(const profile *p)
{
    counts total = {{0}};

    for (size_t i = 0; i < p->launch_count; i++)
        counts_add(&total, &p->launches[i].counts);
    return total;
}

const waste *profile_worst_line(const profile *p)
{
    const waste *worst = NULL;

    for (size_t i = 0; i < p->line_count; i++) {
        const waste *line = &p->lines[i];

        if (worst == NULL || line->excess > worst->excess ||
            (line->excess == worst->excess && line->spent > worst->spent))
            worst = line;
    }
    return worst;
}

void profile_free(profile *p)
{
    free(p->launches);
    free(p->sites);
    free(p->lines);
    *p = (profile){0};
}
