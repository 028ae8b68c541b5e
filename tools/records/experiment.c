#include "records/experiment.h"

#include "host/card.h"
#include "host/memory.h"
#include "host/process.h"
#include "profiler/nsight.h"

#include <stdlib.h>

experiment_list experiments_read(void)
{
    const path name = path_of("%s/docs/results/experiments.txt", course_root());
    FILE *file = fopen(name.chars, "r");
    experiment_list list = {0};

    if (file == NULL)
        fail(EXIT_FAILED, "cannot read '%s'", name.chars);
    for (message line; fgets(line.chars, sizeof line, file) != NULL;) {
        experiment e = {0};

        if (line.chars[0] != '#' && sscanf(line.chars, "%79s %79s %1023[^\r\n]", e.name.chars,
                                           e.kind.chars, e.arguments.chars) >= 2)
            *APPEND(list.lines, list.count) = e;
    }
    fclose(file);
    return list;
}

/** The first call for a backend builds all of the days' programs, side by side. */
static path program_of(const build *b, const char *day)
{
    static bool is_built[2];

    if (starts_with(day, "ordinary"))
        return build_program(b, "ordinary");
    if (!is_built[b->simulated])
        build_program(b, "days");
    is_built[b->simulated] = true;
    return path_of("%s/%.5s%s", b->folder.chars, day, b->simulated ? "_sim" : "");
}

static void keep_the_end(const char *line, void *text)
{
    const size_t length = strlen(((message *)text)->chars);

    *(message *)text =
        message_of("%s%s", ((message *)text)->chars + (length > 600 ? length - 600 : 0), line);
}

/** A script that has done without something says so in its last line. */
static message left_out_by(const message *output)
{
    static const char start[] = "left out: ";
    const char *said = strstr(output->chars, start);

    if (said == NULL)
        return (message){0};
    said += strlen(start);
    return message_of("%.*s", (int)strcspn(said, "\n"), said);
}

static experiment_outcome run_for_rows(words command, csv_table *rows)
{
    const path csv = scratch_path();
    const size_t before = rows->count;
    message output = {0};

    words_add_all(&command, ARGUMENTS("--csv", csv.chars));

    const int status = process_read(command.at, keep_the_end, &output);
    csv_table_read(rows, csv.chars);
    if (status == EXIT_LACKS_A_PACKAGE || status == 127) {
        output.chars[strcspn(output.chars, "\n")] = '\0';
        return (experiment_outcome){
            false, status == 127 ? message_of("there is no %s", command.at[0]) : output};
    }
    // A small card may refuse every size of a line, and then has rows that say so.
    if (status == 0 || (status == EXIT_BAD_INPUT && rows->count > before))
        return (experiment_outcome){false, left_out_by(&output)};
    fprintf(stderr, "%s failed:\n%s\n", command.at[0], output.chars);
    return (experiment_outcome){true};
}

experiment_outcome experiment_run(const experiment *e, const build *gpu, csv_table *rows)
{
    const bool counts = strcmp(e->kind.chars, "count") == 0,
               is_peer = starts_with(e->kind.chars, "peer");
    const path script =
        path_of("%s/day19_profile/%s.py", course_root(), is_peer ? "peer" : "models");
    message arguments = e->arguments;
    words command = {0};

    if (!counts && gpu->simulated)
        return (experiment_outcome){false, {"it needs a GPU"}};
    if (strcmp(e->kind.chars, "models") == 0) {
        words_add_all(&command, ARGUMENTS("python3", script.chars));
        return run_for_rows(command, rows);
    }

    const build b = counts ? build_choose("sim", ARCH_WITHOUT_CARD) : *gpu;
    const path program =
        e->program != NULL ? path_of("%s", e->program) : program_of(&b, arguments.chars);
    // Each shape that is measured is still verified. The edge shapes are for `run` and `test`.
    words_add_all(&command, is_peer ? ARGUMENTS("python3", script.chars, b.folder.chars)
                                    : ARGUMENTS(program.chars, "--without-edges"));
    words_add_all(&command, words_split(arguments.chars, " ").at);
    if (counts)
        words_add(&command, "--kernels-only");
    if (strstr(e->kind.chars, "profile") == NULL)
        return run_for_rows(command, rows);
    return (experiment_outcome){false, nsight_profile(rows, command)};
}
