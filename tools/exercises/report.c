#include "exercises/report.h"

#include "driver/table.h"

#include <ctype.h>
#include <string.h>

static label range_text(const exercise *e)
{
    const size_t least = e->smallest.size[0], most = e->largest.size[0];

    if (most == 0)
        return label_of("at every shape");
    if (e->largest.size[1] > 0)
        return label_of("at every shape from %s to %s", size_option(e->smallest).chars,
                        size_option(e->largest).chars);
    if (e->counted.batch == 0)
        return label_of("for %zu to %zu elements", least, most);
    if (least == most && most == e->counted.size[0])
        return label_of("for N = %zu and any batch", most);
    return label_of("for N = %zu to %zu and any batch", least,
                    most > e->counted.size[0] ? most : e->counted.size[0]);
}

void report_rules(FILE *to, const char *prefix, const exercise *e)
{
    fprintf(to, "%sIt must be right %s", prefix, range_text(e).chars);
    for (element_type type = 0; type < TYPE_COUNT; type++)
        if (e->types & TYPE(type))
            fprintf(to, ", in %s", facts_of(type).name);
    fprintf(
        to,
        ", with no race or bad access.\n%sThe goal, for %s, and in proportion at another size:\n",
        prefix, problem_text(e->counted).chars);
    for (const bound *b = e->goal; b->is_set; b++)
        if (!b->is_guard)
            fprintf(to, "%s    %-22s at %s %lu\n", prefix, measure_name(b->of),
                    b->is_floor ? "least" : "most", b->limit);
    if (e->error > 0)
        fprintf(to, "%s    %-22s at most %.0e\n", prefix, "error", e->error);
}

/** Why it failed, and at which shape if that matters. */
static message reason_of(const grade *g)
{
    const label order =
        g->order == ORDER_FORWARD || g->outcome == OUT_OF_TIME
            ? (label){0}
            : label_of(", with the blocks started in %s order", block_order_name(g->order));

    return g->shape.chars[0] == '\0' || is_right(g)
               ? g->why
               : message_of("at shape %s%s: %s", g->shape.chars, order.chars, g->why.chars);
}

