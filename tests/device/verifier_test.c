/**
 * @file
 * The verifier is fed steps with one fault each. Every one must fail, for the right reason.
 */
#include "driver/runner.h"
#include "faulty_steps.h"
#include "step/backend.h"
#include "support/device_array.h"
#include "support/files.h"
#include "verify/comparison.h"
#include "verify/on_device.h"
#include "verify/scalars.h"

#include <stdlib.h>

static result judge(fault_kind fault, processor where)
{
    static result_list results;
    const fwt_step details = {.run = where == ON_GPU ? faulty_fwt_on_gpu : faulty_fwt_on_cpu,
                              .algorithm = FWT_DENSE};
    const step s = {"day00/fwt/01", "faulty", where, {0}, &fwt_track, &details};
    const options o = {.sizes = {{{.size = {6}}}, 1}, .batch = 4, .seed = 1}; // Whole blocks.

    chosen_fault = fault;
    results.count = 0;
    run_step(&s, &o, &results, NULL);
    cr_assert_eq(results.count, 1);
    return results.rows[0];
}

static void assert_fails_on(processor where, fault_kind fault, const char *reason)
{
    const result r = judge(fault, where);

    cr_assert_eq(r.status, STATUS_FAIL, "fault %d must draw '%s'", fault, reason);
    assert_contains(r.note, reason);
    cr_assert(isnan(r.time.median_us) && isnan(r.ratio), "fault %d: a step that fails gets no time",
              fault);
}

static void assert_fails(fault_kind fault, const char *reason)
{
    assert_fails_on(ON_CPU, fault, reason);
    assert_fails_on(ON_GPU, fault, reason);
}

/** The simulator stops the access itself. Elsewhere it is the guard zone that tells. */
static void assert_strays(fault_kind fault, const char *reason)
{
    assert_fails_on(ON_CPU, fault, reason);
    assert_fails_on(ON_GPU, fault, backend_is_simulated ? "faulty_steps.cu:" : reason);
}

Test(verifier, passes_a_right_kernel_and_times_it_only_on_a_gpu)
{
    const result r = judge(NO_FAULT, ON_GPU);

    cr_assert_eq(r.status, STATUS_PASS, "%s", r.note);
    cr_assert(r.error > 0 && r.error < 1e-6);
    cr_assert_str_eq(r.backend, backend_is_simulated ? "sim" : "gpu");
    if (backend_is_simulated)
        cr_assert(isnan(r.time.median_us) && isnan(r.ratio));
    else
        cr_assert(r.time.median_us > 0 && r.ratio > 0);
}

Test(verifier, passes_and_times_a_right_cpu_step)
{
    const result r = judge(NO_FAULT, ON_CPU);

    cr_assert_eq(r.status, STATUS_PASS, "%s", r.note);
    cr_assert_str_eq(r.backend, "cpu");
    cr_assert(r.time.median_us > 0);
}

Test(verifier, wrong_or_missing_results)
{
    assert_fails(WRITES_NAN, "wrote NaN");
    assert_fails(WRITES_INFINITY, "is inf");
    assert_fails(WRITES_NOTHING, "never wrote element 0");
    assert_fails(SKIPS_THE_TAIL, "never wrote");
    assert_fails(SWAPS_TWO, ", 2 of ");
    assert_fails(ADDS_TO_OUTPUT, "before writing it");
    assert_fails(FORGETS_SCALE, "on small integers");
    assert_fails(LOSES_PRECISION, "on random input");
    assert_fails(ONLY_WHOLE_BLOCKS, "at shape 1x2^0");
}

Test(verifier, accesses_that_a_step_may_not_make)
{
    assert_strays(OVERRUNS_OUTPUT, "wrote outside the output: to element 1, and it has 1");
    assert_strays(UNDERRUNS_OUTPUT, "wrote outside the output: to element -1");
    assert_strays(READS_PAST_INPUT, "wrote NaN");
    assert_fails(DAMAGES_INPUT, "changed its input: element 0");
}

Test(verifier, launch_refused_and_not_checked_by_the_step)
{
    assert_fails_on(ON_GPU, LAUNCHES_TOO_MANY_THREADS,
                    backend_is_simulated ? "1024 threads" : "invalid");
}

Test(verifier, a_crash_and_an_early_exit_with_status_zero)
{
    assert_fails_on(ON_CPU, CRASHES, "crashed");
    assert_fails_on(ON_CPU, EXITS_EARLY, "exited on its own");
}

/** A right transform of each type, made on the host, and then with one output spoilt. */
Test(verifier, the_check_on_the_device_agrees_with_the_one_on_the_host)
{
    enum { BATCH = 3, PIECE_BITS = 6 };
    const step s = {.track = &fwt_track, .details = &(const fwt_step){0}};

    for (int turn = 0; turn < 2 * TYPE_COUNT; turn++) { // Vectors within a piece, and across four.
        const element_type type = turn / 2;
        const problem p = fwt_track.describe(&s, (shape){{turn % 2 ? 8 : 4}, BATCH, .type = type});
        const size_t count = output_count(&p), spoilt = count - 7;
        const recipe r = {type, 5, 0, facts_of(type).is_integer ? 1000 : 1};
        double x[BATCH << 9], y[BATCH << 9], row[1 << 9];

        random_fill(&r, x, count);
        for (size_t i = 0; i < count; i++) {
            if (i % p.columns == 0)
                fwt_track.reference_row(&p, &(operands){{x}}, i / p.columns, row);
            scalar_set(type, y, i, row[i % p.columns] + 9 * (i == spoilt));
        }

        const operands o = {{to_device(y, sizeof y)}, to_device(y, sizeof y)};
        cr_assert_gt(device_compare_with_recipe(&r, o.inputs[0], count).different, count / 2);
        device_fill(&r, (void *)o.inputs[0], count);
        cr_assert_eq(device_compare_with_recipe(&r, o.inputs[0], count).different, 0);

        const differences there = fwt_track.compare_on_device(&p, &o, PIECE_BITS);
        const differences here = compare_with_reference(&fwt_track, &p, &(operands){{x}, y}, 1);
        cr_assert(there.compared == count && there.worst.index == spoilt, "turn %d", turn);
        cr_assert_float_eq(there.squared_error, here.squared_error, 1e-12);
        CUDA_CHECK(cudaFree((void *)o.inputs[0]));
        CUDA_CHECK(cudaFree(o.output));
    }
}
