/**
 * @file
 * The `main` of every day's program.
 */
#include "driver/backend.h"
#include "driver/runner.h"
#include "driver/step_id.h"
#include "driver/table.h"
#include "host/fail.h"
#include "host/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    step *steps;
    size_t count;
} selection;

static selection select_steps(const char *typed)
{
    const label id = step_id_normalise(typed != NULL ? typed : "");
    selection chosen = {0};
    message known = {0};
    size_t count;
    const step *steps = step_list(&count);

    for (size_t i = 0; i < count; i++) {
        known = message_of("%s\n  %s  %s", known.chars, steps[i].id, steps[i].title);
        if (typed == NULL || step_id_selects(id.chars, steps[i].id))
            *APPEND(chosen.steps, chosen.count) = steps[i];
    }
    if (chosen.count == 0)
        fail(EXIT_BAD_INPUT, "there is no step '%s'. This day has:%s", typed, known.chars);
    return chosen;
}

static void refuse_unfitting_options(const selection *chosen, const options *o)
{
    bool any_batch = false;

    for (size_t i = 0; i < chosen->count; i++) {
        const step *s = &chosen->steps[i];

        any_batch |= s->track->has_batch;
        if (o->sizes.count > 0 && o->dimensions != s->track->dimensions)
            fail(EXIT_BAD_INPUT,
                 "--size %s does not suit %.*s, which takes %s. Name one track, such as %.5s/fwt",
                 o->size_text, (int)(strrchr(s->id, '/') - s->id), s->id, s->track->size_form,
                 s->id);
    }
    if (o->batch > 0 && !any_batch)
        fail(EXIT_BAD_INPUT, "--batch does not suit %s, which has no batches", chosen->steps->id);
}

/** `./course` reads these rows back, to draw the ladder and to write one CSV file for all days. */
static void hand_over(const result_list *results, const char *path)
{
    FILE *file = fopen(path, "ab");

    if (file == NULL ||
        fwrite(results->rows, sizeof(result), results->count, file) != results->count ||
        fclose(file) != 0)
        fail(EXIT_FAILED, "cannot write '%s': %s", path, strerror(errno));
}

int main(int argc, char **argv)
{
    // Static, so that a leak checker still finds them when a step's process exits.
    static selection chosen;
    static result_list results;
    const options o = options_parse(argc, argv, argv[0], FOR_DAY);

    chosen = select_steps(o.id);
    refuse_unfitting_options(&chosen, &o);
    if (backend_is_simulated && o.results == NULL)
        puts("Simulated on the CPU: kernels are verified, not timed.");

    for (size_t i = 0; i < chosen.count; i++) {
        const size_t first = results.count;

        run_step(&chosen.steps[i], &o, &results);
        if (i == 0 || chosen.steps[i].track != chosen.steps[i - 1].track)
            table_print_heading(&results.rows[first]);
        for (size_t row = first; row < results.count; row++)
            table_print_row(&results.rows[row]);
    }

    if (o.results != NULL) {
        hand_over(&results, o.results);
        return EXIT_SUCCESS;
    }
    if (o.csv != NULL)
        results_write_csv(&results, o.csv);
    return results_conclude(&results);
}
