/**
 * @file
 * `./course run`: builds and runs the days' programs or submissions, and gathers their rows.
 */
#include "commands/commands.h"
#include "driver/day_process.h"
#include "exercises/catalogue.h"
#include "exercises/submission_files.h"
#include "host/fail.h"
#include "records/ladder.h"
#include "toolchain/build.h"
#include "toolchain/days.h"

/** Whether an ID has a step that is not a handout's starter. Ends the program if it has no step. */
static bool has_code(const char *id)
{
    const words steps = find_steps(id);

    for (size_t i = 0; i < steps.count; i++)
        if (!is_starter_file(steps.at[i]))
            return true;
    return false;
}

static void run_days(const words *days, const build *b, const options *o, result_list *results)
{
    for (const char *const *day = days->at; day < days->at + days->count; day++) {
        // A handout may have a day's challenges and none of its steps.
        const bool has_steps =
            o->id != NULL ||
            find_paths(course_root(), format("%s_*/CMakeLists.txt", *day)).count > 0;

        if (!has_steps || !has_code(o->id != NULL ? o->id : *day))
            continue;
        if (o->counters && !b->simulated)
            build_target(b, format("%s_sim", *day));
        day_process_run(build_program(b, *day), o, results);
    }
}

static void run_submission_files(const submission_file_list *list, const build *b, options o,
                                 result_list *results)
{
    const words programs = submission_files_build(*list, b, o.counters);

    for (size_t i = 0; i < list->count; i++) {
        const submission_file *submitted = &list->files[i];

        o.id = is_problem(&submitted->step) ? NULL : submitted->step.id;
        printf("\n%s %s:\n", submitted->is_given ? "The file" : "Your file",
               from_current_folder(submitted->file));
        day_process_run(programs.at[i], &o, results);
    }
}

int command_run(int argc, char **argv)
{
    words days = {0};
    static submission_file_list submissions;
    static result_list results;
    options o = options_parse(argc, argv, argv[0], FOR_COURSE);

    if (o.id != NULL)
        submissions = submission_files_at(o.id);
    if (submissions.count == 0 && o.id != NULL)
        submissions = solution_files_of(o.id);
    if (submissions.count == 0) {
        const exercise *e = o.id != NULL ? exercise_of(o.id) : NULL;

        submissions = submission_files_in_handout(o.id);
        if ((e == NULL || !is_problem(e)) && challenges_of(or_empty(o.id)).count == 0)
            days = select_days(o.id);
    }

    if (o.replay != NULL && days.count + submissions.count > 1)
        fail(EXIT_BAD_INPUT, "--replay shows one step or one file. Name one, such as %s",
             submissions.count > 0 ? from_current_folder(submissions.files->file)
                                   : "day16/reduce/01");

    const build b = build_choose(o.backend, o.arch);
    FILE *sections = page_begin(&o);
    run_days(&days, &b, &o, &results);
    if (submissions.count > 0)
        run_submission_files(&submissions, &b, o, &results);
    if (results.count == 0)
        fail(EXIT_BAD_INPUT, "you have no file for that yet. './course start %s' writes one",
             o.id != NULL ? o.id : "");

    if (o.id == NULL && o.estimates_for != NO_ESTIMATE)
        ladder_print_estimates(stdout, &results);
    else if (o.id == NULL)
        ladder_print(stdout, &results);
    if (o.estimates_for != NO_ESTIMATE)
        printf("\nThe kernels were checked at small shapes. At those shown only a sample of the "
               "blocks ran, so\nno results were computed. %s\n",
               estimate_caveat());
    else if (b.simulated)
        puts("\nThe kernels were simulated on the CPU: they are verified and counted, not "
             "timed.\n--estimate estimates their times.");
    page_end(&o, sections);
    if (o.csv != NULL)
        results_write_csv(&results, o.csv);
    return results_conclude(&results);
}
