#include "crosscheck/recorded_estimates.h"

#include "driver/step_id.h"
#include "host/memory.h"
#include "host/process.h"
#include "host/side_by_side.h"
#include "host/words.h"
#include "records/columns.h"
#include "records/recorded_times.h"
#include "toolchain/days.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** The columns that say what was timed, each with its option for a day's program. */
static const char *const settings[][2] = {
    {"size", "--size"}, {"dtype", "--dtype"}, {"tune", "--tune"}, {"batch", "--batch"}};

/** One simulation serves all the cards on which its problem was timed. */
typedef struct {
    const csv_table *times;
    size_t row; /**< The first that has this problem. */
} problem_row;

typedef struct {
    build build;
    problem_row *problems;
    size_t count;
    const char *folder; /**< Gets a CSV file for each problem, named by its number. */
} estimation;

static bool is_left_out(const csv_table *times, size_t row)
{
    const char *type = csv_table_text(times, row, "dtype");

    return words_have(course_facts("thinned_steps"), csv_table_text(times, row, "step")) &&
           (fmod(csv_table_number(times, row, "size"), 6) != 0 ||
            (strcmp(type, "float32") != 0 && strcmp(type, "bfloat16") != 0));
}

static bool is_same_problem(problem_row a, problem_row b)
{
    bool is_same = cells_agree(a.times, a.row, b.times, b.row, "step");

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        is_same = is_same && cells_agree(a.times, a.row, b.times, b.row, settings[i][0]);
    return is_same;
}

/** Returns the problem's number, and adds it first if it is new. */
static size_t number_of(estimation *e, problem_row p)
{
    for (size_t number = 0; number < e->count; number++)
        if (is_same_problem(e->problems[number], p))
            return number;
    *APPEND(e->problems, e->count) = p;
    return e->count - 1;
}

static const char *file_of(const estimation *e, size_t number)
{
    return format("%s/%zu", e->folder, number);
}

static void estimate_problem(size_t number, const void *context)
{
    const estimation *e = context;
    const problem_row p = e->problems[number];
    const char *id = csv_table_text(p.times, p.row, "step");
    const char *program = format("%s/%s_sim", e->build.folder, day_of(id));
    const char *csv = file_of(e, number);
    words command = {0};
    const char *output = "";

    WORDS_ADD(&command, program, id, "--without-edges", "--estimate", "--all-cards", csv);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *value = csv_table_text(p.times, p.row, settings[i][0]);
        // A track that has no batches records a batch of 1, and refuses the option.
        const bool is_refused = strcmp(settings[i][0], "batch") == 0 && strstr(id, "/fwt/") == NULL;

        if (*value != '\0' && !is_refused)
            WORDS_ADD(&command, settings[i][1], value);
    }
    if (process_capture(command.at, &output) != 0)
        fprintf(stderr, "%s failed:\n%s\n", id, output);
}

static void add_row(csv_table *to, estimation *e, problem_row p, estimate_card card)
{
    static const char *const kept[] = {"step", "shape", "dtype", "card", "set", "time_us"};
    static const char *const added[] = {"estimate_us", "bound"};
    const size_t place = csv_table_add_row(to);
    csv_table estimated = {0};

    for (size_t i = 0; i < COUNT_OF(kept); i++)
        csv_table_set(to, place, kept[i], csv_table_text(p.times, p.row, kept[i]));
    if (*csv_table_text(to, place, "set") == '\0')
        csv_table_set(to, place, "set", "steps");
    csv_table_read(&estimated, file_of(e, number_of(e, p)));
    for (size_t i = 0; i < COUNT_OF(added) && estimated.count > 0; i++)
        csv_table_set(to, place, added[i],
                      csv_table_text(&estimated, card - ESTIMATE_FOR_H100, added[i]));
    csv_table_free(&estimated);
}

csv_table estimate_recorded_times(void)
{
    estimation e = {build_for(ESTIMATE_ARCH, true), .folder = scratch_folder()};
    csv_table times[ESTIMATE_CARDS], rows = {0};

    build_program(&e.build, "days");
    build_program(&e.build, "ordinary");
    for (estimate_card card = ESTIMATE_FOR_H100; card < ESTIMATE_CARDS; card++) {
        times[card] = recorded_times(card);
        for (size_t row = 0; row < times[card].count; row++)
            if (!is_left_out(&times[card], row))
                number_of(&e, (problem_row){&times[card], row});
    }

    side_by_side("Estimating", e.count, estimate_problem, &e, NULL);

    for (estimate_card card = ESTIMATE_FOR_H100; card < ESTIMATE_CARDS; card++)
        for (size_t row = 0; row < times[card].count; row++)
            if (!is_left_out(&times[card], row))
                add_row(&rows, &e, (problem_row){&times[card], row}, card);
    for (estimate_card card = ESTIMATE_FOR_H100; card < ESTIMATE_CARDS; card++)
        csv_table_free(&times[card]);
    free(e.problems);
    return rows;
}
