#include "exercises/fields.h"

#include "host/words.h"
#include "toolchain/days.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** Reads `2048`, `64x64x64`, or a batch of vectors such as `4x2^12`, and moves past it. */
static bool read_shape(const char **text, shape *at)
{
    *at = (shape){0};
    for (int d = 0; d < MAX_DIMENSIONS && read_number(text, &at->size[d]); d++) {
        if (d == 0 && starts_with(*text, "x2^")) {
            *text += strlen("x2^");
            at->batch = at->size[0];
            return read_number(text, &at->size[0]);
        }
        if (**text != 'x')
            return true;
        ++*text;
    }
    return false;
}

static bool parse_shape(const char *text, shape *at)
{
    return read_shape(&text, at) && *text == '\0';
}

static bool parse_count(const char *text, size_t *count)
{
    return read_number(&text, count) && *text == '\0';
}

static bool parse_sizes(const char *text, exercise *e)
{
    return read_shape(&text, &e->smallest) && starts_with(text, "..") &&
           parse_shape(text + strlen(".."), &e->largest);
}

static bool parse_types(const char *text, type_set *types)
{
    const words names = words_split(text, " ");

    for (element_type type = 0; type < TYPE_COUNT; type++)
        for (size_t i = 0; i < names.count; i++)
            *types |= strcmp(names.at[i], facts_of(type).name) == 0 ? TYPE(type) : 0;
    return (size_t)__builtin_popcount(*types) == names.count;
}

static const char *all_measures(void)
{
    const char *list = "";

    for (measure which = 0; which < MEASURE_COUNT; which++)
        list = format("%s %s", list, measure_name(which));
    return list;
}

/** Appends the bound in `text` to the goal. Returns what is wrong with the text, or NULL. */
static const char *parse_bound(const char *text, exercise *e, level needed_for, bool is_hidden)
{
    const words parts = words_split(text, " \t");
    bound *b = e->goal;

    while (b->is_set)
        b++;
    if (b == e->goal + MAX_GOAL_BOUNDS)
        return format("there can be %d bounds in all", MAX_GOAL_BOUNDS);
    if (needed_for > LEVEL_RIGHT && e->counted.size[0] == 0)
        return "a level's bound holds at the shape of the line 'counted:' above it, and there is "
               "none";
    e->has_levels |= needed_for > LEVEL_RIGHT;
    if (parts.count != 3 || (strcmp(parts.at[1], "<=") != 0 && strcmp(parts.at[1], ">=") != 0))
        return "a bound is a measure, <= or >=, and a number, with spaces between: 'launches <= 1'";
    *b = (bound){.is_set = true,
                 .is_floor = parts.at[1][0] == '>',
                 .is_hidden = is_hidden,
                 .needed_for = needed_for,
                 .at = e->counted};
    while (b->of < MEASURE_COUNT && strcmp(measure_name(b->of), parts.at[0]) != 0)
        b->of++;
    if (b->of == MEASURE_COUNT)
        return format("there is no such measure. They are:%s", all_measures());
    return parse_count(parts.at[2], &b->limit) ? NULL : "a bound's number has nothing but digits";
}

static bool parse_flag(const char *text, bool *flag)
{
    *flag = strcmp(text, "yes") == 0;
    return *flag || strcmp(text, "no") == 0;
}

static bool parse_error(const char *text, double *error)
{
    char *end;

    *error = strtod(text, &end);
    return *end == '\0' && *error > 0 && *error < 1;
}

static bool parse_shapes(const char *text, shape *list, size_t *count, size_t most)
{
    const words shapes = words_split(text, " \t,");

    for (size_t i = 0; i < shapes.count; i++)
        if (*count == most || !parse_shape(shapes.at[i], &list[(*count)++]))
            return false;
    return shapes.count > 0;
}

static bool parse_level(const char *text, level *which)
{
    for (*which = LEVEL_BEST; *which > NO_LEVEL && strcmp(text, level_name(*which)) != 0;)
        --*which;
    return *which > NO_LEVEL;
}

