/**
 * @file
 * Every step and every probe must count what an H100 counted: docs/h100_counters.csv.
 */
#include "profiler/agreement.h"
#include "support/files.h"
#include "support/programs.h"
#include "toolchain/days.h"

#include <criterion/redirect.h>

TestSuite(record, .init = enter_scratch_folder, .fini = remove_scratch_folder);

Test(record, the_simulator_agrees_with_the_h100)
{
    static launch_table simulated, recorded;
    static day_list days;

    if (strcmp(ARCHITECTURES, "90") != 0)
        cr_skip_test("the record is of code for sm_90");
    days = select_days(NULL);
    for (size_t i = 0; i < days.count; i++)
        launch_table_simulate(&simulated, built(".").chars, days.names[i].chars);
    launch_table_simulate(&simulated, built(".").chars, "probes");
    launch_table_read(&recorded, path_of("%s/docs/h100_counters.csv", course_root()).chars);

    const agreement found = compare_launches(&simulated, &recorded);
    cr_assert(is_good_enough(&found));
    // docs/simulator.md explains each of these.
    cr_assert_str_eq(found.early.misses.chars,
                     "06_float4_and_shuffles.cu 05_swizzle.cu divergent.cu matrices.cu merged.cu ");
    cr_assert_str_eq(found.by_addresses.misses.chars,
                     "07_int8_fused.cu 12_atomics.cu 05_meet_in_l2.cu divergent.cu matrices.cu ");
    cr_assert_eq(found.hardware.kernels - found.hardware.agreeing, 15);
}

Test(record, nsight_computes_rows_are_read_and_a_difference_is_found, .init = cr_redirect_stdout)
{
    static launch_table simulated, measured;

    write_text(
        "sim.csv",
        "kernel,source,global_sectors\n\"k<1, 2>\",a.cu:1,1200\nother,b.cu:9,4\nother,b.cu:9,4\n");
#define SECTORS "l1tex__t_sectors_pipe_lsu_mem_global"
    write_text("ncu.csv",
               "==PROF== Connected\n"
               "Kernel Name," SECTORS "_op_ld.avg," SECTORS "_op_ld.sum," SECTORS "_op_st.sum\n"
               "\"\",sector,sector,sector\n"
               "\"void k<(int)1, (int)2>(float *, int)\",7.76,\"1,024\",176\n"
               "other(),0.03,4,0\n"
               "other(),0.03,4,1\n");
    launch_table_read(&simulated, "sim.csv");
    launch_table_read(&measured, "ncu.csv");

    const agreement found = compare_launches(&simulated, &measured);
    cr_assert(found.hardware.kernels == 2 && found.hardware.agreeing == 1 &&
              !is_good_enough(&found));
    cr_assert_str_eq(found.by_addresses.misses.chars, "b.cu ");
}

Test(record, only_repeats_that_the_addresses_rule_out_are_taken_off, .init = cr_redirect_stdout)
{
    static launch_table simulated, measured;

    write_text("sim.csv", "kernel,source,shared_wavefronts,bank_conflicts\nrepeated,r.cu:1,8,"
                          "0\nconflicted,c.cu:1,8,0\n");
    write_text("card.csv", "kernel,shared_wavefronts,bank_conflicts,memory_l1_wavefronts_"
                           "shared\nrepeated,11,3,8\nconflicted,11,3,10\n");
    launch_table_read(&simulated, "sim.csv");
    launch_table_read(&measured, "card.csv");

    const agreement found = compare_launches(&simulated, &measured);
    cr_assert_str_eq(found.hardware.misses.chars, "r.cu c.cu ");
    cr_assert_str_eq(found.by_addresses.misses.chars, "c.cu ");
}
