#include "exercises/grader/far_end.h"

#include "exercises/grader/rules.h"
#include "exercises/grader/shapes.h"
#include "host/isolate.h"
#include "host/memory.h"
#include "sim/public/sim.h"
#include "step/cuda_check.h"

#include <math.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

/** A few blocks clear most steps. Only many, spread over the grid, can convict one. */
static const sim_probe QUICK = {.blocks = 4, .steps_for_launch = 1 << 16, .steps_left = 1 << 22};
static const sim_probe THOROUGH = {
    .blocks = 64, .steps_for_launch = UINT64_MAX, .steps_left = 1 << 24};

/** So much of an array's end may stay untouched: the padding of a row; counters and the like. */
enum { PADDING_BYTES = 12, SPARE_BYTES = 1024 };

/** A step must get this far into its inputs and outputs. Its own arrays may have room to spare. */
static const double SHARE_OF_OPERAND = 0.75, SHARE_OF_OWN_ARRAY = 0.3;

/** Nothing is mapped from here on. The hollow arrays of the host get these addresses. */
#define FIRST_HOLLOW_ON_HOST ((uintptr_t)1 << 45)
#define HOLLOW_SPACING ((uintptr_t)1 << 36)

typedef struct {
    const step *step;
    problem problem;
    sim_probe probe;
    whole_array arrays[SIM_MAX_PROBED_ARRAYS /
                       2]; /**< The inputs and outputs. The probe lists them first. */
    size_t array_count;
    shortage shortages;
    bool touches_host_arrays; /**< The host's code has crashed on a hollow array of the host. */
    bool has_timed_out;       /**< The probe's timer has ended the process. */
    bool was_abandoned;       /**< The step's host code has crashed, or has taken too long. */
} far_run;

/** The run in which a signal's handler notes why the probe's process has ended. */
static far_run *running;

static void *hollow_array(size_t bytes, bool is_on_host)
{
    static uintptr_t next_on_host = FIRST_HOLLOW_ON_HOST;
    void *array;

    if (is_on_host)
        return bytes > 0 ? (void *)(next_on_host += HOLLOW_SPACING) : NULL;
    CUDA_CHECK(cudaMalloc(&array, bytes));
    return array;
}

static void *add_array(far_run *r, size_t scalars, const char *name, bool is_output)
{
    void *array = hollow_array(scalars * facts_of(r->problem.shape.type).scalar_bytes,
                               has_host_arrays(r->step));

    if (array != NULL)
        r->arrays[r->array_count++] = (whole_array){array, name, is_output};
    return array;
}

static operands open_arrays(far_run *r)
{
    const problem *p = &r->problem;
    const array_keeper *keeper = r->step->track->keeper;
    operands o = {0};

    if (keeper != NULL) {
        o.kept = keeper->open(p);
        r->array_count = keeper->list(o.kept, r->arrays, COUNT_OF(r->arrays));
        return o;
    }
    o.inputs[0] = add_array(r, p->input_counts[0],
                            p->input_counts[1] > 0 ? "the first input" : "the input", false);
    o.inputs[1] = add_array(r, p->input_counts[1], "the second input", false);
    o.output = add_array(r, output_count(p), "the output", true);
    o.second_output = add_array(r, p->second_output_count, "the second output", true);
    o.workspace = hollow_array((size_t)ceil(p->workspace_bytes), false);
    sim_name_allocation(o.workspace, "the workspace");
    return o;
}

static void note_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    running->has_timed_out = number == SIGPROF;
    running->touches_host_arrays =
        number == SIGSEGV && (uintptr_t)info->si_addr - FIRST_HOLLOW_ON_HOST < 8 * HOLLOW_SPACING;
    _exit(128 + number);
}

