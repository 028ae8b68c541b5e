#include "exercises/file_estimate.h"

#include "driver/result.h"
#include "host/process.h"
#include "toolchain/words.h"

estimate workplace_estimate(workplace *w, const build *b, estimate_card which, unsigned seconds,
                            char *text, size_t room, message *doubt)
{
    const exercise *e = w->exercise;
    const limits l = {6 * seconds, 12 * seconds};
    const path program = workplace_file(w, "runner"), rows = workplace_output(w, "rows");
    const label size = size_option(e->timed), batch = label_of("%zu", e->timed.batch);
    words command = {0};

    words_add_all(&command, ARGUMENTS(program.chars, "--without-edges", "--results", rows.chars,
                                      "--card", estimate_card_option(which), "--size", size.chars));
    if (e->timed.batch > 0)
        words_add_all(&command, ARGUMENTS("--batch", batch.chars));
    if (e->types != 0)
        words_add_all(&command, ARGUMENTS("--dtype", facts_of(__builtin_ctz(e->types)).name));
    if (workplace_link(w, b, "runner_sim", program.chars, l).chars[0] == '\0')
        workplace_run(w, command.at, false, l);
    workplace_take_log(w, text, room, false);

    FILE *file = fopen(rows.chars, "rb");
    result row = {0};
    if (file == NULL || fread(&row, sizeof row, 1, file) != 1 ||
        (unsigned)row.estimate.bound >= BOTTLENECK_COUNT) {
        snprintf(text, room,
                 "\nIt has no estimate, since a sample at full size did not get to its end.\n");
        row = (result){.note = {"no estimate, since a sample at full size did not get to its end"}};
    }
    if (file != NULL)
        fclose(file);
    *doubt = message_of("%.*s", (int)sizeof row.note - 1, row.note.chars);
    return row.estimate;
}
