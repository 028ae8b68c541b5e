/**
 * @file
 * A day's program, from the outside: IDs, options, limits and exit statuses.
 */
#include "driver/step_id.h"
#include "host/memory.h"
#include "support/files.h"
#include "support/programs.h"

TestSuite(day_program, .init = enter_scratch_folder, .fini = remove_scratch_folder);

Test(day_program, ids_and_paths)
{
    static const char *const forms[][2] = {
        {"day15", "day15"},
        {"day15_math/", "day15"},
        {"day15/fwt/", "day15/fwt"},
        {"day15/fwt/4", "day15/fwt/04"},
        {"./day15_math/gemm/02_blocks.c", "day15/gemm/02"},
        {"/a b/day16/x/day15_math/fwt/04_a_b.cu", "day15/fwt/04"},
        {"day1", ""},
        {"fwt", ""},
        {"day15/fwt/04/x", ""},
        {"today15", ""},
        {"", ""},
    };

    for (size_t i = 0; i < COUNT_OF(forms); i++)
        cr_assert_str_eq(step_id_normalise(forms[i][0]), forms[i][1], "for '%s'", forms[i][0]);
    cr_assert(step_id_selects("day15/fwt", "day15/fwt/01"));
    cr_assert_not(step_id_selects("day15/fw", "day15/fwt/01"));
}

Test(day_program, size_batch_and_csv)
{
    const outcome o =
        RUN("day15_sim", "day15/fwt/04", "--size", "3,5", "--batch", "7", "--csv", "rows.csv");
    const char *csv = read_text("rows.csv");

    assert_says(o, 0, "Simulated");
    assert_contains(o.output, "2 passed, 0 failed, 0 skipped");
    assert_contains(csv, "\nday15/fwt/04,sim,7x2^3,float32,pass,");
    assert_contains(csv, ",,,,,5,7,the simulator");
}

Test(day_program, counters_and_the_worst_line)
{
    const outcome scattered =
        RUN("day15_sim", "day15/gemm/03", "--size=32x32x32", "--by=line", "--csv=/dev/stdout");
    const outcome coalesced =
        RUN("day15_sim", "day15/gemm/04", "--size=32x32x32", "--csv=/dev/stdout");

    // 32 warps, each with 32 terms of 33 or 5 sectors, and one store of 32 or 4.
    assert_contains(scattered.output, ",2080,34816,34816,0,0,");
    assert_contains(coalesced.output, ",2080,2080,5248,0,0,");
    assert_contains(scattered.output, "multiply 03_thread_per_output.cu:");
    assert_contains(scattered.output, "32 sectors where 4 would do");
    assert_contains(coalesced.output, "Nothing is wasted");
}

Test(day_program, the_seed_decides_the_input)
{
    const outcome first =
        RUN("day15_sim", "day15/gemm/04", "--size=3x2x9", "--seed=5", "--csv=/dev/stdout");
    const outcome again =
        RUN("day15_sim", "day15/gemm/04", "--size=3x2x9", "--seed=5", "--csv=/dev/stdout");
    const outcome other =
        RUN("day15_sim", "day15/gemm/04", "--size=3x2x9", "--seed=6", "--csv=/dev/stdout");

    cr_assert_str_eq(first.output, again.output);
    cr_assert_str_neq(first.output, other.output);
}

Test(day_program, limits_are_refused_with_their_size, .timeout = 20)
{
    assert_says(RUN("day15_sim", "day15/fwt/01", "--size", "20"), 2, "H would take 4 TiB");
    assert_says(RUN("day15_sim", "day15/fwt/02", "--size", "24"), 2, "would take too long");
    assert_says(RUN("day15_sim", "day15/fwt/04", "--size", "40"), 2, "would take 8 TiB");
    assert_says(RUN("day15_sim", "day15/fwt", "--size", "64"), 2, "more than 2^40");
    assert_says(RUN("day15_sim", "day15/fwt", "--size", "30", "--batch", "1099511627776"), 2,
                "more than 2^40");
    assert_says(RUN("day15_sim", "day15/gemm", "--size", "0x1x1"), 2, "from 1 to");
    assert_says(RUN("day15_sim", "day15/gemm", "--size", "4294967296x4294967296x1"), 2,
                "from 1 to");
}

Test(day_program, bad_usage_leaves_the_csv_file_alone)
{
    static const char *const mistakes[][3] = {
        {"day15/fwt/09", "--seed=1", "day15/fwt/04"},
        {"day15/fwt", "--size=-1", "--size takes"},
        {"day15/fwt", "--size=3x", "--size takes"},
        {"day15/fwt", "--size=3,", "--size takes"},
        {"day15", "--size=3", "Name one track"},
        {"day15/gemm", "--size=3", "takes MxNxK"},
        {"day15/gemm", "--batch=2", "no batches"},
        {"day15", "--batch=0", "--batch takes"},
        {"day15", "--seed=1e3", "--seed takes"},
        {"day15", "--backend=sim", "--help"},
        {"day15", "day15", "one ID at a time"},
        {"day15", "--csv=missing/rows.csv", "cannot write"},
    };

    write_text("rows.csv", "step,precious");
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        assert_says(RUN("day15_sim", "--csv=rows.csv", mistakes[i][0], mistakes[i][1]), 2,
                    mistakes[i][2]);
    cr_assert_str_eq(read_text("rows.csv"), "step,precious");
}
