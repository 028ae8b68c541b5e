#include "handout/edition.h"

#include "driver/step_id.h"
#include "exercises/starter.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "toolchain/days.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool edition_has(const edition *e, const char *exercise_id)
{
    for (size_t i = 0; i < e->exercise_count; i++)
        if (strcmp(e->exercises[i]->id, exercise_id) == 0)
            return true;
    return false;
}

static void add_exercise(edition *e, const exercise *added)
{
    const size_t first = e->exercise_count;

    for (; added != NULL && !edition_has(e, added->id); added = starter_parent(added)) {
        (void)APPEND(e->exercises, e->exercise_count);
        for (size_t i = e->exercise_count - 1; i > first; i--)
            e->exercises[i] = e->exercises[i - 1];
        e->exercises[first] = added;
    }
}

static void add_track(edition *e, const char *step_id)
{
    if (!words_have(e->tracks, folder_of(step_id)))
        WORDS_ADD(&e->tracks, folder_of(step_id));
}

void edition_add(edition *e, const char *typed)
{
    const exercise_range challenges = challenges_of(typed);

    for (size_t i = 0; i < challenges.count; i++)
        add_exercise(e, &challenges.first[i]);
    if (challenges.count > 0)
        return;
    if (is_problem_folder(typed)) {
        exercise *custom = allocate(1, sizeof *custom);

        *custom = problem_read(typed);
        if (edition_has(e, custom->id) || fnmatch("@(build|challenges|common|course|docs|exercises|"
                                                  "teaching|tests|tools|day[0-9][0-9]*)",
                                                  custom->id, FNM_EXTMATCH) == 0)
            fail(EXIT_BAD_INPUT, "a handout has a use for the name '%s' already. Rename the folder",
                 custom->id);
        add_exercise(e, custom);
        return;
    }

    const words steps = find_steps(typed);
    const exercise_range all = all_exercises();
    for (const exercise *each = all.first; each < all.first + all.count; each++)
        if (id_covers(step_id_normalise(typed), each->id))
            add_exercise(e, each);
    for (size_t i = 0; i < steps.count; i++)
        if (id_covers(step_id_normalise(typed), step_id_normalise(steps.at[i])))
            add_track(e, step_id_normalise(steps.at[i]));
}

static const char *prepare(const edition *e, const char *name)
{
    const char *file = format("%s/%s", e->folder, name);

    if (process_run(ARGUMENTS("mkdir", "-p", "--", folder_of(file))) != 0)
        exit(EXIT_FAILED); // mkdir has printed the reason.
    return file;
}

FILE *edition_create(const edition *e, const char *name)
{
    FILE *file = fopen(prepare(e, name), "w");

    if (file == NULL)
        fail(EXIT_FAILED, "cannot write '%s': %s", name, strerror(errno));
    return file;
}

void edition_close(FILE *file)
{
    if (ferror(file) | fclose(file))
        fail(EXIT_FAILED, "cannot write the handout: %s", strerror(errno));
}

void edition_copy_file(const edition *e, const char *file, const char *name)
{
    if (process_run(ARGUMENTS("cp", "-R", "--", file, prepare(e, name))) != 0)
        exit(EXIT_FAILED);
}

void edition_copy(const edition *e, const char *from, const char *pattern, const char *to)
{
    const words files = find_paths(from, pattern);

    for (size_t i = 0; i < files.count; i++)
        edition_copy_file(e, files.at[i], format("%s%s", to, files.at[i] + strlen(from)));
}
