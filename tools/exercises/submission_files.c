#include "exercises/submission_files.h"

#include "driver/step_id.h"
#include "exercises/sandboxed_build.h"
#include "exercises/starter.h"
#include "exercises/workspace.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/progress.h"
#include "host/side_by_side.h"
#include "host/words.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static submission_file identify(const char *file)
{
    const char *id = step_id_normalise(file);
    const char *named = heading_field(file, CHECK_FIELD);
    const char *folder = folder_of(file);
    submission_file submitted = {format("%s", file), {id}};

    if (exercise_of(id) != NULL)
        submitted.step = *exercise_of(id);
    else if (has_text(named))
        submitted.step = *select_exercises(named).first;
    else if (is_problem_folder(folder))
        submitted = (submission_file){submitted.file, problem_read(folder),
                                      matches("@(starter|plain|solution).cu", name_of(file))};
    else if (!has_text(id))
        fail(EXIT_BAD_INPUT,
             "cannot tell which step '%s' is a version of. Keep its starter's heading, or a path "
             "such as mine/day16/reduce/03_shared_memory.cu. For a whole program, use './course "
             "sim'",
             file);
    return submitted;
}

static submission_file_list files_in_folder(const char *folder)
{
    submission_file_list list = {0};
    const words files = find_paths(folder, "{,*/,day[0-9][0-9]/*/}[0-9][0-9]_*.cu");

    for (size_t i = 0; i < files.count; i++)
        *APPEND(list.files, list.count) = identify(files.at[i]);
    if (list.count == 0)
        fail(EXIT_BAD_INPUT, "the folder '%s' has no step's file", folder);
    return list;
}

submission_file_list submission_files_at(const char *typed)
{
    submission_file_list list = {0};
    struct stat status;
    const char *real = real_path(typed);

    if (matches("day[0-9][0-9]?(/+([a-z]))?(/+([0-9]))*(/)", typed) || is_problem_folder(typed))
        return list;
    if (real == NULL || stat(typed, &status) != 0) {
        if (matches("@(*/day[0-9][0-9]?(/*)|*.cu)", typed) &&
            !matches("@(day*|*/day[0-9][0-9]_*)", typed))
            fail(EXIT_BAD_INPUT, "cannot read '%s': %s", typed, strerror(errno));
        return list;
    }

    const bool is_in_a_day = starts_with(real, course_root()) &&
                             matches("/day[0-9][0-9]_*", real + strlen(course_root()));
    if (S_ISDIR(status.st_mode))
        return is_in_a_day ? list : files_in_folder(typed);
    if (!is_in_a_day || !has_text(step_id_normalise(typed)) ||
        names_challenges(step_id_normalise(typed)) || !is_same_file(typed, file_of_step(typed)))
        *APPEND(list.files, list.count) = identify(typed);
    return list;
}

submission_file_list submission_files_in_handout(const char *typed)
{
    const exercise_range all = all_exercises();
    const char *id = step_id_normalise(or_empty(typed));
    submission_file_list list = {0};

    for (const exercise *e = all.first; e < all.first + all.count; e++)
        if ((typed == NULL || strcmp(typed, e->id) == 0 ||
             (is_challenge(e) && strcmp(typed, "challenges") == 0) ||
             (step_id_selects(id, e->id) && names_challenges(id) == is_challenge(e))) &&
            is_starter_file(exercise_source(e)) && workspace_standing(e) != NOT_STARTED)
            *APPEND(list.files, list.count) = (submission_file){workspace_file(e), *e};
    return list;
}

submission_file_list solution_files_of(const char *typed)
{
    static exercise custom;
    exercise_range problems = challenges_of(typed);
    submission_file_list list = {0};

    if (problems.count == 0 && is_problem_folder(typed)) {
        custom = problem_read(typed);
        problems = (exercise_range){&custom, 1};
    }
    for (const exercise *e = problems.first; e < problems.first + problems.count; e++) {
        const words files = find_paths(e->folder, "{starter,plain,solution}.cu");

        for (size_t i = 0; i < files.count; i++)
            *APPEND(list.files, list.count) = (submission_file){files.at[i], *e, true};
    }
    return list;
}

submission_file one_submission_file(const char *typed)
{
    submission_file_list list = submission_files_at(typed);
    const exercise *e = exercise_of(step_id_normalise(typed));
    submission_file submitted = {0};

    if (challenges_of(typed).count > 1 && list.count == 0)
        fail(EXIT_BAD_INPUT, "'%s' is %zu challenges, and here it must be one", typed,
             challenges_of(typed).count);
    if (list.count > 1)
        fail(EXIT_BAD_INPUT, "'%s' has %zu files, and here it must be one", typed, list.count);
    if (list.count == 1)
        submitted = list.files[0];
    else if (e != NULL && is_starter_file(exercise_source(e)))
        submitted = (submission_file){workspace_file(e), *e};
    else if (e != NULL && is_challenge(e))
        return (submission_file){exercise_source(e), *e, true};
    if (list.count == 0 && has_text(submitted.file) && workspace_standing(e) == NOT_STARTED)
        fail(EXIT_BAD_INPUT, "you have no file for %s yet. './course start %s' writes one", e->id,
             e->id);
    free(list.files);
    return submitted;
}

