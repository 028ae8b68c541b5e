#include "exercises/report.h"

#include "exercises/level_report.h"
#include "verify/example.h"

#include <ctype.h>
#include <string.h>

static const char *range_text(const exercise *e)
{
    const size_t least = e->smallest.size[0], most = e->largest.size[0];

    if (most == 0)
        return "at every shape";
    if (e->largest.size[1] > 0)
        return format("at every shape from %s to %s", size_option(e->smallest),
                      size_option(e->largest));
    if (is_problem(e) && !has_short_form(e))
        return format("at every size from %zu to %zu", least, most);
    if (e->counted.batch == 0)
        return format("for %zu to %zu elements", least, most);
    return least == largest_n(e) ? format("for N = %zu and any batch", least)
                                 : format("for N = %zu to %zu and any batch", least, largest_n(e));
}

/** Where the range ends before its largest sizes. Empty if it does not. */
static const char *range_limit(const exercise *e)
{
    const size_t *most = e->largest.size;

    if (is_problem(e))
        return e->tries_far_end && most[1] > 0
                   ? format("while its inputs and outputs take up to %d GiB, ", MAX_PROBLEM_GIB)
                   : "";
    return e->counted.batch > 0 || most[0] * most[1] > (size_t)1 << MAX_ELEMENT_BITS
               ? format("with up to 2^%d elements in an array, and ", MAX_ELEMENT_BITS)
               : "";
}

/** States the bounds that the grader adds to every goal, which a student could not guess. */
static void print_standing_bounds(FILE *to, const char *prefix, const exercise *e)
{
    const bool of_atomics = !has_upper_bound(e->goal, ATOMICS);
    const bool of_copies = !has_upper_bound(e->goal, COPIED_BYTES);

    if (of_atomics || of_copies)
        fprintf(to, "%sIt may not move the data with %s%s%s.\n", prefix,
                of_atomics ? "atomics" : "", of_atomics && of_copies ? " or " : "",
                of_copies ? "cudaMemcpy" : "");
}

void report_rules(FILE *to, const char *prefix, const exercise *e)
{
    fprintf(to, "%sIt must be right %s", prefix, range_text(e));
    if (e->multiples.size[0] > 0)
        fprintf(to, " that is a multiple of %s", size_option(e->multiples));
    if (e->has_levels) {
        fprintf(to,
                ",\n%s%swith no race or bad access.\n%sThat is the level right. The higher levels "
                "bound "
                "counts:\n",
                prefix, range_limit(e), prefix);
        levels_print(to, prefix, e, NULL);
        if (e->passes_at > LEVEL_RIGHT)
            fprintf(to, "%sIt passes from the level %s on.\n", prefix, level_name(e->passes_at));
        return;
    }
    for (element_type type = 0; type < TYPE_COUNT; type++)
        if (e->types & TYPE(type))
            fprintf(to, ", in %s", facts_of(type).name);
    fprintf(to, ",\n%s%swith no race or bad access.\n", prefix, range_limit(e));
    if (!is_problem(e))
        fprintf(to, "%sThe card has compute capability 9.0. The values may be %s, or all equal.\n",
                prefix,
                e->input_scale > 0 ? format("as large as %zu", e->input_scale)
                                   : format("as large as 2^%d, as small as 2^-%d", VALUE_RANGE_BITS,
                                            VALUE_RANGE_BITS));
    if (e->sm_count > 0)
        fprintf(to, "%sSo that small shapes fill it, the card has only %zu SMs.\n", prefix,
                e->sm_count);
    print_standing_bounds(to, prefix, e);
    fprintf(to,
            "%sAny such file that meets the goal passes.\n%sThe goal, for %s, and in proportion at "
            "another size:\n",
            prefix, prefix, problem_text(e->counted));
    for (const bound *b = e->goal; b->is_set; b++)
        if (!b->is_hidden)
            fprintf(to, "%s    %-22s at %s %lu\n", prefix, measure_name(b->of),
                    b->is_floor ? "least" : "most", b->limit);
    if (e->error > 0)
        fprintf(to, "%s    %-22s at most %.0e\n", prefix, "error", e->error);
}

static const char *on_one_line(const char *text)
{
    text_builder line;
    bool follows_space = false;

    text_begin(&line);
    for (text = or_empty(text); *text != '\0'; text++) {
        const bool is_space = *text == ' ' || iscntrl((unsigned char)*text);

        if (!is_space || !follows_space)
            fputc(is_space ? ' ' : *text, line.stream);
        follows_space = is_space;
    }
    return text_end(&line);
}

static const char *note_on_grade(const submission *s)
{
    const grade *g = &s->grade;

    if (s->exercise->has_levels && is_right(g))
        return on_one_line(format("%s%s%s", level_text(g), has_text(level_obstacle(s)) ? ". " : "",
                                  level_obstacle(s)));
    if (g->outcome == MISSES_THE_GOAL)
        return format(
            "%s%s. %.*s",
            is_at_other_shape(s->exercise, g) ? format("for %s: ", problem_text(g->judged)) : "",
            g->why, (int)strcspn(g->evidence, "\n"), g->evidence);
    if (g->outcome == PASSES && has_text(s->timed.why))
        return on_one_line(format("not timed: %s", grade_reason(&s->timed)));
    return on_one_line(without_example(grade_reason(g)));
}

