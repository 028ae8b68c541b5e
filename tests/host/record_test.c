/**
 * @file
 * Every step and every probe must count what an H100 counted: docs/h100_counters.csv. And the
 * library's recorded times must be what the README says of them.
 */
#include "crosscheck/agreement.h"
#include "host/csv_table.h"
#include "support/files.h"
#include "support/programs.h"
#include "toolchain/days.h"

#include <criterion/redirect.h>

TestSuite(record, .init = enter_scratch_folder, .fini = remove_scratch_folder);

Test(record, the_simulator_agrees_with_the_h100)
{
    static launch_table simulated, recorded;
    words days = {0};

    if (strcmp(ARCHITECTURES, "90") != 0)
        cr_skip_test("the record is of code for sm_90");
    days = select_days(NULL);
    for (size_t i = 0; i < days.count; i++)
        launch_table_simulate(&simulated, built("."), days.at[i]);
    launch_table_simulate(&simulated, built("."), "probes");
    launch_table_read(&recorded, format("%s/docs/h100_counters.csv", course_root()));

    const agreement found = compare_launches(&simulated, &recorded);
    cr_assert(is_good_enough(&found));
    // docs/simulator.md explains each of these.
    cr_assert_str_eq(found.early.misses,
                     "06_float4_and_shuffles.cu 05_swizzle.cu divergent.cu matrices.cu merged.cu ");
    cr_assert_str_eq(found.by_addresses.misses,
                     "08_tma_stores.cu 12_atomics.cu 05_meet_in_l2.cu divergent.cu matrices.cu ");
    cr_assert_eq(found.hardware.kernels - found.hardware.agreeing, 15);
}

/** Asserts that the record has every N from 1 to `last` for `type`, each within `copies`. */
static void assert_within(const csv_table *record, const char *type, int last, double copies)
{
    unsigned sizes = 0;

    for (size_t row = 0; row < record->count; row++) {
        const int n = (int)csv_table_number(record, row, "size");

        if (strcmp(csv_table_text(record, row, "dtype"), type) != 0 || n < 1 || n > last)
            continue;
        cr_assert_leq(csv_table_number(record, row, "ratio"), copies, "%s at N = %d on the %s",
                      type, n, csv_table_text(record, row, "card"));
        sizes |= 1u << (n - 1);
    }
    cr_assert_eq(sizes, (1u << last) - 1, "%s lacks a size", type);
}

Test(record, short_vectors_cost_a_copy_on_both_cards)
{
    static const char *const files[] = {"library.csv", "h200/library.csv"};

    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        csv_table record = {0};

        cr_assert(csv_table_read(&record, format("%s/docs/results/%s", course_root(), files[i])));
        assert_within(&record, "float32", 15, 1.03);
        assert_within(&record, "bfloat16", 10, 1.05);
        assert_within(&record, "complex128", 1, 1.03);
        csv_table_free(&record);
    }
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
    cr_assert_str_eq(found.by_addresses.misses, "b.cu ");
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
    cr_assert_str_eq(found.hardware.misses, "r.cu c.cu ");
    cr_assert_str_eq(found.by_addresses.misses, "c.cu ");
}
