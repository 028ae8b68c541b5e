#include "exercises/file_estimate.h"

#include "driver/result.h"
#include "host/words.h"

file_estimate sandboxed_estimate(sandboxed_build *sandboxed, const build *b, estimate_card which,
                                 unsigned seconds)
{
    const exercise *e = sandboxed->exercise;
    const limits l = {seconds, 2 * seconds};
    const char *program = sandboxed_file(sandboxed, "runner"),
               *rows = sandboxed_output(sandboxed, "rows");
    words command = {0};

    WORDS_ADD(&command, program, "--without-edges", "--results", rows, "--card",
              estimate_card_option(which), "--size", size_option(e->timed));
    if (e->timed.batch > 0)
        WORDS_ADD(&command, "--batch", format("%zu", e->timed.batch));
    if (e->types != 0)
        WORDS_ADD(&command, "--dtype", facts_of(__builtin_ctz(e->types)).name);
    if (!has_text(sandboxed_link(sandboxed, b, "runner_sim", program, l)))
        sandboxed_run(sandboxed, command.at, false, l);

    const char *bars = sandboxed_take_log(sandboxed, false);
    FILE *file = fopen(rows, "rb");
    result row;
    const bool is_whole = file != NULL && result_receive(file, &row) &&
                          (unsigned)row.estimate.bound < BOTTLENECK_COUNT &&
                          strlen(row.note) < MAX_GRADE_TEXT_BYTES;

    if (file != NULL)
        fclose(file);
    if (is_whole && row.status == STATUS_PASS)
        return (file_estimate){row.estimate, bars, row.note, which};
    return (file_estimate){
        .bars = "\nIt has no estimate, since a sample at full size did not get to its end.\n",
        .doubt = "no estimate, since a sample at full size did not get to its end",
        .card = which};
}
