#include "exercises/catalogue.h"

#include "driver/step_id.h"
#include "exercises/fields.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/words.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
        i = fields_read(&s, i + 1, e);
    }
}

bool is_problem_folder(const char *folder)
{
    return access(format("%s/goals.txt", folder), F_OK) == 0 ||
           access(format("%s/reference.c", folder), F_OK) == 0;
}

exercise problem_read(const char *folder)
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
    e.id = is_within(e.folder, course_root()) && names_challenges(step_id_normalise(e.folder))
               ? step_id_normalise(e.folder)
               : format("%s", name);

    const char *parts[] = {format("%s/goals.txt", folder), format("%s/problem.h", folder),
                           format("%s/reference.c", folder), exercise_source(&e)};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (access(parts[i], R_OK) != 0)
            fail(EXIT_BAD_INPUT, "an exercise's folder needs the file '%s'",
                 from_current_folder(parts[i]));

    const source s = source_read(parts[0]);
    const size_t end = fields_read(&s, 0, &e);
    if (end < s.count)
        source_fail(&s, end, "this file is for one exercise, and has no headings");
    return e;
}

bool is_in_optional_track(const char *step_id)
{
    static words tracks;

    if (tracks.count == 0)
        tracks = course_facts("optional_tracks");
    return words_have(tracks, folder_of(step_id));
}

bool id_covers(const char *id, const char *step_id)
{
    return step_id_selects(id, step_id) &&
           (!is_in_optional_track(step_id) || step_id_selects(folder_of(step_id), id));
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

    if (is_in_optional_track(a) != is_in_optional_track(b))
        return is_in_optional_track(a) ? 1 : -1;
    return by_day != 0 ? by_day : by_track != 0 ? by_track : strcmp(a, b);
}

/** The required exercises, the optional ones, a handout's custom problems, and the challenges. */
static exercise_range whole_catalogue(void)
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
    const words goals =
        find_paths(course_root(), "{*,day[0-9][0-9]_*/challenges/[0-9][0-9]_*}/goals.txt");
    for (size_t i = 0; i < goals.count; i++)
        *APPEND(list, count) = problem_read(folder_of(goals.at[i]));
    if (list == NULL)
        fail(EXIT_FAILED, "no track in '%s' has exercises", course_root());
    return (exercise_range){list, count};
}

exercise_range all_challenges(void)
{
    exercise_range range = whole_catalogue();

    while (range.count > 0 && !is_challenge(range.first)) {
        range.first++;
        range.count--;
    }
    return range;
}

exercise_range all_exercises(void)
{
    const exercise_range whole = whole_catalogue();

    return (exercise_range){whole.first, whole.count - (is_handout() ? 0 : all_challenges().count)};
}

exercise_range required_exercises(void)
{
    exercise_range range = all_exercises();

    while (!is_handout() && is_in_optional_track(range.first[range.count - 1].id))
        range.count--;
    return range;
}

exercise_range challenges_of(const char *typed)
{
    const exercise_range all = all_challenges();
    const char *id = step_id_normalise(typed);
    exercise_range range = {0};

    if (strcmp(typed, "challenges") != 0 && !names_challenges(id))
        return range;
    for (const exercise *e = all.first; e < all.first + all.count; e++)
        if ((!has_text(id) || step_id_selects(id, e->id)) && range.count++ == 0)
            range.first = e;
    if (range.count == 0)
        fail(EXIT_BAD_INPUT, "there is no challenge '%s'. './course check' lists them", typed);
    return range;
}

const exercise *exercise_of(const char *id)
{
    const exercise_range all = whole_catalogue();

    for (const exercise *e = all.first; e < all.first + all.count; e++)
        if (strcmp(e->id, id) == 0)
            return e;
    return NULL;
}
