/**
 * @file
 * Steps on the CPU with one mistake each. The diagnosis must name that mistake, and no other.
 */
#include "host/words.h"
#include "support/files.h"
#include "tracks/fwt_track.h"
#include "tracks/gemm_track.h"
#include "verify/diagnosis.h"
#include "verify/trial.h"

/** Stage s runs `1 + extra_runs[s]` times. */
static struct {
    int extra_runs[16];
    unsigned swapped_stages, reversed_stages;
    int extra_scales;
    size_t exchanged_bits, lost_input, unwritten_from, negated_from, spoilt_output;
} in_fwt;

static void run_stage(float *y, size_t count, int s)
{
    for (size_t i = 0, distance = (size_t)1 << s; i < count; i++) {
        if (i & distance)
            continue;

        const float a = y[i], b = y[i + distance];
        const bool is_swapped = in_fwt.swapped_stages >> s & 1;
        y[i + (is_swapped ? distance : 0)] = a + b;
        y[i + (is_swapped ? 0 : distance)] = in_fwt.reversed_stages >> s & 1 ? b - a : a - b;
    }
}

static void faulty_fwt(fwt_job job)
{
    static float y[1 << 14];
    const size_t count = job.batch << job.n, bits = in_fwt.exchanged_bits;

    for (size_t i = 0; i < count; i++)
        y[i] = i + 1 == in_fwt.lost_input
                   ? 0
                   : job.x[i] * powf(job.scale, (float)(1 + in_fwt.extra_scales));
    for (int s = 0; s < job.n; s++)
        for (int run = 0; run <= in_fwt.extra_runs[s]; run++)
            run_stage(y, count, s);
    if (in_fwt.spoilt_output > 0)
        y[in_fwt.spoilt_output] += job.x[3];
    for (size_t i = 0; i < (in_fwt.unwritten_from > 0 ? in_fwt.unwritten_from : count); i++)
        job.y[__builtin_popcountl(i & bits) == 1 ? i ^ bits : i] =
            i >= in_fwt.negated_from && in_fwt.negated_from > 0 ? -y[i] : y[i];
}

static const char *diagnose_fwt(size_t batch, size_t n)
{
    const step s = {
        "day00/fwt/01", "faulty", ON_CPU, {0}, &fwt_track, &(fwt_step){.run = faulty_fwt}};
    const char *found = diagnose(&s, (shape){{n}, batch});

    memset(&in_fwt, 0, sizeof in_fwt);
    return found;
}

Test(diagnosis, has_nothing_to_say_of_a_right_step)
{
    for (size_t n = 0; n <= 12; n++)
        cr_assert_str_empty(diagnose_fwt(3, n));
}

Test(diagnosis, names_any_one_stage_that_is_missing_repeated_or_reversed)
{
    for (int s = 0; s < 12; s++) {
        const char *stage = format("Stage %d, whose pairs lie %d apart,", s, 1 << s);

        in_fwt.extra_runs[s] = -1;
        cr_assert_str_eq(diagnose_fwt(1, 12), format("%s is missing.", stage));
        in_fwt.extra_runs[s] = 1;
        cr_assert_str_eq(diagnose_fwt(2, 12), format("%s runs twice.", stage));
        in_fwt.reversed_stages = 1U << s;
        assert_contains(diagnose_fwt(1, 12),
                        format("%s turns a pair (a, b) into (a + b, -a + b)", stage));
    }
}

Test(diagnosis, names_several_mistakes_in_the_stages)
{
    in_fwt.extra_runs[2] = in_fwt.extra_runs[3] = in_fwt.extra_runs[5] = -1;
    in_fwt.swapped_stages = 1;
    in_fwt.extra_scales = -1;
    cr_assert_str_eq(
        diagnose_fwt(1, 7),
        "Stage 0, whose pairs lie 1 apart, turns a pair (a, b) into (a - b, a + b), and not into "
        "(a + b, a - b). "
        "Stages 2, 3 and 5, whose pairs lie 4, 8 and 32 apart, are missing. "
        "Beyond that, every output is multiplied by 4. The job's scale is never applied.");
}

Test(diagnosis, names_a_scale_or_a_sign)
{
    in_fwt.extra_scales = 2;
    assert_contains(diagnose_fwt(1, 5),
                    "0.0625 times what it should be. Is the job's scale applied 3 times?");
    in_fwt.negated_from = 32;
    cr_assert_str_eq(diagnose_fwt(3, 4),
                     "At vector 2 the output has the wrong sign. The rest is right.");
}

