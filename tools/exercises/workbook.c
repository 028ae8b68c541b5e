#include "exercises/workbook.h"

#include "driver/step_id.h"
#include "exercises/starter.h"
#include "host/fail.h"
#include "host/process.h"
#include "toolchain/days.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

exercise_range select_exercises(const char *typed)
{
    static exercise own;

    if (is_exercise_folder(typed)) {
        own = own_exercise_read(typed);
        return (exercise_range){
            exercise_of(exercise_name(&own)) != NULL ? exercise_of(own.id.chars) : &own, 1};
    }
    if (exercise_of(typed) != NULL)
        return (exercise_range){exercise_of(typed), 1};

    const label id = step_id_normalise(typed);
    glob_t steps = find_steps(typed); // Refuses an ID that names nothing.
    const exercise_range all = all_exercises();
    exercise_range range = {0};

    globfree(&steps);
    for (const exercise *e = all.first; e < all.first + all.count; e++) {
        if (step_id_selects(id.chars, e->id.chars) && range.count++ == 0)
            range.first = e;
    }
    if (range.count == 0)
        fail(EXIT_BAD_INPUT,
             "%s has no exercise, since its idea shows in no counter.\nAnswer the lesson's "
             "question, and then measure: ./course run %s",
             id.chars, id.chars);
    return range;
}

label workbook_name(const exercise *e)
{
    const path file = exercise_source(e);
    const char *name = is_instructors_own(e) ? e->id.chars : strrchr(file.chars, '/') + 1;

    return label_of("%.*s.cu", (int)strcspn(name, "."), name);
}

static const char *workbook_folder(void)
{
    static path usual;
    const char *chosen = getenv("COURSE_EXERCISES");

    usual = path_of("%s/exercises", course_root());
    return chosen != NULL && *chosen != '\0' ? chosen : usual.chars;
}

const char *workbook_folder_of(const exercise *e, const char *file)
{
    return is_same_file(file, workbook_file(e).chars) ? workbook_folder() : NULL;
}

static path in_workbook(const exercise *e, const char *prefix, const char *suffix)
{
    const label name = workbook_name(e);
    const int within =
        is_instructors_own(e) ? 0 : (int)(strrchr(e->id.chars, '/') + 1 - e->id.chars);

    return path_of("%s/%.*s%s%s%s", workbook_folder(), within, e->id.chars, prefix, name.chars,
                   suffix);
}

path workbook_file(const exercise *e)
{
    return in_workbook(e, "", "");
}

static path passed_copy(const exercise *e)
{
    return in_workbook(e, ".", ".passed");
}

const exercise *workbook_awaited(const exercise *e)
{
    const exercise *parent = is_starter_file(exercise_source(e).chars) ? starter_parent(e) : NULL;

    return parent != NULL && access(passed_copy(parent).chars, R_OK) != 0 ? parent : NULL;
}

/** It is made whole first, since a mistake in the solution's file ends the program. */
static char *starter_text(const exercise *e)
{
    const exercise *parent = starter_parent(e);
    char *text;
    size_t size;
    FILE *to = open_memstream(&text, &size);

    starter_put(to, e, parent != NULL ? passed_copy(parent).chars : NULL);
    fclose(to);
    return text;
}

bool workbook_start(const exercise *e)
{
    const path name = workbook_file(e);
    path folder = name;

    if (workbook_standing(e) != NOT_STARTED)
        return false;

    char *text = starter_text(e);
    if (process_run(ARGUMENTS("mkdir", "-p", "--", dirname(folder.chars))) != 0)
        exit(EXIT_BAD_INPUT); // It has said why.

    FILE *file = fopen(name.chars, "wx");
    if (file == NULL)
        fail(EXIT_BAD_INPUT, "cannot write '%s': %s", name.chars, strerror(errno));
    fputs(text, file);
    free(text);
    if (ferror(file) | fclose(file)) {
        const int error = errno;

        unlink(name.chars); // Or half a starter would pass for the student's work.
        fail(EXIT_BAD_INPUT, "cannot write '%s': %s", name.chars, strerror(error));
    }
    return true;
}

standing workbook_standing(const exercise *e)
{
    const path file = workbook_file(e), copy = passed_copy(e);

    if (access(file.chars, F_OK) != 0)
        return NOT_STARTED;
    if (access(copy.chars, F_OK) != 0)
        return STARTED;
    return process_run(ARGUMENTS("cmp", "-s", "--", file.chars, copy.chars)) == 0
               ? PASSED
               : CHANGED_SINCE_PASSING;
}

void workbook_mark_passed(const exercise *e)
{
    const path copy = passed_copy(e), unfinished = in_workbook(e, ".", ".unfinished");

    // The last copy stays if the disk is full, and a link in its place is replaced, not followed.
    if (process_run(ARGUMENTS("cp", "--remove-destination", "--", workbook_file(e).chars,
                              unfinished.chars)) != 0 ||
        rename(unfinished.chars, copy.chars) != 0)
        unlink(unfinished.chars);
}

const exercise *workbook_next(const exercise *e)
{
    const exercise_range all = all_exercises();
    const size_t start = e != NULL && e == exercise_of(e->id.chars) ? e - all.first + 1 : 0;

    for (size_t i = 0; i < all.count; i++)
        if (workbook_standing(&all.first[(start + i) % all.count]) != PASSED)
            return &all.first[(start + i) % all.count];
    return NULL;
}
