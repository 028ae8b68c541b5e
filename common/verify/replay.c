#include "verify/replay.h"

#include "host/fail.h"
#include "host/isolate.h"
#include "host/json.h"
#include "host/memory.h"
#include "step/backend.h"
#include "verify/diagnosis.h"
#include "verify/example.h"
#include "verify/grid.h"
#include "verify/lockstep.h"
#include "verify/scalars.h"
#include "verify/shrink.h"

#include <stdlib.h>
#include <string.h>

/** Beyond this many outputs, only the one that the verdict names is marked as wrong. */
enum { MAX_MARKED_OUTPUTS = 1 << 16 };

/** The replay that is being made. A report ends the process, so an `atexit` handler writes it. */
static struct {
    const step *step;
    trial_case chosen;
    FILE *json;
    trial trial;
    verdict verdict;
    const char *failure;
    const char *advice;       /**< See advice_beyond_barrier(). */
    const char *report_place; /**< Of the report whose smallest shape is looked for. */
} replay;

static void verify_quietly(void *unused)
{
    trial t = trial_open_case(replay.step, &replay.chosen);

    (void)unused;
    trial_verify(&t, replay.chosen.seed);
    trial_close(&t);
}

/** The file and line of the report that ends the chosen case. NULL if no report ends it. */
static const char *place_of_report(void)
{
    const char *why = "";

    if (isolate(verify_quietly, &why, 0, &why) != WORK_HAS_FAILED)
        return NULL;

    const char *end = strstr(why, ": ");
    return end != NULL ? format("%.*s", (int)(end - why), why) : why;
}

static bool draws_same_report(const problem *p, void *unused)
{
    (void)unused;
    replay.chosen.shape = p->shape;

    const char *place = place_of_report();
    return place != NULL && strcmp(place, replay.report_place) == 0;
}

static void put_layout(const guarded *array, grid g)
{
    fprintf(replay.json,
            "\"%lu\":{\"type\":\"%s\",\"pitch\":%zu,\"padding\":%zu,\"hasVectors\":%s}",
            (uintptr_t)array->data, facts_of(replay.trial.problem.shape.type).name,
            (g.columns + g.padding) / g.scalars, g.padding / g.scalars,
            g.has_vectors ? "true" : "false");
}

/** The types and row lengths of the arrays, by their addresses. */
static void put_layouts(const trial *t)
{
    fputs(",\"layouts\":{", replay.json);
    for (int i = 0; i < MAX_INPUTS && t->inputs[i].count > 0; i++) {
        fputs(json_separator(i), replay.json);
        put_layout(&t->inputs[i], input_grid(&t->problem, i));
    }
    if (t->output.count > 0 && t->step->track->judge_row == NULL) {
        fputc(',', replay.json);
        put_layout(&t->output, output_grid(&t->problem));
    }
    fputc('}', replay.json);
}

/** Each wrong scalar's offset in the output, with its right value. */
static void put_wrong_outputs(const trial *t)
{
    const problem *p = &t->problem;
    const grid g = output_grid(p);
    void *came = allocate(t->output.count, t->output.scalar_bytes);

    guarded_read(&t->output, came);
    fputs(",\"wanted\":{", replay.json);
    for (size_t place = 0, count = 0; place < place_count(&g); place++) {
        const size_t index = index_of_place(&g, place), offset = index * t->output.scalar_bytes;
        const double wanted = t->wanted[place];
        const double slack = t->exact && !p->rounds_integers
                                 ? 0
                                 : p->error_bound * (fabs(wanted) + p->typical_output);

        if (!(fabs(scalar_get(p->shape.type, came, index) - wanted) <= slack) ||
            t->output.data + offset == replay.verdict.wrong_output)
            fprintf(replay.json, "%s\"%zu\":\"%s\"", json_separator(count++), offset,
                    number_text(wanted));
    }
    fputc('}', replay.json);
    free(came);
}

static void put_replay(void)
{
    const trial *t = &replay.trial;

    fputs("{\"shape\":", replay.json);
    json_put_string(replay.json, t->problem.name);
    fputs(",\"failure\":", replay.json);
    // The page has the arrays themselves, and needs no example of their values.
    json_put_string(replay.json, without_example(with_advice(replay.failure, replay.advice)));
    put_layouts(t);
    if (replay.verdict.wrong_output != NULL)
        fprintf(replay.json, ",\"wrongAddress\":\"%lu\"", (uintptr_t)replay.verdict.wrong_output);
    if (replay.verdict.wrong_output != NULL && t->wanted != NULL && backend_fault_report() == NULL)
        put_wrong_outputs(t);
    fputs(",\"recording\":", replay.json);
    backend_put_recording(replay.json);
    fputc('}', replay.json);
    fflush(replay.json);
}

/** Each call replaces the recording of the one before, so the call that fails is the one kept. */
static void run_recorded(const step *s, const problem *p, const operands *o)
{
    const track *its_track = replay.step->track;

    backend_begin_recording(replay.verdict.wrong_output);
    if (its_track->prepare != NULL)
        its_track->prepare(s, p, o);
    its_track->run(s, p, o);
    backend_end_recording();
}

static void record(void *unused)
{
    static step recorded_step;
    static track recorded_track;
    trial *t = &replay.trial;

    (void)unused;
    recorded_track = *replay.step->track;
    recorded_track.prepare = NULL;
    recorded_track.run = run_recorded;
    recorded_step = *replay.step;
    recorded_step.track = &recorded_track;

    fail_into(&replay.failure);
    atexit(put_replay);
    *t = trial_open_case(&recorded_step, &replay.chosen);
    if (t->kept == NULL && output_count(&t->problem) <= MAX_MARKED_OUTPUTS)
        t->wanted = allocate(output_count(&t->problem), sizeof *t->wanted);
    replay.verdict = trial_verify(t, replay.chosen.seed);
    if (replay.verdict.passed)
        return;
    // Now that the wrong output is known, a second call can keep the block that writes it.
    if (replay.verdict.wrong_output != NULL)
        trial_verify(t, replay.chosen.seed);

    const char *diagnosis =
        replay.verdict.wrong_output != NULL ? diagnose(replay.step, replay.chosen.shape) : "";
    replay.failure =
        format("%s.%s%s", replay.verdict.reason, has_text(diagnosis) ? "\n" : "", diagnosis);
}

void replay_record(const step *s, trial_case c, shape least, FILE *json)
{
    enum { STEPS_OF_KNOWN_ENDLESS_LOOP = 1 << 18 };
    const char *why;

    if (c.reports.endless_loops > 0)
        backend_limit_steps(STEPS_OF_KNOWN_ENDLESS_LOOP);
    replay.step = s;
    replay.chosen = c;
    replay.json = json;
    replay.report_place = place_of_report();
    if (replay.report_place != NULL)
        replay.chosen.shape = shrink_shape(s, c.shape, least, draws_same_report, NULL);
    if (c.reports.barriers_advised > 0)
        replay.advice = advice_beyond_barrier(s, &replay.chosen, least);
    isolate(record, &why, 0, &why);
}
