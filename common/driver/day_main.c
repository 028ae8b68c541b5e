/**
 * @file
 * The `main` of every day's program.
 */
#include "driver/day_process.h"
#include "driver/plan.h"
#include "driver/runner.h"
#include "driver/step_id.h"
#include "driver/table.h"
#include "driver/watch.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/paths.h"
#include "host/process.h"
#include "step/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    step *steps;
    size_t count;
} selection;

static selection select_steps(const char *typed)
{
    const char *id = step_id_normalise(typed != NULL ? typed : "");
    selection chosen = {0};
    const char *known = "";
    size_t count;
    const step *steps = step_list(&count);

    for (size_t i = 0; i < count; i++) {
        known = format("%s\n  %s  %s", known, steps[i].id, steps[i].title);
        if (typed == NULL || step_id_selects(id, steps[i].id))
            *APPEND(chosen.steps, chosen.count) = steps[i];
    }
    if (chosen.count == 0)
        fail(EXIT_BAD_INPUT, "there is no step '%s'. This day has:%s", typed, known);
    return chosen;
}

static void refuse_unfitting_options(const selection *chosen, const options *o)
{
    bool any_batch = false, any_tunable = false, any_operator = false, forms_differ = false;

    for (size_t i = 0; i < chosen->count; i++) {
        const step *s = &chosen->steps[i];

        any_batch |= s->track->has_batch;
        any_tunable |= s->tunable.name != NULL;
        any_operator |= s->track->has_operators;
        forms_differ |= strcmp(s->track->size_form, chosen->steps->track->size_form) != 0;
        if (o->sizes.count > 0 && o->dimensions != s->track->dimensions)
            fail(EXIT_BAD_INPUT,
                 "--size %s does not suit %.*s, which takes %s. Name one track, such as %s/fwt",
                 o->size_text, (int)(strrchr(s->id, '/') - s->id), s->id, s->track->size_form,
                 day_of(s->id));
    }
    if (o->sizes.count > 0 && forms_differ)
        fail(EXIT_BAD_INPUT,
             "--size means something else in each track. Name one track, such as %s/fwt",
             day_of(chosen->steps->id));
    if (o->replay != NULL && chosen->count > 1)
        fail(EXIT_BAD_INPUT, "--replay shows one step. Name one, such as %s",
             chosen->steps[chosen->count - 1].id);
    if (o->replay != NULL && chosen->steps->runs_on == ON_CPU)
        fail(EXIT_BAD_INPUT, "--replay shows a kernel, and %s runs on the CPU", chosen->steps->id);
    if (o->tunable_count > 0 && !any_tunable)
        fail(EXIT_BAD_INPUT, "--tune does not suit %s, which has nothing to tune",
             chosen->steps->id);
    if (o->op != SUM && !any_operator)
        fail(EXIT_BAD_INPUT, "--op does not suit %s, which is no reduction", chosen->steps->id);
    if (o->batch > 0 && !any_batch)
        fail(EXIT_BAD_INPUT, "--batch does not suit %s, which has no batches", chosen->steps->id);
}

/** Runs the steps of one track: their table, and then what the counters add. */
static void run_track(const step *steps, size_t count, const options *o, result_list *results)
{
    FILE *details = scratch_file();
    const size_t first_of_track = results->count;

    for (const step *s = steps; s < steps + count; s++) {
        const size_t first = results->count;

        if (o->kernels_only && s->runs_on == ON_CPU)
            continue;
        run_step(s, o, results, details);
        if (first == first_of_track)
            table_print_heading(&results->rows[first]);
        for (size_t row = first; row < results->count; row++)
            table_print_row(&results->rows[row], row > first ? &results->rows[row - 1] : NULL);
    }
    rewind(details);
    for (int c; (c = fgetc(details)) != EOF;)
        putchar(c);
    fclose(details);
}

/** The counters come from this program's twin, which is linked for the simulator. */
static void add_counters(options o, result_list *results)
{
    o.kernels_only = true;
    day_process_run(format("%s_sim", real_path("/proc/self/exe")), &o, results);
}

static void watch(const selection *chosen, const options *o, result_list *results)
{
    if (o->once) // The same few launches on either backend.
        plan_as_for_simulator();
    backend_count(true);
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->steps[i].runs_on == ON_GPU)
            watch_step(&chosen->steps[i], o, results);
    backend_take_counts(&(counter_report){.csv = o->once ? o->csv : NULL});
    if (!o->once && o->csv != NULL)
        results_write_csv(results, o->csv);
}

int main(int argc, char **argv)
{
    // Static, so that a leak checker still finds them when a step's process exits.
    static selection chosen;
    static result_list results;
    options o = options_parse(argc, argv, argv[0], FOR_DAY);

    chosen = select_steps(o.id);
    refuse_unfitting_options(&chosen, &o);
    backend_order_blocks(o.order);
    if (o.once || o.profiled || o.save != NULL) {
        watch(&chosen, &o, &results);
        return EXIT_SUCCESS;
    }
    if (!backend_is_simulated && o.backend != NULL)
        fail(EXIT_BAD_INPUT, "--estimate, --html and --replay need the simulator: run %s_sim",
             argv[0]);
    if (backend_is_simulated && o.results == NULL)
        puts(o.estimates_for != NO_ESTIMATE
                 ? estimate_caveat()
                 : "Simulated on the CPU: kernels are verified and counted, not timed.");

    FILE *sections = page_begin(&o);
    for (size_t first = 0, end = 0; first < chosen.count; first = end) {
        while (end < chosen.count && chosen.steps[end].track == chosen.steps[first].track)
            end++;
        run_track(&chosen.steps[first], end - first, &o, &results);
    }
    if (o.counters && !backend_is_simulated)
        add_counters(o, &results);
    page_end(&o, sections);

    if (o.results != NULL) {
        day_process_hand_over(&results, o.results);
        return EXIT_SUCCESS;
    }
    if (o.csv != NULL)
        results_write_csv(&results, o.csv);
    return results_conclude(&results);
}