Test(diagnosis, names_outputs_that_are_misplaced_or_missing)
{
    in_fwt.exchanged_bits = 1 << 1 | 1 << 9;
    assert_contains(diagnose_fwt(1, 12),
                    "permuted:\n  element 2 has what belongs at element 512\n");
    in_fwt.unwritten_from = 256;
    assert_contains(diagnose_fwt(35, 3),
                    "no number at vectors 32 to 34. That may be a last, partial tile");
    in_fwt.unwritten_from = 5;
    cr_assert_str_eq(diagnose_fwt(1, 3), "The output has no number at elements 5 to 7.");
}

Test(diagnosis, follows_a_single_one)
{
    in_fwt.lost_input = 6;
    cr_assert_str_eq(
        diagnose_fwt(1, 4),
        "If the input is all zeros but for a 1 at element 5, that 1 never reaches the output.");
    in_fwt.spoilt_output = 9;
    cr_assert_str_eq(diagnose_fwt(1, 4),
                     "If the input is all zeros but for a 1 at element 3, the output is "
                     "wrong at element 9: element 9 is 0.75, not -0.25.");
}

static enum {
    RIGHT,
    STORES_TRANSPOSED,
    READS_A_TRANSPOSED,
    READS_B_TRANSPOSED,
    DROPS_LAST_TILE
} in_gemm;

static void faulty_gemm(gemm_job job)
{
    for (size_t i = 0; i < job.m; i++) {
        for (size_t j = 0; j < job.n; j++) {
            float sum = 0;

            for (size_t p = 0; p < (in_gemm == DROPS_LAST_TILE ? job.k / 32 * 32 : job.k); p++)
                sum += job.a[in_gemm == READS_A_TRANSPOSED ? p * job.m + i : i * job.a_pitch + p] *
                       job.b[in_gemm == READS_B_TRANSPOSED ? j * job.k + p : p * job.pitch + j];
            job.c[in_gemm == STORES_TRANSPOSED ? j * job.m + i : i * job.pitch + j] = sum;
        }
    }
}

static const char *diagnose_gemm(int mistake, bool is_padded, size_t m, size_t n, size_t k)
{
    const step s = {"day00/gemm/01", "faulty",
                    ON_CPU,          {0},
                    &gemm_track,     &(gemm_step){.run = faulty_gemm, .padded = is_padded}};

    in_gemm = mistake;
    return diagnose(&s, (shape){{m, n, k}, 1});
}

Test(diagnosis, names_the_mistakes_of_a_product)
{
    cr_assert_str_empty(diagnose_gemm(RIGHT, true, 5, 3, 7));
    assert_contains(diagnose_gemm(STORES_TRANSPOSED, false, 5, 3, 7), "the output is transposed");
    assert_contains(diagnose_gemm(READS_A_TRANSPOSED, false, 5, 3, 7),
                    "reads the first input transposed");
    assert_contains(diagnose_gemm(READS_B_TRANSPOSED, false, 5, 3, 7),
                    "reads the second input transposed");
    // There are too many places to try them all, so the border is found by halving.
    assert_contains(
        diagnose_gemm(DROPS_LAST_TILE, true, 1, 2, 1021),
        "a 1 at elements 992 to 1020, that 1 never reaches the output. That may be a last");
}

Test(diagnosis, shows_arrays_without_their_padding)
{
    const step s = {"day00/gemm/01", "faulty",
                    ON_CPU,          {0},
                    &gemm_track,     &(gemm_step){.run = faulty_gemm, .padded = true}};
    trial t = trial_open(&s, (shape){{2, 1, 3}, 1});

    in_gemm = DROPS_LAST_TILE;

    const words lines = words_split(trial_verify(&t, 1).example, "\n");
    trial_close(&t);
    cr_assert_eq(words_split(lines.at[0], " ").count, 1 + 3 + 1 + 3, "%s", lines.at[0]);
    cr_assert_eq(words_split(lines.at[1], " |").count, 2 + 3, "%s", lines.at[1]);
    cr_assert(strstr(lines.at[0], " 0") == NULL && strstr(lines.at[1], " 0") == NULL);
}
