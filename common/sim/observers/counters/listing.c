/**
 * @file
 * A profile, for people and for spreadsheets.
 */
#include "host/memory.h"
#include "sim/machine/state.h"
#include "sim/observers/counters/lane_map.h"

#include <stdlib.h>

enum { MAX_LISTED_LAUNCHES = 1000 };

static const char *size_text(sim_dim3 size)
{
    return size.z > 1   ? format("%ux%ux%u", size.x, size.y, size.z)
           : size.y > 1 ? format("%ux%u", size.x, size.y)
                        : format("%u", size.x);
}

const char *sim_launch_text(const sim_launch *l)
{
    return format("%s<<<%s, %s>>>", l->kernel, size_text(l->grid_size), size_text(l->block_size));
}

static int in_listing_order(const void *first, const void *second)
{
    const sim_site *a = first, *b = second;
    const int by_kernel = strcmp(a->kernel, b->kernel);
    const int by_file = strcmp(or_empty(a->where.file), or_empty(b->where.file));

    if (by_kernel != 0 || by_file != 0)
        return by_kernel != 0 ? by_kernel : by_file;
    if (a->where.line != b->where.line || a->interval != b->interval)
        return a->where.line != b->where.line ? (int)a->where.line - (int)b->where.line
                                              : (int)a->interval - (int)b->interval;
    // An opcode that only adds modifiers to another compares equal to it.
    return strncmp(a->opcode, b->opcode, strnlen(a->opcode, strlen(b->opcode)));
}

typedef struct {
    const char *name;
    counts counts;
} group;

typedef struct {
    group *items;
    size_t count;
} group_list;

static void add_to(group_list *groups, const char *name, const counts *c)
{
    size_t i = groups->count;

    while (i > 0 && strcmp(groups->items[i - 1].name, name) != 0)
        i--;
    if (i == 0) {
        APPEND(groups->items, groups->count)->name = name;
        i = groups->count;
    }
    counts_add(&groups->items[i - 1].counts, c);
}

static const char *site_name(const sim_site *s, grouping by)
{
    const char *slash = s->where.file != NULL ? strrchr(s->where.file, '/') : NULL;
    const char *line =
        sim_location_text((sim_location){slash != NULL ? slash + 1 : s->where.file, s->where.line});

    if (by == BY_INTERVAL)
        return format("%s interval %u%s", s->kernel, s->interval,
                      s->interval == SIM_MAX_INTERVALS - 1 ? " and later" : "");
    if (by == BY_LINE)
        return format("%s %s", s->kernel, line);
    return format("%s %s %s", s->kernel, line, s->opcode);
}

static group_list group_sites(const sim_profile *p, grouping by)
{
    sim_site *sites = allocate(p->site_count, sizeof *sites);
    group_list groups = {0};

    for (size_t i = 0; i < p->site_count; i++) {
        sites[i] = p->sites[i];
        if (by == BY_INTERVAL)
            sites[i].where = (sim_location){0};
        else
            sites[i].interval = 0;
    }
    qsort(sites, p->site_count, sizeof *sites, in_listing_order);
    for (size_t i = 0; i < p->site_count; i++)
        add_to(&groups, site_name(&sites[i], by), &sites[i].counts);
    free(sites);
    return groups;
}

static group_list group_launches(const sim_profile *p, grouping by)
{
    group_list groups = {0};

    for (size_t i = 0; i < p->launch_count; i++) {
        const sim_launch *l = &p->launches[i];

        add_to(&groups,
               by == BY_KERNEL           ? format("%s", l->kernel)
               : i < MAX_LISTED_LAUNCHES ? format("%zu %s", i + 1, sim_launch_text(l))
                                         : "later launches",
               &l->counts);
    }
    return groups;
}