/** Runs in a process of its own, which a timer ends if the host's code loops over the elements. */
static void run_probe(void *state)
{
    far_run *r = state;
    const track *t = r->step->track;
    const struct sigaction noting = {.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO};

    running = r;
    sigaction(SIGSEGV, &noting, NULL);
    sigaction(SIGPROF, &noting, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {.tv_sec = 1}}, NULL);
    sim_note_shortages_in(shortages = &r->shortages);
    *sim_settings() = (sim_options){.keeps_reports = true,
                                    .skips_checks = true,
                                    .probe = &r->probe,
                                    .users_file = sim_settings()->users_file};

    const operands o = open_arrays(r);
    for (const whole_array *a = r->arrays; a < r->arrays + r->array_count; a++) {
        sim_name_allocation(a->data, a->name);
        r->probe.arrays[r->probe.array_count++] =
            (sim_probed_array){(uint64_t)a->data, .name = a->name, .is_input = !a->is_output};
    }
    if (t->open_or_close != NULL)
        t->open_or_close(r->step, &r->problem, &o, true);
    if (t->prepare != NULL)
        t->prepare(r->step, &r->problem, &o);
    t->run(r->step, &r->problem, &o);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
    // The simulator's own strings end with this process, so the parent needs copies of the names.
    for (size_t i = 0; i < r->probe.array_count; i++)
        r->probe.arrays[i].name = format("%s", r->probe.arrays[i].name);
}

/** Whether the accesses stop below that share of `end`. With `must_be_sure`, many blocks must
 * agree. */
static bool stops_short(sim_reach reach, size_t end, double share, bool must_be_sure)
{
    return reach.end > 0 && (double)(reach.end + SPARE_BYTES) < share * (double)end &&
           !(must_be_sure && reach.is_unsure);
}

/** Whether blocks that go through the array in order stop before `end`, if only by a little. */
static bool misses_the_end(sim_reach reach, size_t end, bool must_be_sure)
{
    return reach.end > 0 && reach.end + PADDING_BYTES < end && !reach.is_unordered &&
           !(must_be_sure && reach.is_unsure);
}

/** Where a step may stop in an operand: before its last row's padding, if that is unusually long.
 */
static size_t end_of_operand(const far_run *r, size_t index)
{
    const problem *p = &r->problem;
    const size_t scalars = r->arrays[index].is_output ? p->padding
                           : index < MAX_INPUTS       ? p->input_padding[index]
                                                      : 0;
    const size_t padding = scalars * facts_of(p->shape.type).scalar_bytes;

    return r->probe.arrays[index].bytes - (padding > PADDING_BYTES ? padding - PADDING_BYTES : 0);
}

/** What shows that the step leaves out a part of its work on that array. NULL if nothing does. */
static const char *shortfall_in(const far_run *r, size_t index, bool must_be_sure)
{
    const sim_probed_array *a = &r->probe.arrays[index];
    const sim_reach stored = {a->written.end > a->filled.end ? a->written.end : a->filled.end,
                              a->written.is_unsure || a->filled.is_unsure,
                              a->written.is_unordered || a->filled.is_unordered};

    if (index < r->array_count) {
        const bool is_output = r->arrays[index].is_output;
        const sim_reach reach = is_output ? stored : a->read;

        if (!stops_short(reach, a->bytes, SHARE_OF_OPERAND, false) &&
            misses_the_end(reach, end_of_operand(r, index), must_be_sure))
            return format("it never %s the last %s of %s", is_output ? "writes" : "reads",
                          bytes_text((double)(a->bytes - reach.end)), a->name);
        return stops_short(reach, a->bytes, SHARE_OF_OPERAND, must_be_sure)
                   ? format("it %s only about the first %s of %s, which has %s",
                            is_output ? "writes" : "reads", bytes_text((double)reach.end), a->name,
                            bytes_text((double)a->bytes))
                   : NULL;
    }
    if (a->is_hollow && stops_short(a->read, a->written.end, SHARE_OF_OWN_ARRAY, must_be_sure))
        return format("its kernels write %s of %s, and only about the first %s of that is read",
                      bytes_text((double)a->written.end), a->name, bytes_text((double)a->read.end));
    if (a->is_hollow && stops_short(stored, a->read.end, SHARE_OF_OWN_ARRAY, must_be_sure))
        return format("it reads %s of %s, and has written only about the first %s of that",
                      bytes_text((double)a->read.end), a->name, bytes_text((double)stored.end));
    if (a->is_hollow && a->filled.end == 0 &&
        misses_the_end(a->written, a->copied_end, must_be_sure))
        return format("it copies back %s, and has never written the last %s of that", a->name,
                      bytes_text((double)(a->copied_end - a->written.end)));
    return NULL;
}