static const limits patient = {600, 600};

/** A baseline is slow to compile, so a problem's plain solution and starter go without it. */
static bool has_baseline(const submission_file *submitted)
{
    const exercise *e = &submitted->step;

    return is_problem(e) && access(format("%s/baseline.cu", e->folder), R_OK) == 0 &&
           (!submitted->is_given || is_same_file(submitted->file, exercise_source(e)));
}

static const char *archive_for(bool is_simulated)
{
    return is_simulated ? "runner_sim" : "runner_gpu";
}

static const char *program_in(const sandboxed_build *sandboxed, bool is_simulated)
{
    return sandboxed_file(sandboxed, is_simulated ? "program_sim" : "program");
}

/** The archives must have been built. */
static const char *build_in(sandboxed_build sandboxed, const submission_file *submitted,
                            const build *b, bool with_simulated_twin)
{
    const char *why = sandboxed_compile(&sandboxed, submitted->file, b->arch, patient);
    if (!has_text(why) && !b->simulated && has_baseline(submitted) &&
        !sandboxed_add_baseline(&sandboxed, b->arch, patient))
        fprintf(stderr,
                "note: %s gets no ratio to its library, since its baseline.cu does not compile.\n",
                submitted->step.id);
    for (int simulated = 0; simulated < 2 && !has_text(why); simulated++)
        if (simulated == b->simulated || (simulated && with_simulated_twin))
            why = sandboxed_link(&sandboxed, b, archive_for(simulated),
                                 program_in(&sandboxed, simulated), patient);
    progress_clear();
    fputs(sandboxed_take_log(&sandboxed, false), stderr);
    if (has_text(why))
        fail(EXIT_FAILED, "%s: %s", from_current_folder(submitted->file), why);
    return program_in(&sandboxed, b->simulated);
}

static sandboxed_build build_of(const submission_file *submitted, bool is_confined)
{
    return sandboxed_make(&submitted->step, workspace_folder_of(&submitted->step, submitted->file),
                          is_confined);
}

typedef struct {
    const submission_file *files;
    sandboxed_build *builds;
    const build *build;
    bool with_simulated_twin;
    bool *is_built; /**< In shared memory, one for each file. */
} building;

static void build_one(size_t number, const void *context)
{
    const building *all = context;

    build_in(all->builds[number], &all->files[number], all->build, all->with_simulated_twin);
    all->is_built[number] = true;
}

words submission_files_build(submission_file_list list, const build *b, bool with_simulated_twin)
{
    const building all = {list.files, allocate(list.count, sizeof(sandboxed_build)), b,
                          with_simulated_twin, allocate_shared(list.count)};
    words programs = {0};

    build_target(b, archive_for(b->simulated));
    if (with_simulated_twin)
        build_target(b, archive_for(true));
    for (size_t i = 0; i < list.count; i++) {
        all.builds[i] = build_of(&list.files[i], false);
        WORDS_ADD(&programs, program_in(&all.builds[i], b->simulated));
    }
    fflush(stdout);
    side_by_side("Compiling", list.count, build_one, &all, NULL);
    progress_clear();
    for (size_t i = 0; i < list.count; i++)
        if (!all.is_built[i])
            exit(EXIT_FAILED); // Its process has said why.
    free(all.builds);
    return programs;
}

const char *submission_file_build_confined(const submission_file *submitted, const build *b)
{
    sandboxed_build sandboxed =
        build_of(submitted, !has_text(sandbox_obstacle(folder_of(submitted->file))));

    build_target(b, archive_for(b->simulated));
    progress("Compiling %s", from_current_folder(submitted->file));
    // Nothing is graded here, so the submission may include the steps and kernels it builds on.
    sandbox_allow_matches(&sandboxed.confined.box, course_root(), "{common,day[0-9][0-9]_*}");
    return build_in(sandboxed, submitted, b, false);
}

bool submission_file_count(const submission_file *submitted, const char *program, words options,
                           csv_table *rows)
{
    sandboxed_build sandboxed =
        sandboxed_make(&submitted->step, NULL, !has_text(sandbox_obstacle(NULL)));
    const char *csv = sandboxed_output(&sandboxed, "rows.csv");
    words command = {0};

    sandbox_allow(&sandboxed.confined.box, program);
    WORDS_ADD(&command, program, "--without-edges", "--kernels-only", "--csv", csv);
    words_add_all(&command, options.at);

    const int status = sandboxed_run(&sandboxed, command.at, false, patient);
    csv_table_read(rows, csv);

    // A step that refuses every size exits with EXIT_BAD_INPUT, but writes rows that say why.
    const bool has_run = status == 0 || (status == EXIT_BAD_INPUT && rows->count > 0);
    if (!has_run)
        fprintf(stderr, "%s failed:\n%s\n", from_current_folder(submitted->file),
                sandboxed_take_log(&sandboxed, true));
    sandboxed_clear(&sandboxed);
    return has_run;
}
