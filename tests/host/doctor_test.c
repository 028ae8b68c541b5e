/**
 * @file
 * The doctor and the choice of backend, on machines that a mock driver plays.
 */
#include "records/recorded_times.h"
#include "support/files.h"
#include "support/programs.h"
#include "toolchain/machine.h"

#include <dlfcn.h>
#include <stdlib.h>

TestSuite(doctor, .init = enter_scratch_folder, .fini = remove_scratch_folder);

static void play(const char *driver, const char *arch, const char *error)
{
    setenv("LD_LIBRARY_PATH", built("mock"), 1);
    setenv("MOCK_DRIVER", driver, 1);
    setenv("MOCK_ARCH", arch, 1);
    setenv("MOCK_ERROR", error, 1);
}

static void assert_says_both(outcome o, int exit_status, const char *first, const char *second)
{
    assert_says(o, exit_status, first);
    assert_contains(o.output, second);
}

Test(doctor, a_working_card_is_the_target)
{
    play("13020", "86", "0");
    assert_says_both(RUN("course-tool", "doctor"), 0, "compute capability 8.6", "will use the GPU");
}

static estimate_card nearer_with_memory(const char *khz, const char *bus_bits)
{
    setenv("MOCK_MEMORY_KHZ", khz, 1);
    setenv("MOCK_BUS_BITS", bus_bits, 1);
    return nearer_recorded_card(card_probe().bytes_per_sm_clock);
}

Test(doctor, the_nearer_record_follows_the_pace_of_the_memory)
{
    play("13020", "90", "0");
    cr_assert_not_null(dlopen(built("mock/libcuda.so.1"), RTLD_NOW));
    cr_assert_eq(nearer_with_memory("2619000", "5120"), ESTIMATE_FOR_H100);
    cr_assert_eq(nearer_with_memory("3201000", "6016"), ESTIMATE_FOR_H200);
    cr_assert_eq(nearer_with_memory("10501000", "384"), ESTIMATE_FOR_H100);
    cr_assert_eq(nearer_with_memory("4000000", "8192"), ESTIMATE_FOR_H200);
    cr_assert_eq(nearer_recorded_card(0), ESTIMATE_FOR_H100);
}

Test(doctor, a_driver_older_than_the_toolkit)
{
    play("11080", "86", "0");
    assert_says_both(RUN("course-tool", "doctor"), 1, "older than the toolkit: it runs CUDA 11.8",
                     "Update the driver");
    assert_says_both(RUN("course-tool", "run", "--backend=gpu"), 2, "--backend gpu",
                     "older than the toolkit");
}

Test(doctor, an_older_minor_version_is_fine)
{
    const obstacle o = gpu_obstacle(&(machine){"nvcc", 13020, {true, 13000, 0, "Card", 90}});

    cr_assert_not(is_obstacle(&o));
}

Test(doctor, an_unsupported_card)
{
    play("13020", "61", "0");
    assert_says_both(RUN("course-tool", "doctor"), 1, "is 6.1, and the course needs 7.5",
                     "compute capability 9.0");
}

Test(doctor, a_driver_that_sees_no_card)
{
    play("13020", "86", "100");
    assert_says_both(RUN("course-tool", "doctor"), 1, "sees no card", "will use the simulator");
}

Test(doctor, a_missing_driver)
{
    const obstacle o = gpu_obstacle(&(machine){"nvcc", 13000, {0}});

    assert_contains(o.cause, "no NVIDIA driver");
    assert_contains(o.cure, "WSL2");
    assert_contains(o.cure, "580 or newer");
    cr_assert_null(strstr(o.cure, "nvidia-driver"));
    assert_contains(gpu_obstacle(&(machine){"", 0, {0}}).cure, "580 or newer");
    assert_contains(gpu_obstacle(&(machine){"nvcc", 12040, {0}}).cure, "nvidia-driver");
}

Test(doctor, a_missing_or_broken_toolkit)
{
    unsetenv("CUDACXX");
    assert_says_both(RUN("course-tool", "doctor"), 1, "there is no nvcc", "fetches one");
    setenv("CUDACXX", "/no/such/nvcc", 1);
    assert_says_both(RUN("course-tool", "doctor"), 1, "not a working nvcc", "Unset CUDACXX");
}

Test(doctor, counters_that_only_root_may_read)
{
    write_text("params", "ModifyDeviceFiles: 1\nRmProfilingAdminOnly: 1\n");
    const obstacle for_user = counter_obstacle("params", false),
                   for_root = counter_obstacle("params", true);
    assert_contains(for_user.cause, "ERR_NVGPUCTRPERM");
    assert_contains(for_user.cure, "NVreg_RestrictProfilingToAdminUsers=0");
    cr_assert_not(is_obstacle(&for_root));

    write_text("params", "RmProfilingAdminOnly: 0\n");
    const obstacle when_open = counter_obstacle("params", false);
    cr_assert_not(is_obstacle(&when_open));
}

Test(doctor, run_refuses_what_cannot_work_before_it_builds)
{
    play("13020", "75", "0");
    assert_says_both(RUN("course-tool", "run", "--backend=gpu", "--arch=90"), 2, "cannot run",
                     "sm_90");
    assert_says_both(RUN("course-tool", "run", "--arch=77"), 2, "--arch 77", " 75 ");
    assert_says_both(RUN("course-tool", "run", "--backend=cpu"), 2, "gpu or sim", "'cpu'");
    assert_says_both(RUN("course-tool", "run", "day99"), 2, "no step 'day99'", "day15");
}
