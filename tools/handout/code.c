#include "handout/code.h"

#include "driver/step_id.h"
#include "exercises/starter.h"
#include "exercises/workbook.h"
#include "handout/finished_kernels.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <fnmatch.h>
#include <libgen.h>
#include <string.h>

static const char *within_course(const char *file)
{
    return file + strlen(course_root()) + 1;
}

static void write_starter(const edition *e, const exercise *of, const char *name)
{
    FILE *file = edition_create(
        e, path_of("%.*s" STARTER_EXTENSION, (int)(strrchr(name, '.') - name), name).chars);

    starter_put_for_handout(file, of, (exercise_set){e->exercises, e->exercise_count});
    edition_close(file);
}

/** With only the sections of the exercises that the edition has. */
static void write_goals(const edition *e, const char *track_id, const char *original)
{
    source s = source_read(original);
    FILE *file = edition_create(e, within_course(original));
    bool is_kept = false;

    for (size_t i = 0; i < s.count; i++) {
        if (s.lines[i][0] == '[')
            is_kept = edition_has(e, label_of("%s/%.2s", track_id, s.lines[i] + 1).chars);
        if (is_kept)
            fprintf(file, "%s\n", s.lines[i]);
    }
    edition_close(file);
    source_free(&s);
}

/** Whether a step that is no exercise has the answer to one of the edition's. */
static bool gives_answer_away(const edition *e, const char *file)
{
    const exercise_set handed_out = {e->exercises, e->exercise_count};
    const label id = step_id_normalise(file);
    source s = source_read(file);
    bool does = needs_withheld_kernel(e, file);

    for (size_t i = 0; i < s.count && !does; i++)
        does = mark_in(s.lines[i]) != NULL &&
               answered_by_mark(mark_in(s.lines[i]), id.chars, handed_out) != NULL;
    source_free(&s);
    return does;
}

static void write_track(const edition *e, const char *id)
{
    glob_t steps = find_steps(id);
    path first = path_of("%s", steps.gl_pathv[0]), copy = first;
    const char *folder = dirname(first.chars), *day = dirname(dirname(copy.chars));
    bool follows_exercise = false;

    edition_copy(e, day, "{README.md,CMakeLists.txt,*.cuh,pictures/*.svg}", within_course(day));
    edition_copy(e, folder, "{README.md,*.h,*.cuh,track.c,hello.cu,cub_baseline.cu}",
                 within_course(folder));
    for (size_t i = 0; i < steps.gl_pathc; i++) {
        const char *file = steps.gl_pathv[i];
        const exercise *its_own = exercise_of(step_id_normalise(file).chars);
        const bool is_for_cpu = fnmatch("*.c", file, 0) == 0;

        follows_exercise |= its_own != NULL;
        if (its_own != NULL && edition_has(e, its_own->id.chars))
            write_starter(e, its_own, within_course(file));
        else if ((!follows_exercise || (is_for_cpu && !starts_with(id, "day20"))) &&
                 !gives_answer_away(e, file))
            edition_copy_file(e, file, within_course(file));
    }
    if (follows_exercise)
        write_goals(e, id, path_of("%s/exercises.txt", folder).chars);
    globfree(&steps);
}

/** Those that need the solutions become comments, from which `course` can say why they are gone. */
static void write_commands(const edition *e)
{
    static const char name[] = "tools/commands/commands.def";
    source s = source_read(path_of("%s/%s", course_root(), name).chars);
    FILE *file = edition_create(e, name);
    const size_t end = source_find(&s, 0, "A handout ends here");

    for (size_t i = 0; i < s.count; i++)
        fprintf(file, "%s%s\n", i > end ? "// " : "", s.lines[i]);
    edition_close(file);
    source_free(&s);
}

void edition_write_code(const edition *e)
{
    edition_copy(
        e, course_root(),
        "{course,CMakeLists.txt,LICENSE,.dockerignore,tools,teaching/"
        "{Dockerfile,setup.sh,run_autograder},"
        "common/{CMakeLists.txt,cmake,driver,host,sim,step,timing,tracks,verify},"
        "docs/{commands,estimate,exercises,glossary,measuring,reading,setup,simulator}.md,docs/"
        "results/{*.svg,profiles.csv,day*.csv,library.csv,h200}}",
        ".");
    write_commands(e);
    for (size_t i = 0; i < e->track_count; i++)
        write_track(e, e->tracks[i].chars);
    for (size_t i = 0; i < e->exercise_count; i++) {
        const exercise *own = e->exercises[i];

        if (!is_instructors_own(own))
            continue;
        edition_copy(e, own->folder.chars,
                     "{README.md,*.svg,*.png,*.h,*.cuh,reference.c,goals.txt}", own->id.chars);
        write_starter(e, own, label_of("%s/solution.cu", own->id.chars).chars);
    }
    finished_kernels_write(e);
}
