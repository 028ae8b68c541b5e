#include "records/experiment.h"

#include "driver/step_id.h"
#include "host/card.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "profiler/nsight.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <stdlib.h>
#include <string.h>

experiment_list experiments_read(void)
{
    const source s = source_read(format("%s/docs/results/experiments.txt", course_root()));
    experiment_list list = {0};

    for (size_t i = 0; i < s.count; i++) {
        const words line = words_split(s.lines[i], " \t");

        if (s.lines[i][0] != '#' && line.count >= 2)
            *APPEND(list.lines, list.count) =
                (experiment){line.at[0], line.at[1], {line.at + 2, line.count - 2}};
    }
    return list;
}

/** The first call for a backend builds all of the days' programs, side by side. */
static const char *program_of(const build *b, const char *day)
{
    static bool is_built[2];

    if (starts_with(day, "ordinary"))
        return build_program(b, "ordinary");
    if (!is_built[b->simulated])
        build_program(b, "days");
    is_built[b->simulated] = true;
    return format("%s/%s%s", b->folder, day_of(day), b->simulated ? "_sim" : "");
}

/** A script that has done without something says so in its last line. */
static const char *left_out_by(const char *output)
{
    static const char start[] = "left out: ";
    const char *said = strstr(output, start);

    if (said == NULL)
        return "";
    said += strlen(start);
    return format("%.*s", (int)strcspn(said, "\n"), said);
}

static experiment_outcome run_for_rows(words command, csv_table *rows)
{
    const char *csv = scratch_path();
    const size_t before = rows->count;
    const char *output = "";

    WORDS_ADD(&command, "--csv", csv);

    const int status = process_capture(command.at, &output);
    csv_table_read(rows, csv);
    if (status == EXIT_LACKS_A_PACKAGE || status == 127)
        return (experiment_outcome){false, status == 127 ? format("there is no %s", command.at[0])
                                                         : next_line(&output)};
    // A small card may refuse every size of a line, and then has rows that say so.
    if (status == 0 || (status == EXIT_BAD_INPUT && rows->count > before))
        return (experiment_outcome){false, left_out_by(output)};
    fprintf(stderr, "%s failed:\n%s\n", command.at[0], output);
    return (experiment_outcome){true};
}

/** `./course run`, with `id` in place of the line's first argument. It compiles the challenges. */
static experiment_outcome run_course(const char *id, const experiment *e, csv_table *rows)
{
    words command = {0};

    WORDS_ADD(&command, format("%s/course", course_root()), "run", id);
    words_add_all(&command, e->arguments.at + 1);
    return run_for_rows(command, rows);
}

static experiment_outcome estimate_files(const experiment *e, csv_table *rows)
{
    const words files = find_paths(course_root(), e->arguments.at[0]);
    bool has_failed = files.count == 0;

    for (size_t i = 0; i < files.count; i++)
        has_failed |= run_course(files.at[i], e, rows).has_failed;
    return (experiment_outcome){has_failed};
}

experiment_outcome experiment_run(const experiment *e, const build *gpu, csv_table *rows)
{
    const bool counts = strcmp(e->kind, "count") == 0, is_peer = starts_with(e->kind, "peer");
    const char *script = script_of_a_day(is_peer ? "peer.py" : "models.py");
    words command = {0};

    if (strcmp(e->kind, "estimate") == 0)
        return estimate_files(e, rows);
    if (!counts && gpu->simulated)
        return (experiment_outcome){false, "it needs a GPU"};
    if (strcmp(e->kind, "challenge") == 0)
        return run_course(e->arguments.at[0], e, rows);
    if (strcmp(e->kind, "script") == 0) {
        WORDS_ADD(&command, "python3", format("%s/%s", course_root(), e->arguments.at[0]));
        return run_for_rows(command, rows);
    }
    if (strcmp(e->kind, "models") == 0) {
        WORDS_ADD(&command, "python3", script);
        return run_for_rows(command, rows);
    }

    const build b = counts ? build_choose("sim", ARCH_WITHOUT_CARD) : *gpu;
    const char *program = e->program != NULL ? e->program : program_of(&b, e->arguments.at[0]);
    // Each shape that is measured is still verified. The edge shapes are for `run` and `test`.
    words_add_all(&command, is_peer ? ARGUMENTS("python3", script, b.folder)
                                    : ARGUMENTS(program, "--without-edges"));
    words_add_all(&command, e->arguments.at);
    if (counts)
        WORDS_ADD(&command, "--kernels-only");
    if (strstr(e->kind, "profile") == NULL)
        return run_for_rows(command, rows);
    return (experiment_outcome){false, nsight_profile(rows, command).why_not};
}
