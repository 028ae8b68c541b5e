/**
 * @file
 * `./course run`: builds and runs the days' programs, and gathers their rows.
 */
#include "build.h"
#include "commands.h"
#include "driver/options.h"
#include "driver/result.h"
#include "driver/step_id.h"
#include "host/fail.h"
#include "host/memory.h"
#include "ladder.h"
#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    label *names;
    size_t count;
} day_list;

static int is_day_folder(const struct dirent *entry)
{
    return fnmatch("day[0-9][0-9]_*", entry->d_name, 0) == 0;
}

static day_list select_days(const char *typed)
{
    const label id = step_id_normalise(typed != NULL ? typed : "");
    struct dirent **folders = NULL;
    const int count = scandir(course_root(), &folders, is_day_folder, alphasort);
    day_list days = {0};
    message known = {0};

    for (int i = 0; i < count; i++) {
        const label day = label_of("%.5s", folders[i]->d_name);

        known = message_of("%s %s", known.chars, day.chars);
        if (typed == NULL || starts_with(id.chars, day.chars))
            *APPEND(days.names, days.count) = day;
        free(folders[i]);
    }
    free(folders);
    if (days.count == 0)
        fail(EXIT_BAD_INPUT, "there is no step '%s'. An ID looks like day15/fwt/04; the days are%s",
             typed, known.chars);
    return days;
}

static void run_day(const path *program, const options *o, const path *rows)
{
    const label seed = label_of("--seed=%lu", o->seed), batch = label_of("--batch=%zu", o->batch);
    const char *arguments[10] = {program->chars, "--results", rows->chars, seed.chars};
    size_t count = 4;

    if (o->batch > 0)
        arguments[count++] = batch.chars;
    if (o->size_text != NULL) {
        arguments[count++] = "--size";
        arguments[count++] = o->size_text;
    }
    if (o->id != NULL) {
        arguments[count++] = "--";
        arguments[count++] = o->id;
    }

    // A step's failure is in its row. Any other trouble, the day's program has explained.
    const int ending = process_run(arguments);
    if (ending != EXIT_SUCCESS)
        exit(ending == EXIT_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED);
}

int command_run(int argc, char **argv)
{
    static day_list days;
    static result_list results;
    const options o = options_parse(argc, argv, argv[0], FOR_COURSE);

    days = select_days(o.id);
    const build b = build_choose(o.backend, o.arch);
    FILE *rows = tmpfile();
    if (rows == NULL)
        fail(EXIT_FAILED, "cannot make a temporary file: %s", strerror(errno));

    const path rows_path = path_of("/proc/self/fd/%d", fileno(rows)); // Each day inherits it.
    for (size_t i = 0; i < days.count; i++) {
        const path program = build_program(&b, days.names[i].chars);

        run_day(&program, &o, &rows_path);
    }
    for (result row; fread(&row, sizeof row, 1, rows) == 1;)
        *APPEND(results.rows, results.count) = row;
    fclose(rows);

    if (o.id == NULL)
        ladder_print(stdout, &results);
    if (b.simulated)
        puts("\nThe kernels were simulated on the CPU: they are verified, not timed.");
    if (o.csv != NULL)
        results_write_csv(&results, o.csv);
    return results_conclude(&results);
}
