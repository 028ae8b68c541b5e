#include "handout/code.h"

#include "driver/step_id.h"
#include "exercises/starter.h"
#include "handout/finished_kernels.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

static const char *within_course(const char *file)
{
    return file + strlen(course_root()) + 1;
}

static void write_starter(const edition *e, const exercise *of, const char *name)
{
    FILE *file =
        edition_create(e, format("%.*s" STARTER_EXTENSION, (int)(strrchr(name, '.') - name), name));

    starter_put_for_handout(file, of, (exercise_set){e->exercises, e->exercise_count});
    edition_close(file);
}

/** Copies a track's `exercises.txt`, with only the sections of the handout's exercises. */
static void write_goals(const edition *e, const char *track_id, const char *original)
{
    const source s = source_read(original);
    FILE *file = edition_create(e, within_course(original));
    bool is_kept = false;

    for (size_t i = 0; i < s.count; i++) {
        if (s.lines[i][0] == '[')
            is_kept = edition_has(e, format("%s/%.2s", track_id, s.lines[i] + 1));
        if (is_kept)
            fprintf(file, "%s\n", s.lines[i]);
    }
    edition_close(file);
}

/** Whether a step that is no exercise contains the answer to one of the handout's exercises. */
static bool gives_answer_away(const edition *e, const char *file)
{
    const exercise_set handed_out = {e->exercises, e->exercise_count};
    const char *id = step_id_normalise(file);
    const source s = source_read(file);

    for (size_t i = 0; i < s.count; i++)
        if (mark_in(s.lines[i]) != NULL &&
            answered_by_mark(mark_in(s.lines[i]), id, handed_out) != NULL)
            return true;
    return needs_withheld_kernel(e, file);
}

static void write_track(const edition *e, const char *id)
{
    const words steps = find_steps(id);
    const char *folder = folder_of(steps.at[0]), *day = folder_of(folder);
    // In a day with a library, a step in C calls that library, which answers the day's exercises.
    const bool has_library = access(format("%s/lib", day), F_OK) == 0;
    const words lesson_files = course_facts("lesson_files");
    bool follows_exercise = false;

    edition_copy(e, day, "{README.md,CMakeLists.txt,*.cuh,pictures/*.svg}", within_course(day));
    for (size_t i = 0; i < lesson_files.count; i++)
        if (is_within(format("%s/%s", course_root(), lesson_files.at[i]), day))
            edition_copy(e, course_root(), lesson_files.at[i], ".");
    edition_copy(e, folder, "{README.md,*.h,*.cuh,track.c,hello.cu,cub_baseline.cu}",
                 within_course(folder));
    for (size_t i = 0; i < steps.count; i++) {
        const char *file = steps.at[i];
        const exercise *its_exercise = exercise_of(step_id_normalise(file));
        const bool is_for_cpu = fnmatch("*.c", file, 0) == 0;

        follows_exercise |= its_exercise != NULL;
        if (its_exercise != NULL && edition_has(e, its_exercise->id))
            write_starter(e, its_exercise, within_course(file));
        else if ((is_for_cpu ? !has_library : !follows_exercise) && !gives_answer_away(e, file))
            edition_copy_file(e, file, within_course(file));
    }
    if (follows_exercise)
        write_goals(e, id, format("%s/exercises.txt", folder));
}

void edition_write_code(const edition *e)
{
    edition_copy(
        e, course_root(),
        "{course,CMakeLists.txt,LICENSE,.dockerignore,.gitattributes,.clangd,.vscode,.devcontainer,"
        "tools/"
        "{CMakeLists.txt,main.c,class,commands,editor,exercises,notebook,profiler,records,"
        "toolchain},teaching/"
        "{Dockerfile,setup.sh,run_autograder},"
        "common/sim/"
        "{CMakeLists.txt,README.md,api,estimate,libraries,machine,observers,ops,os,page,ptx,"
        "public,replay,runtime,standalone,viewer},common/"
        "{CMakeLists.txt,course.txt,cmake,driver,host,problem,step,timing,tracks,verify},"
        "docs/"
        "{challenges,commands,estimate,exercises,glossary,measuring,reading,replay,setup,simulator}"
        ".md,"
        "docs/"
        "results/{*.svg,profiles.csv,challenge_estimates.csv,day*.csv,library.csv,h200}}",
        ".");
    for (size_t i = 0; i < e->tracks.count; i++)
        write_track(e, e->tracks.at[i]);
    for (size_t i = 0; i < e->exercise_count; i++) {
        const exercise *each = e->exercises[i];

        if (!is_problem(each))
            continue;
        edition_copy(e, each->folder,
                     "{README.md,*.svg,*.png,*.h,*.cuh,reference.c,goals.txt,baseline.cu}",
                     folder_in_handout(each));
        if (is_challenge(each)) // Its headers may include those of its day.
            edition_copy(e, folder_of(folder_of(each->folder)), "*.cuh",
                         folder_of(folder_of(folder_in_handout(each))));
        write_starter(e, each, format("%s/solution.cu", folder_in_handout(each)));
    }
    finished_kernels_write(e);
}