void sim_profile_print(FILE *to, const sim_profile *p, grouping by)
{
    const bool of_launches = by == BY_KERNEL || by == BY_LAUNCH;
    const group_list groups = of_launches ? group_launches(p, by) : group_sites(p, by);
    const counts total = sim_profile_total(p);
    const counter_set shown = ALL_COUNTERS & ~(by == BY_KERNEL ? 0 : COUNTER(LAUNCHES)) &
                              ~(total.of[ATOMICS] > 0 ? 0 : ATOMICS_BY_SPACE) &
                              ~(total.of[BULK_COPIES] > 0 ? 0 : BULK_COUNTERS) &
                              ~(total.of[WGMMAS] > 0 ? 0 : WGMMA_COUNTERS);
    int width = (int)strlen(grouping_name(by));

    for (size_t i = 0; i < groups.count; i++)
        if ((int)strlen(groups.items[i].name) > width)
            width = (int)strlen(groups.items[i].name);
    fprintf(to, "%-*s", width, grouping_name(by));
    counts_print(to, NULL, shown);
    for (size_t i = 0; i < groups.count; i++) {
        fprintf(to, "\n%-*s", width, groups.items[i].name);
        counts_print(to, &groups.items[i].counts, shown);
    }
    fputc('\n', to);
    free(groups.items);
}

static unsigned lane_itself(const sim_request *r, unsigned lane)
{
    (void)r;
    return lane;
}

static void draw_row(FILE *to, const char *name, const sim_request *r,
                     unsigned (*value)(const sim_request *, unsigned))
{
    fprintf(to, "  %-6s", name);
    FOR_ALL_LANES (lane) {
        if (r->active >> lane & 1 || value == lane_itself)
            fprintf(to, "%3u", value(r, lane));
        else
            fputs("  .", to);
    }
    fputc('\n', to);
}

const char *sim_waste_text(const sim_waste *line)
{
    const sim_request *r = &line->example;
    const sim_cost cost = line->cost;

    return format("One warp %s %u byte%s a lane of %s memory, in %u %s%s%s",
                  r->is_load ? "reads" : "writes", r->bytes, r->bytes > 1 ? "s" : "",
                  r->is_shared ? "shared" : "global", cost.spent,
                  r->is_shared ? "wavefront" : "sector", cost.spent > 1 ? "s" : "",
                  cost.needed < cost.spent ? format(" where %u would do", cost.needed) : "");
}

void sim_waste_draw(FILE *to, const sim_waste *line)
{
    const sim_request *r = &line->example;

    fprintf(to, "%s line: %s. %s:\n", line->excess > 0 ? "Worst" : "Nothing is wasted. Busiest",
            sim_location_text(line->where), sim_waste_text(line));
    draw_row(to, "lane", r, lane_itself);
    draw_row(to, r->is_shared ? "bank" : "sector", r, r->is_shared ? bank_of : sector_of);
    draw_row(to, r->is_shared ? "word" : "line", r, r->is_shared ? word_in_bank : line_of);
}

static void set_row(csv_table *rows, size_t row, const sim_launch *l)
{
    csv_table_set(rows, row, "launch", format("%zu", row + 1));
    csv_table_set(rows, row, "kernel", l->kernel);
    csv_table_set(rows, row, "source", sim_location_text(l->where));
    csv_table_set(rows, row, "grid", size_text(l->grid_size));
    csv_table_set(rows, row, "block", size_text(l->block_size));
    counts_set_in_row(rows, row, &l->counts);
    estimate_set_in_row(rows, row, &l->estimate.total);
    csv_table_set(rows, row, "note", sim_launch_doubt(l));
}

void sim_profile_write_csv(const sim_profile *p, const char *path)
{
    csv_table rows = {0};

    set_row(&rows, CSV_NO_ROW, &(sim_launch){0});
    for (size_t i = 0; i < p->launch_count; i++)
        set_row(&rows, csv_table_add_row(&rows), &p->launches[i]);
    csv_table_write(&rows, path);
    csv_table_free(&rows);
}