/**
 * In a track with batches, a later launch works on the output in place, and so must cover it too.
 * That does not hold if some launch starts far into the arrays, and so takes up where another left
 * off.
 */
static const char *short_pass_of(const far_run *r, bool must_be_sure)
{
    const char *found = NULL;

    for (size_t i = 0; i < r->array_count && r->step->track->has_batch; i++) {
        const sim_probed_array *a = &r->probe.arrays[i];
        const sim_reach pass = {a->written.earliest_end, a->written.is_unsure};

        if (must_be_sure && fmax((double)a->read.latest_start, (double)a->written.latest_start) >
                                0.1 * (double)a->bytes)
            return NULL;
        // A launch that writes very little may only be leaving a note for the next.
        if (stops_short(pass, a->bytes, SHARE_OF_OPERAND, must_be_sure) &&
            pass.end > 1024 * SPARE_BYTES)
            found = format("one of its launches writes only about the first %s of %s, which has %s",
                           bytes_text((double)pass.end), a->name, bytes_text((double)a->bytes));
    }
    return found;
}

static const char *shortfall_of(const far_run *r, bool must_be_sure)
{
    const char *found = NULL;

    if (r->probe.has_given_up || (must_be_sure && r->probe.has_short_sample))
        return NULL;
    for (size_t i = 0; i < r->probe.array_count && found == NULL; i++)
        found = shortfall_in(r, i, must_be_sure);
    return found != NULL ? found : short_pass_of(r, must_be_sure);
}

/** Calls fail() if the run ends in a fault that a card would have had too. */
static void probe(far_run *r, const step *s, const problem *p, const sim_probe *effort)
{
    const char *why;

    *r = (far_run){s, *p, *effort};
    r->problem.step = s;

    const isolated_end end = isolate(run_probe, r, sizeof *r, &why);
    // A request for exabytes comes from a negative size, and no card would grant it.
    const bool lacks_memory =
        r->shortages.refused_bytes > 0 && r->shortages.refused_bytes < (size_t)1 << 60;
    if (end == WORK_HAS_FAILED && !r->probe.has_misled_host && !lacks_memory &&
        r->shortages.failure[0] == '\0')
        fail(EXIT_FAILED,
             "%s\nSmaller shapes pass. Suspect a limit of the grid, an int that overflows, or a "
             "loop that repeats only here.",
             why);
    r->was_abandoned = end == WORK_WAS_CUT_SHORT;
    r->probe.has_given_up |= end != WORK_HAS_RETURNED;
}

void far_end_verify(const step *s, const exercise *e, element_type type, grade *g)
{
    const shape_list far = e->tries_far_end ? far_shapes(s, e) : (shape_list){0};
    static far_run r;
    uint64_t steps_left = 4 * QUICK.steps_left;

    g->order = ORDER_FORWARD;
    for (const shape *at = far.shapes; at < far.shapes + far.count; at++) {
        const problem p = rules_describe(*at, type, g);
        sim_probe quick = QUICK;

        g->far_shapes++;
        if (r.was_abandoned) { // The next shape would only end in the same way.
            g->far_shapes_given_up++;
            continue;
        }
        // Once slow shapes have used up the steps, the others still get enough for a short block.
        quick.steps_left = steps_left > QUICK.steps_left ? QUICK.steps_left : QUICK.steps_left / 16;
        probe(&r, s, &p, &quick);
        steps_left -=
            (uint64_t)fmin((double)steps_left, (double)(quick.steps_left - r.probe.steps_left));
        if (r.touches_host_arrays && e->only_kernels_touch)
            fail(EXIT_FAILED, "its host code reads or writes the arrays, and the task leaves that "
                              "to the kernels");
        if (shortfall_of(&r, false) != NULL)
            probe(&r, s, &p, &THOROUGH);
        if (shortfall_of(&r, true) != NULL)
            fail(EXIT_FAILED,
                 "%s.\nIs the grid capped, or too small for the work of a thread? Does an index "
                 "overflow, or a size round in a float?",
                 shortfall_of(&r, true));
        g->far_shapes_given_up += r.probe.has_given_up;
        g->has_crashed_in_probe |= r.was_abandoned && !r.has_timed_out && !r.touches_host_arrays;
    }
}
