#include "records/recorded_estimates.h"

#include "host/memory.h"
#include "host/process.h"
#include "host/side_by_side.h"

#include "records/recorded_times.h"
#include "toolchain/build.h"
#include "toolchain/words.h"

#include <math.h>
#include <string.h>

typedef struct {
    build build;
    estimate_card card;
    const csv_table *times;
    path folder; /**< Gets a CSV file for each row, named by its number. */
} estimation;

/** The library has hundreds of rows, which would outweigh all the other steps together. */
static bool is_left_out(const csv_table *times, size_t row)
{
    const char *type = csv_table_text(times, row, "dtype");

    return strcmp(csv_table_text(times, row, "step"), "day20/fwt/06") == 0 &&
           (fmod(csv_table_number(times, row, "size"), 6) != 0 ||
            (strcmp(type, "float32") != 0 && strcmp(type, "bfloat16") != 0));
}

static path file_of(const estimation *e, size_t row)
{
    return path_of("%s/%zu", e->folder.chars, row);
}

static void estimate_row(size_t row, const void *context)
{
    static const char *const settings[][2] = {
        {"size", "--size"}, {"dtype", "--dtype"}, {"tune", "--tune"}, {"batch", "--batch"}};
    const estimation *e = context;
    const char *id = csv_table_text(e->times, row, "step");
    const path program = path_of("%s/%.*s_sim", e->build.folder.chars, (int)strcspn(id, "/"), id);
    const path csv = file_of(e, row);
    words command = {0};
    message output = {0};

    if (is_left_out(e->times, row))
        return;
    words_add_all(&command, ARGUMENTS(program.chars, id, "--without-edges", "--csv", csv.chars,
                                      "--card", estimate_card_option(e->card)));
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *value = csv_table_text(e->times, row, settings[i][0]);
        // A track that has no batches records a batch of 1, and refuses the option.
        const bool is_refused = strcmp(settings[i][0], "batch") == 0 && strstr(id, "/fwt/") == NULL;

        if (*value != '\0' && !is_refused)
            words_add_all(&command, ARGUMENTS(settings[i][1], value));
    }
    if (process_read(command.at, collect_line, &output) != 0)
        fprintf(stderr, "%s failed:\n%s\n", id, output.chars);
}

static void add_row(csv_table *to, const estimation *e, size_t row)
{
    static const char *const kept[] = {"step", "shape", "dtype", "card", "set", "time_us"};
    static const char *const added[] = {"estimate_us", "bound"};
    const size_t place = csv_table_add_row(to);
    csv_table estimated = {0};

    for (size_t i = 0; i < COUNT_OF(kept); i++)
        csv_table_set(to, place, kept[i], csv_table_text(e->times, row, kept[i]));
    if (*csv_table_text(to, place, "set") == '\0')
        csv_table_set(to, place, "set", "steps");
    csv_table_read(&estimated, file_of(e, row).chars);
    for (size_t i = 0; i < COUNT_OF(added) && estimated.count > 0; i++)
        csv_table_set(to, place, added[i], csv_table_text(&estimated, 0, added[i]));
    csv_table_free(&estimated);
}

csv_table estimate_recorded_times(void)
{
    const build b = build_for(ESTIMATE_ARCH, true);
    csv_table rows = {0};

    build_program(&b, "days");
    build_program(&b, "ordinary");
    for (estimate_card card = ESTIMATE_FOR_H100; card < ESTIMATE_CARDS; card++) {
        csv_table times = recorded_times(card);
        const estimation e = {b, card, &times, scratch_folder()};

        side_by_side(label_of("Estimating for an %s", estimate_card_name(card)).chars, times.count,
                     estimate_row, &e, NULL);
        for (size_t row = 0; row < times.count; row++)
            if (!is_left_out(&times, row))
                add_row(&rows, &e, row);
        csv_table_free(&times);
    }
    return rows;
}
