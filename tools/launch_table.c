#include "launch_table.h"

#include "build.h"
#include "host/csv.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const counter compared_counters[COMPARED_COUNT] = {GLOBAL_REQUESTS, GLOBAL_SECTORS,
                                                   SHARED_WAVEFRONTS, BANK_CONFLICTS};

/** Nsight Compute's names for them. Each goes on with `_op_ld.sum` or `_op_st.sum`. */
static const char *const metrics[COMPARED_COUNT] = {
    "l1tex__t_requests_pipe_lsu_mem_global",
    "l1tex__t_sectors_pipe_lsu_mem_global",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared",
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared",
};

enum { MOST_COLUMNS = 512 };

/** Nsight Compute writes thousands with separators. */
static uint64_t digits_of(const char *text)
{
    uint64_t number = 0;

    for (; *text != '\0'; text++)
        if (isdigit((unsigned char)*text))
            number = 10 * number + (uint64_t)(*text - '0');
    return number;
}

/** Nsight Compute also gives each metric's `.avg`, `.max` and `.min` over the SMs. */
static void take_field(launch_row *row, const char *column, const char *field)
{
    const char *slash = strrchr(field, '/');

    if (strcmp(column, "program") == 0)
        row->program = label_of("%s", field);
    if (strcmp(column, "kernel") == 0 || strcmp(column, "Kernel Name") == 0)
        row->kernel = label_of("%s", field);
    if (strcmp(column, "source") == 0)
        row->source = label_of("%s", slash != NULL ? slash + 1 : field);
    for (int i = 0; i < COMPARED_COUNT; i++)
        if (strcmp(column, counter_name(compared_counters[i])) == 0 ||
            (starts_with(column, metrics[i]) && strstr(column, ".sum") != NULL))
            row->counts.of[compared_counters[i]] += digits_of(field);
}

static void read_rows(launch_table *table, const char *csv, const char *program)
{
    FILE *file = fopen(csv, "r");
    const char *columns[MOST_COLUMNS], *fields[MOST_COLUMNS];
    char *header = NULL, *line = NULL;
    size_t column_count = 0, capacity = 0;

    if (file == NULL)
        fail(EXIT_FAILED, "cannot read '%s': %s", csv, strerror(errno));
    while (getline(&line, &capacity, file) >= 0) {
        launch_row row = {label_of("%s", program)};

        if (starts_with(line, "==")) // Nsight Compute's messages.
            continue;
        if (header == NULL) {
            column_count = csv_split(header = strdup(line), columns, MOST_COLUMNS);
            continue;
        }

        const size_t count = csv_split(line, fields, MOST_COLUMNS);
        for (size_t i = 0; i < count && i < column_count && i < MOST_COLUMNS; i++)
            take_field(&row, columns[i], fields[i]);
        if (row.kernel.chars[0] != '\0') // Its second row holds the units.
            *APPEND(table->rows, table->count) = row;
    }
    free(header);
    free(line);
    fclose(file);
}

void launch_table_read(launch_table *table, const char *csv)
{
    read_rows(table, csv, "");
}

static label new_scratch_path(void)
{
    label name = {"/tmp/course-launches-XXXXXX"};

    if (close(mkstemp(name.chars)) != 0)
        fail(EXIT_FAILED, "cannot make a temporary file: %s", strerror(errno));
    return name;
}

static void run_and_read(launch_table *table, const char *const *command, const char *csv,
                         const char *program)
{
    message output = {0};
    const int status = process_read(command, collect_line, &output);

    if (status == 0)
        read_rows(table, csv, program);
    else
        process_read(ARGUMENTS("grep", "==", csv), collect_line, &output);
    unlink(csv);
    if (status != 0)
        fail(EXIT_FAILED, "cannot count the launches of %s. './course doctor' may know why.\n%s",
             program, output.chars);
}

// A day's program follows the options; the probes ignore them, and follow the environment.

void launch_table_simulate(launch_table *table, const char *folder, const char *program)
{
    const label csv = new_scratch_path();

    setenv("COURSE_SIM_CSV", csv.chars, 1);
    run_and_read(
        table, ARGUMENTS(path_of("%s/%s_sim", folder, program).chars, "--once", "--csv", csv.chars),
        csv.chars, program);
}

void launch_table_profile(launch_table *table, const char *folder, const char *program)
{
    const label csv = new_scratch_path();
    message wanted = {0};

    for (int i = 0; i < COMPARED_COUNT; i++)
        wanted = message_of("%s%s%s_op_ld.sum,%s_op_st.sum", wanted.chars, i > 0 ? "," : "",
                            metrics[i], metrics[i]);
    run_and_read(table,
                 ARGUMENTS("ncu", "--clock-control=none", "--csv", "--page=raw",
                           "--print-units=base", "--metrics", wanted.chars, "--log-file", csv.chars,
                           path_of("%s/%s", folder, program).chars, "--once"),
                 csv.chars, program);
}

void launch_table_put_csv(FILE *csv, const void *table)
{
    const launch_table *self = table;

    fputs("program,kernel", csv);
    for (int i = 0; i < COMPARED_COUNT; i++)
        fprintf(csv, ",%s", counter_name(compared_counters[i]));
    for (const launch_row *row = self->rows; row < self->rows + self->count; row++) {
        fprintf(csv, "\n%s", row->program.chars);
        csv_put_text(csv, row->kernel.chars);
        for (int i = 0; i < COMPARED_COUNT; i++)
            fprintf(csv, ",%lu", row->counts.of[compared_counters[i]]);
    }
    fputc('\n', csv);
}
