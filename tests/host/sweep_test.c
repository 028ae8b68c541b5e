/**
 * @file
 * The sweeps and the limits that days 16 and 17 send their students to.
 */
#include "support/files.h"
#include "support/programs.h"

static void assert_says(outcome o, int status, const char *text)
{
    cr_assert_eq(o.status, status, "%s", o.output);
    assert_contains(o.output, text);
}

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