static const char *note_of(const submission *s)
{
    const char *note = note_on_grade(s);

    if (!has_text(s->remark))
        return note;
    return format("%s%s%s", note,
                  !has_text(note)                 ? ""
                  : note[strlen(note) - 1] == '.' ? " "
                                                  : ". ",
                  on_one_line(s->remark));
}

static void print_far_end(FILE *to, const exercise *e, const grade *g)
{
    if (g->far_shapes > g->far_shapes_given_up)
        fprintf(to,
                "A sample of its blocks also reaches the far end of the range, at %zu shape%s.\n",
                g->far_shapes - g->far_shapes_given_up,
                g->far_shapes - g->far_shapes_given_up > 1 ? "s" : "");
    if (g->outcome == PASSES && g->large_shapes_passed < e->large_count)
        fputs("A large shape was left out, since this file would take too long there.\n", to);
    if (is_problem(e) && e->largest.size[0] > 0 &&
        (g->far_shapes == 0 || g->far_shapes_given_up > 0))
        fprintf(to,
                "%s could not be tried. Work out yourself whether your grid and\n"
                "your indices reach %s.\n",
                g->far_shapes > g->far_shapes_given_up ? "Some other shapes there"
                                                       : "The far end of the range",
                size_option(e->largest));
}

static void print_goal(FILE *to, const submission *s)
{
    const grade *g = &s->grade;

    fprintf(to, "It is right at all %zu shapes, with no race or bad access.\n", g->shapes_passed);
    print_far_end(to, s->exercise, g);
    if (s->exercise->has_levels) {
        levels_print(to, "", s->exercise, g);
        if (has_text(level_obstacle(s)))
            fprintf(to, "\n%s\n%s", level_obstacle(s), g->evidence);
        return;
    }
    if (is_at_other_shape(s->exercise, g))
        fprintf(to,
                "It meets the goal for %s. But the goal holds in proportion at other sizes too:\n",
                problem_text(s->exercise->counted));
    fprintf(to, "\n%-24s %10s %10s\n", problem_text(g->judged), "yours", "at most");
    for (const bound *b = g->goal; b < g->goal + MAX_BOUNDS && b->is_set; b++) {
        const uint64_t found = g->found[b - g->goal];

        if (b->is_hidden && !is_missed(g, b))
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
    if (has_text(g->evidence))
        fprintf(to, "\n%s", g->evidence);
}

static void print_time(FILE *to, const submission *s)
{
    if (s->timed.outcome == PASSES &&
        (s->solution.outcome == PASSES || s->solution.outcome == MISSING))
        fprintf(to, "\nOn the %s, at %s: yours takes %s%s%s.\n", s->timed.card, s->timed.shape,
                time_text(s->timed.time_us),
                s->solution.outcome != PASSES ? ""
                : s->exercise->has_levels     ? ", and the best solution "
                                              : ", and the solution ",
                s->solution.outcome == PASSES ? time_text(s->solution.time_us) : "");
    else if (has_text(s->timed.why) || has_text(s->solution.why))
        fprintf(to, "\nIt has no time from the GPU: %s\n",
                grade_reason(s->timed.outcome != PASSES ? &s->timed : &s->solution));
}

static const char *brief_caveat(const file_estimate *e)
{
    if (e->total.time_us <= 0)
        return "An estimate runs a sample of the blocks. Here that was too slow, or a launch "
               "needed all results of\n"
               "an earlier one. That is no fault of your file.";
    if (has_text(e->doubt))
        return "An estimate runs a sample of the blocks, so a later launch may have lacked an "
               "earlier one's results.\n"
               "That is no fault of your file, but the time may be far off.";
    return "An estimate runs a sample of the blocks, so it misses rare slow blocks, and waits "
           "between\nblocks.";
}

static void print_estimate(FILE *to, const submission *s)
{
    const double best_us = is_challenge(s->exercise) && s->estimate.card != NO_ESTIMATE
                               ? best_estimate_us(s->exercise, s->estimate.card)
                               : NAN;

    fputs(or_empty(s->estimate.bars), to);
    if (s->estimate.card != NO_ESTIMATE && is_challenge(s->exercise)) {
        fprintf(to, "\nEstimated for an %s, at %s: yours %s%s.\n",
                estimate_card_name(s->estimate.card), size_option(s->exercise->timed),
                s->estimate.total.time_us > 0
                    ? format("takes %s", time_text(s->estimate.total.time_us))
                    : "has no estimate",
                best_us > 0 ? format(", and the best solution takes %s", time_text(best_us)) : "");
        if (s->estimate.total.time_us > 0 && s->estimate.total.time_us < best_us / 2)
            fputs("That is too quick to be true. Does your file do all of the work at that size?\n",
                  to);
        if (s->estimate.bars == NULL) {
            fprintf(to, "%s It is not graded, and --estimate has the details.\n",
                    brief_caveat(&s->estimate));
            return;
        }
    }
    if (s->estimate.total.time_us > 0)
        fprintf(to, "\n%s It is not graded.\n", estimate_caveat());
}

static const char *status_of(const submission *s)
{
    return s->grade.outcome == PASSES ? "pass" : "fail";
}

/** Whether the reason ends by quoting a line of the compiler's output, which is shown whole. */
static bool repeats_output(const submission *s)
{
    const char *quoted = strstr(or_empty(s->grade.why), ": ");

    return quoted != NULL && has_text(quoted + 2) &&
           strstr(or_empty(s->output), quoted + 2) != NULL;
}

void report_in_full(FILE *to, const submission *s)
{
    const grade *g = &s->grade;

    fprintf(to, "%s, %s: %s\n\n", s->exercise->id, exercise_title(s->exercise),
            from_current_folder(or_empty(s->file)));
    if (has_text(s->remark))
        fprintf(to, "%s\n\n", s->remark);
    if (has_text(s->output))
        fprintf(to, "%s\n", s->output);
    if (is_right(g))
        print_goal(to, s);
    else if (g->outcome == NOT_BUILT && repeats_output(s))
        fputs("It does not compile.\n", to);
    else
        fprintf(to, "%s\n", grade_reason(g));
    print_time(to, s);
    print_estimate(to, s);

    if (s->exercise->has_levels && is_right(g))
        fprintf(to, "\n%s: %s%s\n", status_of(s), level_text(g),
                g->outcome == PASSES || g->level == NO_LEVEL
                    ? ""
                    : format(", and it passes from %s on", level_name(s->exercise->passes_at)));
    else if (g->outcome == PASSES)
        fputs("\npass\n", to);
    else if (g->outcome == MISSES_THE_GOAL)
        fprintf(to, "\nfail: it is right, but misses the goal.%s\n",
                is_problem(s->exercise) ? "" : " The lesson has a hint.");
    else if (g->rests_on_seed)
        fprintf(to, "\nfail. To get the same input again, add --seed %lu\n", g->seed);
    else
        fputs("\nfail\n", to);
}

void report_briefly(const submission *s)
{
    const char *note = note_of(s);

    printf("%s  %s", status_of(s),
           has_text(s->file) ? from_current_folder(s->file) : s->exercise->id);
    if (s->timed.outcome == PASSES && s->solution.outcome == PASSES)
        printf(" (%s; the solution %s)", time_text(s->timed.time_us),
               time_text(s->solution.time_us));
    if (s->estimate.total.time_us > 0)
        printf(" (an estimated %s)", time_text(s->estimate.total.time_us));
    printf("%s%s\n", has_text(note) ? ": " : "", note);
}

static const char *time_cell(const grade *g)
{
    return g->outcome == PASSES ? format("%.3f", g->time_us) : "";
}

const char *report_cause(outcome which)
{
    static const char *const causes[] = {[CUT_SHORT] = "crash", [MISSING] = "missing",
                                         [NOT_BUILT] = "build", [OUT_OF_TIME] = "timeout",
                                         [WRONG] = "wrong",     [MISSES_THE_GOAL] = "goal",
                                         [PASSES] = ""};

    return causes[which];
}

const char *report_verdict(const submission *s)
{
    static const char *const verdicts[] = {[CUT_SHORT] = "it crashes",
                                           [MISSING] = "missing",
                                           [NOT_BUILT] = "it could not be built",
                                           [OUT_OF_TIME] = "it takes too long",
                                           [WRONG] = "wrong",
                                           [MISSES_THE_GOAL] = "right, but short of the goal",
                                           [PASSES] = "pass"};

    return s->exercise->has_levels && is_right(&s->grade) ? level_text(&s->grade)
                                                          : verdicts[s->grade.outcome];
}

void report_as_row(csv_table *rows, const submission *s, uint64_t seed)
{
    const grade *g = &s->grade;
    const size_t row = csv_table_add_row(rows);

    csv_table_set(rows, row, "step", s->exercise->id);
    csv_table_set(rows, row, "file", s->file);
    csv_table_set(rows, row, "status", status_of(s));
    csv_table_set(rows, row, "cause", report_cause(g->outcome));
    csv_table_set(rows, row, "seed", format("%lu", g->rests_on_seed ? g->seed : seed));
    csv_table_set(rows, row, "error", is_right(g) ? format("%.3e", g->error) : "");
    for (measure which = 0; which < MEASURE_COUNT; which++)
        csv_table_set(rows, row, measure_name(which),
                      is_right(g) ? format("%lu", g->measured[which]) : "");
    csv_table_set(rows, row, "time_us", time_cell(&s->timed));
    csv_table_set(rows, row, "solution_time_us", time_cell(&s->solution));
    csv_table_set(rows, row, "card", s->timed.card);
    csv_table_set(rows, row, "level", is_right(g) ? level_name(g->level) : "");

    const char *note = note_of(s), *doubt = on_one_line(s->estimate.doubt);
    const bool has_both = has_text(note) && has_text(doubt);
    csv_table_set(rows, row, "note", format("%s%s%s", note, has_both ? " " : "", doubt));
}
