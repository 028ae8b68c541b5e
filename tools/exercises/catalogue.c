#include "exercises/catalogue.h"

#include "driver/step_id.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/words.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <errno.h>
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

/** Appends the bound in `text` to `goal`. Returns what is wrong with the text, or NULL. */
static const char *parse_bound(const char *text, bound *goal, bool is_hidden)
{
    const words parts = words_split(text, " \t");
    bound *b = goal;

    while (b->is_set)
        b++;
    if (b == goal + MAX_GOAL_BOUNDS)
        return "there can be ten goals and guards in all";
    if (parts.count != 3 || (strcmp(parts.at[1], "<=") != 0 && strcmp(parts.at[1], ">=") != 0))
        return "a bound is a measure, <= or >=, and a number, with spaces between: 'launches <= 1'";
    *b = (bound){.is_set = true, .is_floor = parts.at[1][0] == '>', .is_hidden = is_hidden};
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
    if (strcmp(field, "goal") == 0 || strcmp(field, "guard") == 0)
        return parse_bound(value, e->goal, strcmp(field, "guard") == 0);
    return "there is no such field";
}

/** Reads the fields from line `i` up to the next heading, and returns the line after them. */
static size_t read_section(const source *s, size_t i, exercise *e)
{
    const size_t heading = i > 0 ? i - 1 : 0;
    bool is_in_task = false;

    for (; i < s->count && s->lines[i][0] != '['; i++) {
        const char *line = s->lines[i], *colon = strchr(line, ':');
        const size_t indent = indent_of(line);

        if (line[indent] == '\0' || line[indent] == '#')
            continue;
        if (indent > 0 && is_in_task) {
            e->task = format("%s%s\n", e->task, line + indent);
            continue;
        }
        if (colon == NULL)
            source_fail(s, i, "this is no line of the form 'field: value'");

        const char *field = format("%.*s", (int)(colon - line), line);
        const char *mistake = set_field(e, field, colon + 1 + indent_of(colon + 1));
        if (mistake != NULL)
            source_fail(s, i, mistake);
        is_in_task = strcmp(field, "task") == 0;
    }
    if (!has_text(e->task) || e->counted.size[0] == 0 || e->timed.size[0] == 0 ||
        !e->goal[0].is_set)
        source_fail(s, heading, "an exercise needs the fields task, counted, timed and goal");
    return i;
}

void catalogue_read(const char *file, const char *track_id, exercise **list, size_t *count)
{
    const source s = source_read(file);
    size_t previous = 0, number;

    for (size_t i = 0; i < s.count;) {
        const char *line = s.lines[i];

        if (*line == '\0' || *line == '#') {
            i++;
            continue;
        }
        if (*line++ != '[' || !read_number(&line, &number) || strcmp(line, "]") != 0 ||
            number <= previous)
            source_fail(&s, i,
                        "a section must start here, as [01] does, and the numbers must rise");

        exercise *e = APPEND(*list, *count);
        e->id = format("%s/%02zu", track_id, previous = number);
        i = read_section(&s, i + 1, e);
    }
}

bool is_problem_folder(const char *folder)
{
    return access(format("%s/goals.txt", folder), F_OK) == 0 ||
           access(format("%s/reference.c", folder), F_OK) == 0;
}

exercise custom_problem_read(const char *folder)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    exercise e = {.folder = real_path(folder)};

    if (e.folder == NULL)
        fail(EXIT_BAD_INPUT, "cannot read '%s': %s", folder, strerror(errno));

    const char *name = strrchr(e.folder, '/') + 1;
    if (name[strspn(name, allowed)] != '\0' || strlen(name) > 40 || *name == '-')
        fail(EXIT_BAD_INPUT,
             "'%s' becomes the exercise's ID, so it must be a word of up to 40 letters, digits, _ "
             "and -",
             name);
    e.id = format("%s", name);

    const char *parts[] = {format("%s/goals.txt", folder), format("%s/problem.h", folder),
                           format("%s/reference.c", folder), exercise_source(&e)};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (access(parts[i], R_OK) != 0)
            fail(EXIT_BAD_INPUT, "an exercise's folder needs the file '%s'",
                 from_current_folder(parts[i]));

    const source s = source_read(parts[0]);
    const size_t end = read_section(&s, 0, &e);
    if (end < s.count)
        source_fail(&s, end, "this file is for one exercise, and has no headings");
    return e;
}

static int place_in_day(const char *id, const words *last_tracks)
{
    const size_t place = words_find(*last_tracks, name_of(folder_of(id)));

    return place < last_tracks->count ? (int)place + 1 : 0;
}

static int in_teaching_order(const void *first, const void *second, void *last_tracks)
{
    const char *a = ((const exercise *)first)->id, *b = ((const exercise *)second)->id;
    const int by_day = strcmp(day_of(a), day_of(b));
    const int by_track = place_in_day(a, last_tracks) - place_in_day(b, last_tracks);

    return by_day != 0 ? by_day : by_track != 0 ? by_track : strcmp(a, b);
}

exercise_range all_exercises(void)
{
    static exercise *list;
    static size_t count;

    if (list != NULL)
        return (exercise_range){list, count};

    const words files = find_paths(course_root(), "day[0-9][0-9]_*/*/exercises.txt");
    words last_tracks = course_facts("last_tracks");
    for (size_t i = 0; i < files.count; i++)
        catalogue_read(files.at[i], step_id_normalise(folder_of(files.at[i])), &list, &count);
    if (list != NULL)
        qsort_r(list, count, sizeof *list, in_teaching_order, &last_tracks);

    // A handout has its custom problems in its top folder.
    const words goals = find_paths(course_root(), "*/goals.txt");
    for (size_t i = 0; i < goals.count; i++)
        *APPEND(list, count) = custom_problem_read(folder_of(goals.at[i]));
    if (list == NULL)
        fail(EXIT_FAILED, "no track in '%s' has exercises", course_root());
    return (exercise_range){list, count};
}

const exercise *exercise_of(const char *id)
{
    const exercise_range all = all_exercises();

    for (const exercise *e = all.first; e < all.first + all.count; e++)
        if (strcmp(e->id, id) == 0)
            return e;
    return NULL;
}