static bool parse_library(const char *text, exercise *e)
{
    e->baseline_library = format("%s", text);
    return starts_with(text, "cu") && text[strspn(text, "abcdefghijklmnopqrstuvwxyzL")] == '\0';
}

static bool parse_second_card(const char *text, exercise *e)
{
    return read_number(&text, &e->second_card) && *text == ' ' &&
           parse_count(text + 1, &e->second_card_largest);
}

/** Sets a field of the exercise. Returns what is wrong with its name or value, or NULL. */
static const char *set_field(exercise *e, const char *field, const char *value)
{
#define FIELD(name, is_right, form) \
    if (strcmp(field, name) == 0)   \
    return (is_right) ? NULL : name " takes " form

    FIELD("task", (e->task = format("%s\n", value))[0] != '\n', "a few sentences");
    FIELD("starter", (e->starter = format("%s", value))[0] != '\0', "the name of a file");
    FIELD("counted", parse_shape(value, &e->counted), "a shape, such as 64x64x64 or 4x2^12");
    FIELD("timed", parse_shape(value, &e->timed), "a shape, such as 64x64x64 or 4x2^12");
    FIELD("sizes", parse_sizes(value, e), "a range, such as 2..13");
    FIELD("types", parse_types(value, &e->types), "types, such as 'float16 bfloat16'");
    FIELD("error", parse_error(value, &e->error), "a number between 0 and 1, such as 4e-3");
    FIELD("kept_bits", parse_count(value, &e->kept_bits), "a whole number");
    FIELD("only_sums", parse_flag(value, &e->only_sums), "yes or no");
    FIELD("consumes_input", parse_flag(value, &e->consumes_input), "yes or no");
    FIELD("frees_memory", parse_flag(value, &e->frees_memory), "yes or no");
    FIELD("input_scale", parse_count(value, &e->input_scale), "a whole number");
    if (!is_problem(e)) {
        FIELD("second_card", parse_second_card(value, e), "a target and a size, such as '120 14'");
        FIELD("sm_count", parse_count(value, &e->sm_count), "a whole number");
        FIELD("only_kernels_touch", parse_flag(value, &e->only_kernels_touch), "yes or no");
    }
    if (strcmp(field, "goal") == 0 || strcmp(field, "guard") == 0)
        return parse_bound(value, e, LEVEL_RIGHT, strcmp(field, "guard") == 0);
    if (!is_problem(e))
        return "there is no such field";

    level which;
    FIELD("multiples", parse_shape(value, &e->multiples), "a shape, such as 1x8");
    FIELD("shapes", parse_shapes(value, e->chosen, &e->chosen_count, MAX_CHOSEN_SHAPES),
          "shapes, such as '1x4097 300x7', and up to 32 in all");
    FIELD("large", parse_shapes(value, e->large, &e->large_count, MAX_LARGE_SHAPES),
          "up to 4 shapes");
    FIELD("far_end", parse_flag(value, &e->tries_far_end), "yes or no");
    FIELD("passes_at", parse_level(value, &e->passes_at), "right, good or best");
    FIELD("baseline_library", parse_library(value, e), "a library of the toolkit, such as cublas");
    return parse_level(field, &which) ? parse_bound(value, e, which, false)
                                      : "there is no such field";
}

static int dimensions_of(shape at)
{
    int count = 0;

    while (count < MAX_DIMENSIONS && at.size[count] > 0)
        count++;
    return count;
}

/** What is wrong with a shape at which a problem is to be run, or NULL. */
static const char *misfit_of(const exercise *e, shape at)
{
    const shape model = e->largest.size[0] > 0 ? e->largest : e->counted;

    if (at.batch > 0 || dimensions_of(at) != dimensions_of(model))
        return format("%s must have as many sizes as %s, and none of them 0", size_option(at),
                      size_option(model));
    for (int d = 0; d < dimensions_of(at); d++) {
        if (at.size[d] < e->smallest.size[d] ||
            (e->largest.size[d] > 0 && at.size[d] > e->largest.size[d]))
            return format("%s is outside the range of the line 'sizes:'", size_option(at));
        if (e->multiples.size[d] > 0 && at.size[d] % e->multiples.size[d] != 0)
            return format("%s is no multiple of %s", size_option(at), size_option(e->multiples));
    }
    return NULL;
}

