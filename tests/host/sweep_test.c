/**
 * @file
 * The sweeps and the limits that days 16 and 17 send their students to.
 */
#include "step/step.h"
#include "support/files.h"
#include "support/programs.h"

Test(sweeps, each_size_with_each_value)
{
    const outcome o =
        RUN("day16_sim", "day16/reduce/05", "--size=5000,9000", "--tune=1,3", "--op=max");

    assert_says(o, 0, "4 passed, 0 failed");
    assert_contains(o.output, "9000 max factor=3");
    assert_says(RUN("day17_sim", "day17/transpose/04", "--size=1x1,3x200", "--csv=/dev/stdout"), 0,
                ",3x200,complex64,pass,");
}

Test(sweeps, limits_give_their_reason)
{
    assert_says(RUN("day16_sim", "day16/reduce/03", "--size=2048,2049"), 0,
                "at most 2048 elements");
    assert_says(RUN("day16_sim", "day16/reduce/02", "--op=min"), 2, "only adds");
    assert_says(RUN("day16_sim", "day16/reduce/05", "--tune=0"), 2, "factor can be from 1 to");
    assert_says(RUN("day16_sim", "day16/fwt/05", "--size=14"), 2, "48 KiB");
    assert_says(RUN("day16_sim", "day16/fwt/06", "--size=16"), 2, "this card");
    assert_says(RUN("day17_sim", "day17/fwt/03", "--size=27"), 2, "one float4");
    assert_says(RUN("day17_sim", "day17/transpose", "--size=2097121x1"), 2, "65535 tiles");
}

Test(sweeps, options_that_do_not_suit)
{
    assert_says(RUN("day16_sim", "day16/fwt", "--tune=2"), 2, "nothing to tune");
    assert_says(RUN("day16_sim", "day16/fwt", "--op=min"), 2, "no reduction");
    assert_says(RUN("day16_sim", "day16/reduce", "--tune=2,x"), 2, "--tune takes");
    assert_says(RUN("day16_sim", "day16", "--size=12"), 2, "Name one track");
}

Test(sweeps, ranges_and_types)
{
    const outcome o = RUN("day16_sim", "day16/fwt/01", "--size=3..5,8", "--dtype=all");

    assert_says(o, 0, "4 passed, 0 failed, 0 skipped");
    assert_says(RUN("day16_sim", "day16/fwt/01", "--dtype=int32,float64"), 2, "not take float64");
    assert_says(RUN("day16_sim", "day16/fwt", "--dtype=float32,"), 2, "--dtype takes");
    assert_says(RUN("day16_sim", "day16/fwt", "--size=5..3"), 2, "--size takes");
    assert_says(RUN("day16_sim", "day16/fwt", "--size=0..18446744073709551615"), 2, "at most 512");
}

Test(sweeps, tensor_core_steps_run_or_say_what_the_card_lacks)
{
    const outcome o = RUN("day18_sim", "day18/fwt/06", "--size=8", "--tune=1,2", "--dtype=float64");

    if (BUILT_FOR < 80) {
        assert_says(o, 2, "came with compute capability 8.0");
        return;
    }
    assert_says(o, 0, "moduli can be from 2 to 16");
    assert_says(o, 0,
                "bytes in copies:  conversion 1.50  layout 2.00  mma 2.00  reconstruction 1.00");
    assert_says(RUN("day18_sim", "day18/fwt/06", "--size=13", "--tune=2"), 2, "fewer than 3 bits");
    assert_says(RUN("day18_sim", "day18/fwt/03", "--size=7"), 2, "below N = 8");
}

Test(sweeps, wgmma_steps_run_only_on_compute_capability_9)
{
    const step_need tma = {90, "TMA"}, wgmma = {90, "wgmma", true};
    const outcome o = RUN("day18_sim", "day18/hopper/03", "--size=1x1x1", "--without-edges");

    cr_assert(!need_is_met(tma, 86) && need_is_met(tma, 90) && need_is_met(tma, 120));
    cr_assert(!need_is_met(wgmma, 86) && need_is_met(wgmma, 90) && !need_is_met(wgmma, 120));
    if (BUILT_FOR == 90)
        assert_says(o, 0, "1 passed");
    else
        assert_says(o, 2, "wgmma exists only in compute capability 9.0");
}
