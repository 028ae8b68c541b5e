/**
 * @file
 * Timing statistics, CSV files and the ladder.
 */
#include "driver/result.h"
#include "records/ladder.h"
#include "support/files.h"

#include <criterion/redirect.h>

TestSuite(results, .init = enter_scratch_folder, .fini = remove_scratch_folder);

Test(results, median_and_spread_ignore_an_outlier)
{
    const timing t = timing_summarise((double[]){11, 500, 9, 10, 8}, 5);

    cr_assert_eq(t.median_us, 10);
    cr_assert_float_eq(t.spread, 0.2, 1e-12);
    cr_assert_eq(timing_summarise((double[]){4, 1, 2, 3}, 4).median_us, 2.5);
}

static result timed(const char *id, const char *size, double time_us, double ratio)
{
    return (result){.step = format("%s", id),
                    .title = "Idea",
                    .backend = "gpu",
                    .card = "Card",
                    .shape = "4x2^3",
                    .dtype = "float32",
                    .library_ratio = NAN,
                    .size = format("%s", size),
                    .batch = 4,
                    .status = STATUS_PASS,
                    .error = 1e-7,
                    .time = {time_us, 0.01},
                    .baseline = "copy",
                    .ratio = ratio,
                    .cache = "cold"};
}

Test(results, csv_has_its_columns_and_keeps_text_as_text)
{
    result rows[] = {timed("day15/fwt/04", "3", 20, 1.5), timed("day15/fwt/04", "3", NAN, NAN)};

    rows[0].counts = (counts){{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0, 0, 13, 14, 15, 16, 17}};
    rows[0].phases = (phase_split){{1, 2, 3, 4}, {5, 6, 7, 8}, 0.0625};
    rows[0].copy_bytes = 256;
    rows[1].status = STATUS_FAIL;
    rows[1].error = NAN;
    rows[1].time = NOT_TIMED;
    rows[1].title = "=1+1";
    rows[1].note = "a, \"b\"\nc";
    results_write_csv(&(result_list){rows, 2}, "out.csv");
    cr_assert_str_eq(
        read_text("out.csv"),
        "step,backend,shape,dtype,status,error,time_us,spread,baseline,ratio,size,batch,card,cache,"
        "title,note,library,library_ratio,"
        "global_requests,global_lines,global_sectors,shared_wavefronts,bank_conflicts,lane_slots,"
        "divergent_branches,atomics,barriers,active_lanes,shared_requests,launches,"
        "shared_atomics,global_atomics,"
        "bulk_copies,bulk_read_bytes,bulk_written_bytes,wgmmas,wgmma_shared_bytes,"
        "conversion_bytes,conversion_us,layout_bytes,layout_us,mma_bytes,mma_us,reconstruction_"
        "bytes,reconstruction_us,slowest_phase,tune,rate,unit,"
        "estimate_us,bound,dram_bytes\n"
        "day15/fwt/04,gpu,4x2^3,float32,pass,1.000e-07,20.000,0.0100,copy,1.5000,3,4,Card,cold,"
        "Idea,,,,1,2,3,4,5,6,7,8,9,10,11,12,0,0,13,14,15,16,17,"
        "1,5.000,2,6.000,3,7.000,4,8.000,1.2000,,,,,,\n"
        "day15/fwt/04,gpu,4x2^3,float32,fail,,,,copy,,3,4,Card,cold,"
        "'=1+1,\"a, \"\"b\"\"\nc\",,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,\n");
}

Test(results, a_failure_gives_status_one, .init = cr_redirect_stdout)
{
    result rows[] = {{.status = STATUS_PASS}, {.status = STATUS_SKIP}, {.status = STATUS_FAIL}};

    cr_assert_eq(results_conclude(&(result_list){rows, 2}), 0);
    cr_assert_eq(results_conclude(&(result_list){rows, 3}), 1);
}

Test(results, the_ladder_has_a_row_for_each_fwt_step_and_a_column_for_each_size)
{
    result rows[] = {timed("day15/gemm/01", "8x8x8", 1, 1), timed("day15/fwt/01", "12", 80, 1500),
                     timed("day20/fwt/01", "12", 0.04, 1.01),
                     timed("day20/fwt/01", "24", 400, 2.2)};
    FILE *file = fopen("ladder", "w");

    ladder_print(file, &(result_list){rows, 4});
    fclose(file);

    const char *text = read_text("ladder");
    assert_contains(text, "The ladder on Card");
    assert_contains(text, "N = 12   copies       N = 24   copies");
    assert_contains(text, "20.0 us     1500            -");
    assert_contains(text, "10.0 ns     1.01       100 us     2.20");
    cr_assert_null(strstr(text, "gemm"));
}