static message on_one_line(message text)
{
    for (char *c = text.chars; *c != '\0'; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    for (char *c = text.chars; (c = strstr(c, "  ")) != NULL;)
        memmove(c, c + 1, strlen(c));
    return text;
}

/** A wrong result's arrays need lines of their own. */
static message without_example(message reason)
{
    char *example = strstr(reason.chars, "\ninput ");

    if (example != NULL)
        *example = '\0';
    return reason;
}

static message note_of(const submission *s)
{
    const grade *g = &s->grade;

    if (g->outcome == MISSES_THE_GOAL)
        return message_of("%s%s. %.*s",
                          is_at_other_shape(s->exercise, g)
                              ? label_of("for %s: ", problem_text(g->judged).chars).chars
                              : "",
                          g->why.chars, (int)strcspn(g->evidence, "\n"), g->evidence);
    if (g->outcome == PASSES && s->timed.why.chars[0] != '\0')
        return on_one_line(message_of("not timed: %s", reason_of(&s->timed).chars));
    return on_one_line(without_example(reason_of(g)));
}

static void print_goal(FILE *to, const submission *s)
{
    const grade *g = &s->grade;

    fprintf(to, "It is right at all %zu shapes, with no race or bad access.\n", g->shapes_passed);
    if (is_at_other_shape(s->exercise, g))
        fprintf(to,
                "It meets the goal for %s. But the goal holds in proportion at other sizes too:\n",
                problem_text(s->exercise->counted).chars);
    fprintf(to, "\n%-24s %10s %10s\n", problem_text(g->judged).chars, "yours", "at most");
    for (const bound *b = g->goal; b < g->goal + MAX_BOUNDS && b->is_set; b++) {
        const uint64_t found = g->found[b - g->goal];

        if (b->is_guard && !is_missed(g, b))
            continue;
        if (b->is_floor)
            fprintf(to, "%-24s %10lu %10s  %sat least %lu\n", measure_name(b->of), found, "",
                    is_missed(g, b) ? "too few: " : "", b->limit);
        else
            fprintf(to, "%-24s %10lu %10lu%s\n", measure_name(b->of), found, b->limit,
                    is_missed(g, b) ? "  too many" : "");
    }
    if (s->exercise->error > 0)
        fprintf(to, "%-24s %10.1e %10.1e\n", "error", g->error, s->exercise->error);
    if (g->evidence[0] != '\0')
        fprintf(to, "\n%s", g->evidence);
}

static void print_time(FILE *to, const submission *s)
{
    if (s->timed.outcome == PASSES &&
        (s->solution.outcome == PASSES || s->solution.outcome == MISSING))
        fprintf(to, "\nOn the %s, at %s: yours takes %s%s%s.\n", s->timed.card.chars,
                s->timed.shape.chars, time_text(s->timed.time_us).chars,
                s->solution.outcome == PASSES ? ", and the solution " : "",
                s->solution.outcome == PASSES ? time_text(s->solution.time_us).chars : "");
    else if (s->timed.why.chars[0] != '\0' || s->solution.why.chars[0] != '\0')
        fprintf(to, "\nIt has no time from the GPU: %s\n",
                reason_of(s->timed.outcome != PASSES ? &s->timed : &s->solution).chars);
}

static void print_estimate(FILE *to, const submission *s)
{
    fputs(s->estimate_text, to);
    if (s->estimate.time_us > 0)
        fprintf(to, "\n%s It is not graded.\n", estimate_caveat());
}

void report_in_full(FILE *to, const submission *s)
{
    const grade *g = &s->grade;

    fprintf(to, "%s, %s: %s\n\n", s->exercise->id.chars, exercise_title(s->exercise).chars,
            from_current_folder(s->file.chars));
    if (s->output[0] != '\0')
        fprintf(to, "%s\n", s->output);
    if (is_right(g))
        print_goal(to, s);
    else
        fprintf(to, "%s\n", reason_of(g).chars);
    print_time(to, s);
    print_estimate(to, s);

    if (g->outcome == PASSES)
        fputs("\npass\n", to);
    else if (g->outcome == MISSES_THE_GOAL)
        fprintf(to, "\nfail: it is right, but misses the goal.%s\n",
                is_instructors_own(s->exercise) ? "" : " The lesson has a hint.");
    else if (g->rests_on_seed)
        fprintf(to, "\nfail. To get the same input again, add --seed %lu\n", g->seed);
    else
        fputs("\nfail\n", to);
}

static const char *status_of(const submission *s)
{
    return s->grade.outcome == PASSES ? "pass" : "fail";
}

void report_briefly(const submission *s)
{
    const message note = note_of(s);

    printf("%s  %s", status_of(s),
           s->file.chars[0] != '\0' ? from_current_folder(s->file.chars) : s->exercise->id.chars);
    if (s->timed.outcome == PASSES && s->solution.outcome == PASSES)
        printf(" (%s; the solution %s)", time_text(s->timed.time_us).chars,
               time_text(s->solution.time_us).chars);
    if (s->estimate.time_us > 0)
        printf(" (an estimated %s)", time_text(s->estimate.time_us).chars);
    printf("%s%s\n", note.chars[0] != '\0' ? ": " : "", note.chars);
}

static label time_cell(const grade *g)
{
    return g->outcome == PASSES ? label_of("%.3f", g->time_us) : (label){0};
}

void report_as_row(csv_table *rows, const submission *s, uint64_t seed)
{
    static const char *const causes[] = {[CUT_SHORT] = "crash", [MISSING] = "missing",
                                         [NOT_BUILT] = "build", [OUT_OF_TIME] = "timeout",
                                         [WRONG] = "wrong",     [MISSES_THE_GOAL] = "goal",
                                         [PASSES] = ""};
    const grade *g = &s->grade;
    const size_t row = csv_table_add_row(rows);

    csv_table_set(rows, row, "step", s->exercise->id.chars);
    csv_table_set(rows, row, "file", s->file.chars);
    csv_table_set(rows, row, "status", status_of(s));
    csv_table_set(rows, row, "cause", causes[g->outcome]);
    csv_table_set(rows, row, "seed", label_of("%lu", g->rests_on_seed ? g->seed : seed).chars);
    csv_table_set(rows, row, "error", is_right(g) ? label_of("%.3e", g->error).chars : "");
    for (measure which = 0; which < MEASURE_COUNT; which++)
        csv_table_set(rows, row, measure_name(which),
                      is_right(g) ? label_of("%lu", g->measured[which]).chars : "");
    csv_table_set(rows, row, "time_us", time_cell(&s->timed).chars);
    csv_table_set(rows, row, "solution_time_us", time_cell(&s->solution).chars);
    csv_table_set(rows, row, "card", s->timed.card.chars);

    const message note = note_of(s), doubt = on_one_line(s->estimate_doubt);
    const bool has_both = note.chars[0] != '\0' && doubt.chars[0] != '\0';
    csv_table_set(rows, row, "note",
                  message_of("%s%s%s", note.chars, has_both ? " " : "", doubt.chars).chars);
}
