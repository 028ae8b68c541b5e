/**
 * @file
 * From Nsight Compute's counters to a verdict, and what happens without it.
 */
#include "host/memory.h"
#include "profiler/nsight.h"
#include "support/files.h"

#include <stdlib.h>
#include <sys/stat.h>

TestSuite(profile, .init = enter_scratch_folder, .fini = remove_scratch_folder);

#define PEAK ".avg.pct_of_peak_sustained_elapsed"

Test(profile, launches_are_gathered_by_problem_and_kernel_and_judged)
{
    static const char *const expected[][4] = {{"a", "stage", "2", "memory wall: DRAM"},
                                              {"a", "last", "1", "occupancy"},
                                              {"c", "stage", "1", "instruction issue"},
                                              {"c", "both", "1", "memory wall: L2"},
                                              {"c", "lacking", "1", ""}};
    csv_table problems = {0}, launches = {0}, found = {0};

    write_text("problems.csv", "step,status\na,fail\nb,skip\nc,fail\n");
    write_text("launches.csv",
               "Kernel Name,gpu__time_duration.sum,dram__throughput" PEAK ",lts__throughput" PEAK
               ",sm__issue_active" PEAK ",l1tex__throughput" PEAK "\n"
               ",ns,%,%,%,%\n"
               "mark(),1,0,0,0,0\n"
               "\"void x::stage<1, y::z>(int)\",\"3,000\",90,99,10,5\n"
               "last(int),5,69,69,69,5\n"
               "stage(int),1000,50,60,10,5\n"
               "mark(),1,0,0,0,0\n"
               "stage(int),7,72,30,80,5\n"
               "both(),7,72,95,80,5\n"
               "lacking(),7,n/a,10,10,5\n");
    csv_table_read(&problems, "problems.csv");
    csv_table_read(&launches, "launches.csv");
    nsight_summarise(&found, &problems, &launches);

    cr_assert_eq(found.count, COUNT_OF(expected));
    for (size_t row = 0; row < found.count; row++)
        for (int i = 0; i < 4; i++)
            cr_assert_str_eq(
                csv_table_text(&found, row,
                               (const char *[]){"step", "kernel", "launches", "verdict"}[i]),
                expected[row][i]);
    cr_assert(csv_table_number(&found, 0, "dram") == 80 &&
              csv_table_number(&found, 0, "time_ns") == 4000);
    csv_table_free(&problems);
    csv_table_free(&launches);
    csv_table_free(&found);
}

Test(profile, a_missing_ncu_permission_or_peer_is_named)
{
    const words command = {ARGUMENTS("day"), 1};
    csv_table found = {0};

    setenv("PATH", ".", 1);
    setenv("LC_ALL", "de_DE.UTF-8", 1);
    assert_contains(nsight_profile(&found, command).why_not, "not on the PATH");

    write_text(
        "ncu",
        "#!/bin/sh\necho \"$LC_ALL $1\" >arguments\necho '==ERROR== ERR_NVGPUCTRPERM'\nexit 1\n");
    chmod("ncu", 0755);
    assert_contains(nsight_profile(&found, command).why_not, "./course doctor");
    cr_assert_str_eq(read_text("arguments"), "C --clock-control=none\n");

    write_text("ncu",
               "#!/bin/sh\necho 'the peer is not installed'\necho '==WARNING== None'\nexit 3\n");
    cr_assert_str_eq(nsight_profile(&found, command).why_not, "the peer is not installed");
    cr_assert_eq(found.count, 0);
    unsetenv("PATH"); // So that the scratch folder can be removed, by the system's own rm.
}