/** What is wrong with one field of a problem, given all its other fields. NULL if nothing is. */
static const char *conflict_of(const exercise *e, bool is_short, const char *field,
                               const char *value)
{
    const words values = words_split(value, " \t,.");
    const char *mistake = NULL;
    shape at;

    if (strcmp(field, "passes_at") == 0 && !e->has_levels)
        return "there is no bound 'good:' or 'best:', and so there are no levels";
    if (strcmp(field, "far_end") == 0 && e->tries_far_end && e->largest.size[0] == 0)
        return "there is no line 'sizes:', and so the range has no far end";
    if (strcmp(field, "starter") == 0 && !is_starter_file(exercise_source(e)) &&
        access(format("%s/%s", e->folder, value), R_OK) != 0)
        return "the problem's folder has no such file";
    if (strstr(is_short ? " multiples shapes large far_end baseline_library "
                        : " types kept_bits only_sums consumes_input input_scale ",
               format(" %s ", field)) != NULL)
        return is_short ? "a problem in the short form cannot have this field"
                        : "only a problem in the short form can have this field";
    if (is_short ||
        strstr(" counted timed sizes shapes large multiples ", format(" %s ", field)) == NULL)
        return NULL;
    for (size_t i = 0; i < values.count && mistake == NULL && parse_shape(values.at[i], &at); i++)
        mistake = strcmp(field, "multiples") == 0 ? misfit_of(&(exercise){.counted = e->timed}, at)
                                                  : misfit_of(e, at);
    return mistake;
}

/** With levels there may be several counted shapes. The first is the one that `run` uses. */
static void settle_levels(exercise *e, shape first_counted)
{
    e->passes_at = e->passes_at > NO_LEVEL ? e->passes_at : LEVEL_RIGHT;
    if (!e->has_levels)
        return;
    e->counted = first_counted;
    for (bound *b = e->goal; b->is_set; b++)
        if (b->at.size[0] == 0)
            b->at = first_counted;
}

/** Splits a line at its first colon. False if it has none. */
static bool split_field(const char *line, const char **field, const char **value)
{
    const char *colon = strchr(line, ':');

    if (colon == NULL)
        return false;
    *field = format("%.*s", (int)(colon - line), line);
    *value = colon + 1 + indent_of(colon + 1);
    return true;
}

size_t fields_read(const source *s, size_t first, exercise *e)
{
    const char *field = "", *value, *mistake;
    shape first_counted = {0};
    size_t end = first;

    for (; end < s->count && s->lines[end][0] != '['; end++) {
        const char *line = s->lines[end];
        const size_t indent = indent_of(line);

        if (line[indent] == '\0' || line[indent] == '#')
            continue;
        if (indent > 0 && strcmp(field, "task") == 0) {
            e->task = format("%s%s\n", e->task, line + indent);
            continue;
        }
        if (!split_field(line, &field, &value))
            source_fail(s, end, "this is no line of the form 'field: value'");
        if ((mistake = set_field(e, field, value)) != NULL)
            source_fail(s, end, mistake);
        if (first_counted.size[0] == 0)
            first_counted = e->counted;
    }
    if (!has_text(e->task) || e->counted.size[0] == 0 || e->timed.size[0] == 0 ||
        !e->goal[0].is_set)
        source_fail(s, first > 0 ? first - 1 : 0,
                    "an exercise needs the fields task, counted, timed and goal");
    settle_levels(e, first_counted);
    e->tries_far_end |= !is_problem(e) && e->largest.size[0] > 0;

    const bool is_short = is_problem(e) && has_short_form(e);
    for (size_t i = first; i < end && is_problem(e); i++)
        if (split_field(s->lines[i], &field, &value) &&
            (mistake = conflict_of(e, is_short, field, value)) != NULL)
            source_fail(s, i, mistake);
    return end;
}
