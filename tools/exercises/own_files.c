#include "exercises/own_files.h"

#include "driver/step_id.h"
#include "exercises/starter.h"
#include "exercises/workbook.h"
#include "exercises/workplace.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/progress.h"
#include "toolchain/days.h"
#include "toolchain/source.h"
#include "toolchain/words.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static own_file identify(const char *file)
{
    const label id = step_id_normalise(file);
    const path named = heading_field(file, CHECK_FIELD);
    path copy = path_of("%s", file);
    const char *folder = dirname(copy.chars);
    own_file own = {path_of("%s", file), {id}};

    if (exercise_of(id.chars) != NULL)
        own.step = *exercise_of(id.chars);
    else if (named.chars[0] != '\0')
        own.step = *select_exercises(named.chars).first;
    else if (is_exercise_folder(folder))
        own.step = own_exercise_read(folder);
    else if (id.chars[0] == '\0')
        fail(EXIT_BAD_INPUT,
             "cannot tell which step '%s' is a version of. Keep its starter's heading, or a path "
             "such as mine/day16/reduce/03_shared_memory.cu. For a whole program, use './course "
             "sim'",
             file);
    return own;
}

static own_file_list files_in_folder(const char *folder)
{
    own_file_list list = {0};
    glob_t files = {0};

    glob(path_of("%s/{,*/,day[0-9][0-9]/*/}[0-9][0-9]_*.cu", glob_escaped(folder).chars).chars,
         GLOB_BRACE, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        *APPEND(list.files, list.count) = identify(files.gl_pathv[i]);
    globfree(&files);
    if (list.count == 0)
        fail(EXIT_BAD_INPUT, "the folder '%s' has no step's file", folder);
    return list;
}

own_file_list own_files_at(const char *typed)
{
    own_file_list list = {0};
    struct stat status;
    path real;

    if (matches("day[0-9][0-9]?(/+([a-z]))?(/+([0-9]))*(/)", typed) || is_exercise_folder(typed))
        return list;
    if (realpath(typed, real.chars) == NULL || stat(typed, &status) != 0) {
        if (matches("@(*/day[0-9][0-9]?(/*)|*.cu)", typed) &&
            !matches("@(day*|*/day[0-9][0-9]_*)", typed))
            fail(EXIT_BAD_INPUT, "cannot read '%s': %s", typed, strerror(errno));
        return list;
    }

    const bool is_in_a_day = starts_with(real.chars, course_root()) &&
                             matches("/day[0-9][0-9]_*", real.chars + strlen(course_root()));
    if (S_ISDIR(status.st_mode))
        return is_in_a_day ? list : files_in_folder(typed);
    if (!is_in_a_day || step_id_normalise(typed).chars[0] == '\0' ||
        !is_same_file(typed, file_of_step(typed).chars))
        *APPEND(list.files, list.count) = identify(typed);
    return list;
}

own_file_list own_files_in_handout(const char *typed)
{
    const exercise_range all = all_exercises();
    const label id = step_id_normalise(typed != NULL ? typed : "");
    own_file_list list = {0};

    for (const exercise *e = all.first; e < all.first + all.count; e++)
        if ((typed == NULL || step_id_selects(id.chars, e->id.chars) ||
             strcmp(typed, e->id.chars) == 0) &&
            is_starter_file(exercise_source(e).chars) && workbook_standing(e) != NOT_STARTED)
            *APPEND(list.files, list.count) = (own_file){workbook_file(e), *e};
    return list;
}

own_file one_own_file(const char *typed)
{
    own_file_list list = own_files_at(typed);
    const exercise *e = exercise_of(step_id_normalise(typed).chars);
    own_file own = {0};

    if (list.count > 1)
        fail(EXIT_BAD_INPUT, "'%s' has %zu files, and here it must be one", typed, list.count);
    if (list.count == 1)
        own = list.files[0];
    else if (e != NULL && is_starter_file(exercise_source(e).chars))
        own = (own_file){workbook_file(e), *e};
    if (list.count == 0 && own.file.chars[0] != '\0' && workbook_standing(e) == NOT_STARTED)
        fail(EXIT_BAD_INPUT, "you have no file for %s yet. './course start %s' writes one",
             e->id.chars, e->id.chars);
    free(list.files);
    return own;
}

static const limits patient = {600, 600};

static path build_in(workplace w, const own_file *own, const build *b, bool with_simulated_twin)
{
    static char output[8192];
    const path program = workplace_file(&w, "program"), twin = workplace_file(&w, "program_sim");

    progress("Compiling %s", from_current_folder(own->file.chars));
    message why = workplace_compile(&w, own->file.chars, b->arch, patient);
    for (int simulated = 0; simulated < 2 && why.chars[0] == '\0'; simulated++) {
        const char *archive = simulated ? "runner_sim" : "runner_gpu";

        if (simulated != b->simulated && !(simulated && with_simulated_twin))
            continue;
        build_target(b, archive);
        why = workplace_link(&w, b, archive, simulated ? twin.chars : program.chars, patient);
    }
    progress_clear();
    output[0] = '\0';
    workplace_take_log(&w, output, sizeof output, false);
    fputs(output, stderr);
    if (why.chars[0] != '\0')
        fail(EXIT_FAILED, "%s: %s", from_current_folder(own->file.chars), why.chars);
    return b->simulated ? twin : program;
}

static workplace workplace_of(const own_file *own, bool is_confined)
{
    return workplace_make(&own->step, workbook_folder_of(&own->step, own->file.chars), is_confined);
}

path own_file_build(const own_file *own, const build *b, bool with_simulated_twin)
{
    return build_in(workplace_of(own, false), own, b, with_simulated_twin);
}

path own_file_build_confined(const own_file *own, const build *b)
{
    workplace w = workplace_of(own, sandbox_obstacle().chars[0] == '\0');

    // Nothing is graded, and a version of a later step may need the kernels that it builds on.
    sandbox_allow_matches(&w.confined.box, course_root(), "{common,day[0-9][0-9]_*}");
    return build_in(w, own, b, false);
}

bool own_file_count(const own_file *own, const char *program, char *options, csv_table *rows)
{
    workplace w = workplace_make(&own->step, NULL, sandbox_obstacle().chars[0] == '\0');
    const path csv = workplace_output(&w, "rows.csv");
    words command = {{program, "--without-edges", "--kernels-only", "--csv", csv.chars}, 5};
    char output[4096] = {0};

    sandbox_allow(&w.confined.box, program);
    words_add_all(&command, words_split(options, " ").at);

    const int status = workplace_run(&w, command.at, false, patient);
    csv_table_read(rows, csv.chars);

    // A step that refuses every size has rows that say so.
    const bool has_run = status == 0 || (status == EXIT_BAD_INPUT && rows->count > 0);
    workplace_take_log(&w, output, sizeof output, true);
    if (!has_run)
        fprintf(stderr, "%s failed:\n%s\n", from_current_folder(own->file.chars), output);
    workplace_clear(&w);
    return has_run;
}
