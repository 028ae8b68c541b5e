#include "exercises/workspace.h"

#include "driver/step_id.h"
#include "exercises/starter.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "toolchain/days.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

exercise_range select_exercises(const char *typed)
{
    static exercise custom;

    if (is_problem_folder(typed)) {
        custom = problem_read(typed);
        return (exercise_range){
            exercise_of(exercise_name(&custom)) != NULL ? exercise_of(custom.id) : &custom, 1};
    }
    if (challenges_of(typed).count > 0)
        return challenges_of(typed);
    if (exercise_of(typed) != NULL)
        return (exercise_range){exercise_of(typed), 1};

    const char *id = step_id_normalise(typed);
    const exercise_range all = all_exercises();
    exercise_range range = {0};

    find_steps(typed); // Refuses an ID that names nothing.
    for (const exercise *e = all.first; e < all.first + all.count; e++) {
        if (id_covers(id, e->id) && !is_challenge(e) && range.count++ == 0)
            range.first = e;
    }
    if (range.count == 0)
        fail(EXIT_BAD_INPUT,
             "%s has no exercise, since its idea shows in no counter.\nAnswer the lesson's "
             "question, and then measure: ./course run %s",
             id, id);
    return range;
}

const char *workspace_name(const exercise *e)
{
    const char *name = name_of(is_problem(e) ? e->folder : exercise_source(e));

    return format("%.*s.cu", (int)strcspn(name, "."), name);
}

const char *workspace_folder(void)
{
    const char *chosen = getenv("COURSE_EXERCISES");

    return has_text(chosen) ? chosen : format("%s/exercises", course_root());
}

const char *workspace_folder_of(const exercise *e, const char *file)
{
    return is_same_file(file, workspace_file(e)) ? workspace_folder() : NULL;
}

const char *workspace_path(const exercise *e)
{
    return is_custom_problem(e) ? workspace_name(e)
                                : format("%s/%s", folder_of(e->id), workspace_name(e));
}

const char *workspace_file(const exercise *e)
{
    return format("%s/%s", workspace_folder(), workspace_path(e));
}

const char *workspace_hidden_file(const exercise *e, const char *extension)
{
    return format("%s/.%s.%s", folder_of(workspace_file(e)), workspace_name(e), extension);
}

static const char *passed_copy(const exercise *e)
{
    return workspace_hidden_file(e, "passed");
}

/** The hidden copy of the last version that has reached that level. */
static const char *copy_at(const exercise *e, level reached)
{
    return reached > LEVEL_RIGHT ? workspace_hidden_file(e, level_name(reached)) : passed_copy(e);
}

level workspace_level(const exercise *e)
{
    level reached = LEVEL_BEST;

    while (reached > NO_LEVEL && access(copy_at(e, reached), F_OK) != 0)
        reached--;
    return reached;
}

const exercise *workspace_awaited(const exercise *e)
{
    const exercise *parent = is_starter_file(exercise_source(e)) ? starter_parent(e) : NULL;

    return parent != NULL && access(passed_copy(parent), R_OK) != 0 ? parent : NULL;
}

/** The text is made before its file is opened, since a mistake in the solution ends the program. */
static const char *starter_text(const exercise *e)
{
    const exercise *parent = starter_parent(e);
    text_builder text;

    starter_put(text_begin(&text), e, parent != NULL ? passed_copy(parent) : NULL);
    return text_end(&text);
}

bool workspace_start(const exercise *e)
{
    const char *name = workspace_file(e);

    if (workspace_standing(e) != NOT_STARTED)
        return false;

    const char *text = starter_text(e);
    if (process_run(ARGUMENTS("mkdir", "-p", "--", folder_of(name))) != 0)
        exit(EXIT_BAD_INPUT); // mkdir has printed the reason.

    FILE *file = fopen(name, "wx");
    if (file == NULL)
        fail(EXIT_BAD_INPUT, "cannot write '%s': %s", name, strerror(errno));
    fputs(text, file);
    if (ferror(file) | fclose(file)) {
        const int error = errno;

        unlink(name); // Or half a starter would pass for the student's work.
        fail(EXIT_BAD_INPUT, "cannot write '%s': %s", name, strerror(error));
    }
    return true;
}

standing workspace_standing(const exercise *e)
{
    const char *file = workspace_file(e), *copy = passed_copy(e);

    if (access(file, F_OK) != 0)
        return NOT_STARTED;
    if (access(copy, F_OK) != 0)
        return STARTED;
    return process_run(ARGUMENTS("cmp", "-s", "--", file, copy)) == 0 ? PASSED
                                                                      : CHANGED_SINCE_PASSING;
}

static void keep_copy(const exercise *e, const char *copy)
{
    const char *unfinished = workspace_hidden_file(e, "unfinished");

    // By renaming, a full disk keeps the earlier copy, and a link is replaced and not followed.
    if (process_run(ARGUMENTS("cp", "--remove-destination", "--", workspace_file(e), unfinished)) !=
            0 ||
        rename(unfinished, copy) != 0)
        unlink(unfinished);
}

void workspace_mark_passed(const exercise *e, level reached)
{
    keep_copy(e, passed_copy(e));
    if (reached > LEVEL_RIGHT)
        keep_copy(e, copy_at(e, reached));
}

/** Whether `next` is in an optional track, which a student who has just done `e` is not in. */
static bool is_detour(const exercise *next, const exercise *e)
{
    return is_in_optional_track(next->id) &&
           (e == NULL || !step_id_selects(folder_of(next->id), e->id));
}

const exercise *workspace_next(const exercise *e)
{
    const exercise_range all = e != NULL && is_challenge(e) ? all_challenges() : all_exercises();
    const size_t start = e != NULL && e == exercise_of(e->id) ? e - all.first + 1 : 0;
    const exercise *first_detour = NULL;

    for (size_t i = 0; i < all.count; i++) {
        const exercise *next = &all.first[(start + i) % all.count];

        if (workspace_standing(next) == PASSED)
            continue;
        if (!is_detour(next, e))
            return next;
        if (first_detour == NULL)
            first_detour = next;
    }
    return first_detour;
}

const exercise *workspace_current(void)
{
    const exercise_range ranges[] = {all_exercises(), all_challenges()};
    const exercise *latest = NULL;
    double latest_save = 0;

    for (const exercise_range *r = ranges; r < ranges + COUNT_OF(ranges); r++) {
        for (const exercise *e = r->first; e < r->first + r->count; e++) {
            // A whole day's starters are written in a moment, and the first of them is the one
            // meant.
            const double saved = saved_at(workspace_file(e));
            const double margin = latest != NULL ? 1 : 0;

            if (saved > latest_save + margin) {
                latest = e;
                latest_save = saved;
            }
        }
    }
    return latest == NULL || workspace_standing(latest) == PASSED ? workspace_next(latest) : latest;
}
