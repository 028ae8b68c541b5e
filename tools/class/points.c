#include "class/points.h"

#include "host/memory.h"
#include "toolchain/source.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_POINTS = 10000 };

/** 0 if the ID does not cover the exercise. Else the more exactly it names it, the larger. */
static size_t closeness(const char *id, const exercise *e)
{
    if (strcmp(id, "all") == 0)
        return 1;
    if (strcmp(id, "challenges") == 0)
        return is_challenge(e) ? 2 : 0;
    if (is_in_optional_track(e->id) && !id_covers(id, e->id))
        return 0;
    return is_within(e->id, id) && (is_custom_problem(e) || names_challenges(id) == is_challenge(e))
               ? 2 + strlen(id)
               : 0;
}

static bool covers_any(const char *id, exercise_range range)
{
    for (size_t i = 0; i < range.count; i++)
        if (closeness(id, &range.first[i]) > 0)
            return true;
    return false;
}

/** Reads a number from 0 to `most`, which `ending` must follow. NaN for any other text. */
static double number_in(const char *text, const char *ending, double most)
{
    const size_t length = strspn(text, "0123456789.");
    char *end;
    const double number = strtod(text, &end);

    return length > 0 && end == text + length && strcmp(end, ending) == 0 && number <= most ? number
                                                                                            : NAN;
}

/** Fills in the rule from the words of its line. Returns what is wrong with them, or NULL. */
static const char *parse_rule(words line, points_rule *rule)
{
    *rule = (points_rule){
        line.at[0], line.count > 1 ? number_in(line.at[1], "", MAX_POINTS) : NAN, {NAN, NAN, NAN}};
    if (isnan(rule->points))
        return "a line is an ID, a colon and its points, such as 'day17/transpose: 2.5'";
    for (size_t i = 2; i < line.count; i += 2) {
        const level which = strcmp(line.at[i], "right") == 0  ? LEVEL_RIGHT
                            : strcmp(line.at[i], "good") == 0 ? LEVEL_GOOD
                                                              : NO_LEVEL;
        const char *value = i + 1 < line.count ? line.at[i + 1] : "";

        rule->shares[which] = strchr(value, '%') != NULL
                                  ? number_in(value, "%", 100) / 100
                                  : number_in(value, "", rule->points) / rule->points;
        if (which == NO_LEVEL || isnan(rule->shares[which]))
            return "partial credit is 'right=' or 'good=', with a share such as 40% or with points "
                   "up to the line's own";
    }
    return NULL;
}

points_table points_read(const char *file, exercise_range graded)
{
    const char *usual = format("%s/points.txt", course_root());
    points_table t = {0};

    if (file == NULL && access(usual, F_OK) != 0)
        return t;

    const source s = source_read(file != NULL ? file : usual);
    for (size_t i = 0; i < s.count; i++) {
        const words line =
            words_split(format("%.*s", (int)strcspn(s.lines[i], "#"), s.lines[i]), " \t:=");

        if (line.count == 0)
            continue;

        const char *mistake = parse_rule(line, APPEND(t.rules, t.count)), *id = line.at[0];
        for (size_t k = 0; k + 1 < t.count; k++)
            mistake = strcmp(t.rules[k].id, id) == 0 ? "an earlier line has that ID too" : mistake;
        // This is no error, since one file may serve a whole term, and a handout has only a part.
        if (mistake == NULL && !covers_any(id, graded) && !covers_any(id, all_exercises()) &&
            !covers_any(id, all_challenges()))
            fprintf(stderr, "note: %s:%zu: no exercise here has the ID '%s'.\n", s.name, i + 1, id);
        if (mistake != NULL)
            source_fail(&s, i, mistake);
    }
    return t;
}

/** The points or, for a level, its share, from the closest line that gives it. NaN if none does. */
static double look_up(const points_table *t, const exercise *e, level which)
{
    size_t closest = 0;
    double found = NAN;

    for (const points_rule *rule = t->rules; rule < t->rules + t->count; rule++) {
        const double value = which == NO_LEVEL ? rule->points : rule->shares[which];

        if (!isnan(value) && closeness(rule->id, e) > closest) {
            closest = closeness(rule->id, e);
            found = value;
        }
    }
    return found;
}

double points_possible(const points_table *t, const exercise *e)
{
    return isnan(look_up(t, e, NO_LEVEL)) ? 1 : look_up(t, e, NO_LEVEL);
}

/** Right results earn nothing if the kernels have not made them, which a hidden bound shows. */
static bool computes_off_the_gpu(const grade *g)
{
    for (const bound *b = g->goal; b < g->goal + MAX_BOUNDS; b++)
        if (b->is_hidden && is_missed(g, b) &&
            (b->of == FLOAT_ADDITIONS || b->of == UPLOADED_BYTES))
            return true;
    return g->measured[FLOAT_ADDITIONS] + g->measured[MATRIX_PRODUCTS] +
               g->measured[GLOBAL_REQUESTS] ==
           0;
}

static double share_earned(const points_table *t, const submission *s)
{
    const exercise *e = s->exercise;
    const bool passes = s->grade.outcome == PASSES;
    const level reached = e->has_levels ? s->grade.level : LEVEL_RIGHT;

    if (!is_right(&s->grade) || reached == NO_LEVEL || computes_off_the_gpu(&s->grade))
        return 0;
    if (passes && reached >= top_level(e))
        return 1;
    for (level which = reached; which > NO_LEVEL; which--)
        if (!isnan(look_up(t, e, which)))
            return look_up(t, e, which);
    return passes && isnan(look_up(t, e, LEVEL_GOOD)) ? 1 : 0;
}

double points_earned(const points_table *t, const submission *s)
{
    return round(100 * share_earned(t, s) * points_possible(t, s->exercise)) / 100;
}

const char *points_text(double points)
{
    return format("%.9g", round(100 * points) / 100);
}
