/**
 * @file
 * The lines of docs/results/experiments.txt, each of which adds rows to one recorded file.
 *
 * A line names the file, the kind of program to run, and its arguments. Running it builds that
 * program, has it write CSV, and appends the rows.
 */
#ifndef TOOLS_RECORDS_EXPERIMENT_H
#define TOOLS_RECORDS_EXPERIMENT_H

#include "host/csv_table.h"
#include "host/words.h"
#include "toolchain/build.h"

typedef struct {
    const char *name, *kind;
    words arguments;
    const char *program; /**< NULL for that of the day which the arguments name first. */
} experiment;

typedef struct {
    experiment *lines;
    size_t count;
} experiment_list;

experiment_list experiments_read(void);

typedef struct {
    bool has_failed;
    const char *left_out; /**< Why this machine cannot do it, if it cannot. */
} experiment_outcome;

/** Appends its rows. `gpu` is simulated if no GPU works. */
experiment_outcome experiment_run(const experiment *e, const build *gpu, csv_table *rows);

#endif
