#include "exercises/submission_files.h"

#include "driver/step_id.h"
#include "exercises/sandboxed_build.h"
#include "exercises/starter.h"
#include "exercises/workspace.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/progress.h"
#include "host/words.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
        submitted.step = custom_problem_read(folder);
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
        !is_same_file(typed, file_of_step(typed)))
        *APPEND(list.files, list.count) = identify(typed);
    return list;
}

submission_file_list submission_files_in_handout(const char *typed)
{
    const exercise_range all = all_exercises();
    const char *id = step_id_normalise(or_empty(typed));
    submission_file_list list = {0};

    for (const exercise *e = all.first; e < all.first + all.count; e++)
        if ((typed == NULL || step_id_selects(id, e->id) || strcmp(typed, e->id) == 0) &&
            is_starter_file(exercise_source(e)) && workspace_standing(e) != NOT_STARTED)
            *APPEND(list.files, list.count) = (submission_file){workspace_file(e), *e};
    return list;
}

submission_file one_submission_file(const char *typed)
{
    submission_file_list list = submission_files_at(typed);
    const exercise *e = exercise_of(step_id_normalise(typed));
    submission_file submitted = {0};

    if (list.count > 1)
        fail(EXIT_BAD_INPUT, "'%s' has %zu files, and here it must be one", typed, list.count);
    if (list.count == 1)
        submitted = list.files[0];
    else if (e != NULL && is_starter_file(exercise_source(e)))
        submitted = (submission_file){workspace_file(e), *e};
    if (list.count == 0 && has_text(submitted.file) && workspace_standing(e) == NOT_STARTED)
        fail(EXIT_BAD_INPUT, "you have no file for %s yet. './course start %s' writes one", e->id,
             e->id);
    free(list.files);
    return submitted;
}

static const limits patient = {600, 600};

static const char *build_in(sandboxed_build sandboxed, const submission_file *submitted,
                            const build *b, bool with_simulated_twin)
{
    const char *program = sandboxed_file(&sandboxed, "program"),
               *twin = sandboxed_file(&sandboxed, "program_sim");

    progress("Compiling %s", from_current_folder(submitted->file));
    const char *why = sandboxed_compile(&sandboxed, submitted->file, b->arch, patient);
    for (int simulated = 0; simulated < 2 && !has_text(why); simulated++) {
        const char *archive = simulated ? "runner_sim" : "runner_gpu";

        if (simulated != b->simulated && !(simulated && with_simulated_twin))
            continue;
        build_target(b, archive);
        why = sandboxed_link(&sandboxed, b, archive, simulated ? twin : program, patient);
    }
    progress_clear();
    fputs(sandboxed_take_log(&sandboxed, false), stderr);
    if (has_text(why))
        fail(EXIT_FAILED, "%s: %s", from_current_folder(submitted->file), why);
    return b->simulated ? twin : program;
}

static sandboxed_build build_of(const submission_file *submitted, bool is_confined)
{
    return sandboxed_make(&submitted->step, workspace_folder_of(&submitted->step, submitted->file),
                          is_confined);
}

const char *submission_file_build(const submission_file *submitted, const build *b,
                                  bool with_simulated_twin)
{
    return build_in(build_of(submitted, false), submitted, b, with_simulated_twin);
}

const char *submission_file_build_confined(const submission_file *submitted, const build *b)
{
    sandboxed_build sandboxed = build_of(submitted, !has_text(sandbox_obstacle()));

    // Nothing is graded here, so the submission may include the steps and kernels it builds on.
    sandbox_allow_matches(&sandboxed.confined.box, course_root(), "{common,day[0-9][0-9]_*}");
    return build_in(sandboxed, submitted, b, false);
}

bool submission_file_count(const submission_file *submitted, const char *program, words options,
                           csv_table *rows)
{
    sandboxed_build sandboxed =
        sandboxed_make(&submitted->step, NULL, !has_text(sandbox_obstacle()));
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
