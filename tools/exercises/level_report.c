#include "exercises/level_report.h"

#include "host/csv_table.h"

#include <string.h>

static bool is_shown(const grade *g, const bound *b)
{
    return !b->is_hidden || (g != NULL && is_missed(g, b));
}

static bool is_same_row(const bound *a, const bound *b)
{
    return is_same_size(a->at, b->at) && a->of == b->of && a->is_floor == b->is_floor;
}

/** Whether no bound before `b` has its shape or, with `of_row`, its row. */
static bool is_first(const bound *goal, const grade *g, const bound *b, bool of_row)
{
    for (const bound *earlier = goal; earlier < b; earlier++)
        if (is_shown(g, earlier) &&
            (of_row ? is_same_row(earlier, b) : is_same_size(earlier->at, b->at)))
            return false;
    return is_shown(g, b);
}

/** The bound that a level has in a row: the strictest of its own and those of the levels below. */
static const bound *bound_for(const bound *goal, const grade *g, const bound *row, level which)
{
    const bound *strictest = NULL;

    for (const bound *b = goal; b < goal + MAX_BOUNDS && b->is_set; b++)
        if (is_shown(g, b) && is_same_row(b, row) && b->needed_for <= which &&
            (strictest == NULL || (b->limit > strictest->limit) == b->is_floor))
            strictest = b;
    return strictest;
}

static void print_row(FILE *to, const bound *goal, const grade *g, const bound *row, level lowest,
                      level highest)
{
    const char *remark = "";

    fprintf(to, "%-22s", measure_name(row->of));
    if (g != NULL)
        fprintf(to, " %10lu", g->found[row - goal]);
    for (level which = lowest; which <= highest; which++) {
        const bound *b = bound_for(goal, g, row, which);

        fprintf(to, " %12s",
                b == NULL ? "any" : format("%s %lu", b->is_floor ? ">=" : "<=", b->limit));
        if (g != NULL && b != NULL && is_missed(g, b) && !has_text(remark))
            remark = format("  too %s for %s", b->is_floor ? "few" : "many", level_name(which));
    }
    fprintf(to, "%s\n", remark);
}

void levels_print(FILE *to, const char *prefix, const exercise *e, const grade *g)
{
    const bound *goal = g != NULL ? g->goal : e->goal, *end = goal;
    level lowest = LEVEL_GOOD;

    for (; end < goal + MAX_BOUNDS && end->is_set; end++)
        if (is_shown(g, end) && end->needed_for == LEVEL_RIGHT)
            lowest = LEVEL_RIGHT;
    for (const bound *table = goal; table < end; table++) {
        if (!is_first(goal, g, table, false))
            continue;
        fprintf(to, "%.*s\n%s%-22s", (int)strlen(prefix) - has_text(prefix), prefix, prefix,
                format("at %s", size_option(table->at)));
        if (g != NULL)
            fprintf(to, " %10s", "yours");
        for (level which = lowest; which <= top_level(e); which++)
            fprintf(to, " %12s", level_name(which));
        fputc('\n', to);
        for (const bound *row = table; row < end; row++) {
            if (!is_same_size(row->at, table->at) || !is_first(goal, g, row, true))
                continue;
            fputs(prefix, to);
            print_row(to, goal, g, row, lowest, top_level(e));
        }
    }
}

const char *level_text(const grade *g)
{
    return g->level > NO_LEVEL ? format("level %s", level_name(g->level)) : "it reaches no level";
}

const char *level_obstacle(const submission *s)
{
    const grade *g = &s->grade;

    if (g->level >= top_level(s->exercise))
        return "";
    return format("For %s, at %s: %s.", level_name(g->level + 1), size_option(g->judged), g->why);
}

double best_estimate_us(const exercise *e, estimate_card card)
{
    csv_table recorded = {0};
    double time_us = NAN;

    csv_table_read(&recorded, format("%s/docs/results/challenge_estimates.csv", course_root()));
    for (size_t row = 0; row < recorded.count; row++)
        if (strcmp(csv_table_text(&recorded, row, "step"), e->id) == 0 &&
            strstr(csv_table_text(&recorded, row, "card"), estimate_card_name(card)) != NULL)
            time_us = csv_table_number(&recorded, row, "estimate_us");
    csv_table_free(&recorded);
    return time_us;
}
