/**
 * @file
 * What the simulator cannot or must not do ends in a report with the line, never in a result.
 */
#include "buggy_kernels.h"
#include "sim/public/sim.h"
#include "support/cases.h"
#include "support/device_array.h"
#include "support/files.h"

static float zeros[64], *data;
static unsigned blocks = 1;

static void allocate_data(void)
{
    data = to_device(zeros, sizeof zeros);
}

TestSuite(reports, .init = allocate_data, .timeout = 60);

#define ALONG_X(count) ((dim3){count, 1, 1})

static void assert_reported(const char *kernel, unsigned threads, int n, cudaError_t error,
                            const char *cause)
{
    launch_buggy(kernel, ALONG_X(blocks), ALONG_X(threads), 16, data, n);
    cr_assert_eq(cudaDeviceSynchronize(), error, "%s, %u x %u threads: %s", kernel, blocks, threads,
                 sim_report());
    assert_contains(sim_report(),
                    format("buggy_kernels.cu:%d: in %s,", line_of_bug(kernel), kernel));
    assert_contains(sim_report(), cause);
}

Test(reports, none_for_the_last_element)
{
    launch_buggy("writes_at", ALONG_X(1), ALONG_X(64), 0, data, 0);
    cr_assert_eq(cudaDeviceSynchronize(), cudaSuccess);
    cr_assert_null(sim_report());
}

Test(reports, one_past_the_end_names_the_thread_and_sticks)
{
    assert_reported("writes_at", 64, 1, cudaErrorIllegalAddress, "at byte 256 of an allocation");
    assert_contains(sim_report(), "block 0, thread 63");
    cr_assert_eq(cudaGetLastError(), cudaErrorIllegalAddress);
    cr_assert_eq(cudaMemcpy(zeros, data, 4, cudaMemcpyDeviceToHost), cudaErrorIllegalAddress);
}

Test(reports, before_the_start)
{
    assert_reported("writes_at", 1, -1, cudaErrorIllegalAddress, "at byte -4 ");
}

Test(reports, a_long_overrun_reaches_no_neighbour)
{
    to_device(zeros, sizeof zeros);
    assert_reported("writes_at", 1, 1 << 30, cudaErrorIllegalAddress, "at byte 4294967296 ");
}

Test(reports, the_users_line_and_not_the_toolkits)
{
    assert_reported("adds_at", 1, 64, cudaErrorIllegalAddress, "updates 4 bytes");
}

Test(reports, freed_memory)
{
    CUDA_CHECK(cudaFree(data));
    assert_reported("writes_at", 1, 0, cudaErrorIllegalAddress, "freed");
}

Test(reports, a_host_pointer)
{
    data = zeros;
    assert_reported("writes_at", 1, 0, cudaErrorIllegalAddress, "not device memory");
}

Test(reports, misalignment)
{
    assert_reported("reads_float4_at", 1, 2, cudaErrorMisalignedAddress, "multiple of 16");
}

Test(reports, one_shared_array_into_the_next)
{
    assert_reported("reads_shared_at", 32, 32, cudaErrorIllegalAddress,
                    "at byte 128 of the shared array 'first'");
}

Test(reports, past_the_dynamic_shared_memory)
{
    assert_reported("uses_dynamic_shared", 1, 4, cudaErrorIllegalAddress,
                    "dynamic shared memory, which has 16");
}

Test(reports, an_unknown_instruction)
{
    assert_reported("has_unknown_instruction", 1, 0, cudaErrorNotSupported,
                    "'vabsdiff4.u32.u32.u32'");
}

Test(reports, a_known_instruction_with_an_unknown_modifier)
{
    assert_reported("has_unknown_modifier", 1, 0, cudaErrorNotSupported, "'add.sat.s32'");
}

static void assert_bug(const char *kernel, unsigned threads, int n, const char *cause,
                       const char *detail)
{
    static float more_zeros[512];

    data = to_device(more_zeros, sizeof more_zeros);
    assert_reported(kernel, threads, n, cudaErrorLaunchFailure, cause);
    assert_contains(sim_report(), detail);
}

/** How a report names the line that is `below` the one that it is about. */
static const char *other_line(const char *kernel, int below)
{
    return format("buggy_kernels.cu:%d.", line_of_bug(kernel) + below);
}

Test(reports, a_race_within_a_warp)
{
    assert_bug(
        "shifts_in_place", 32, 1,
        "race: this reads byte 4 of the shared array 'values', which block 0, thread 1 wrote",
        "Put __syncthreads() between");
    assert_contains(sim_report(), other_line("shifts_in_place", -1));
}

Test(reports, a_race_within_a_block_is_not_taken_for_an_unwritten_read)
{
    data = to_device((float[512]){0}, 512 * sizeof(float));
    launch_buggy("shifts_in_place", ALONG_X(1), ALONG_X(64), 0, data, 32);
    assert_contains(sim_report(), "race: this writes");
    assert_contains(sim_report(), other_line("shifts_in_place", 0));
    assert_contains(sim_report(), "Put __syncthreads() between");
}

typedef struct {
    const char *kernel;
    unsigned blocks, threads;
    int n;
    const char *cause;
    const char *detail; /**< If NULL, the report must name the line `below` the bug's. */
    long below;
} bug;

static const bug bugs[] = {
    {"reuses_a_tile_too_soon", 1, 64, 2, "race: this reads", .below = -2},
    {"trusts_volatile", 1, 32, 0, "race:", "read into a variable"},
    {"sums_without_an_atomic", 2, 1, 0, "which block 0, thread 0 wrote", "use atomicAdd"},
    // It is a race although every lane stores the same sum.
    {"sums_without_an_atomic", 1, 32, 0, "race:", "use atomicAdd"},
    {"zeroes_what_others_add_to", 2, 1, 0, "race: this updates", "before the launch"},
    {"overlaps_by_one_byte", 2, 1, 0, "race: this reads", .below = -2},
    {"forgets_the_fence", 2, 1, 0, "race:", "__threadfence()"},
    {"reads_unwritten_shared", 1, 64, 63, "uninitialised: this reads byte 252", "thread 0"},
    {"counts_without_zeroing", 1, 64, 0, "uninitialised", "'bins'"},
    {"syncs_inside_an_if", 1, 64, 40, "not all threads reach this barrier", "thread 40 went round"},
    {"syncs_in_both_branches", 1, 64, 32, "thread 32 waits at another", .below = 4},
    {"shuffles_inside_an_if", 1, 32, 16, "not all lanes of the mask 0xffffffff",
     "lane 16 went round"},
    {"shuffles_while_others_sync", 1, 32, 16, "lane 16 waits at", .below = 1},
    {"shuffles_with_a_lane_that_left", 1, 32, 20, "reads from lane 20", "thread 19"},
    {"leaves_itself_out_of_the_mask", 1, 32, 0, "leaves it out", "thread 16"},
};

TestEach(reports, races_unwritten_memory_barriers_and_shuffles, COUNT_OF(bugs))
{
    const bug b = bugs[*number];

    blocks = b.blocks;
    assert_bug(b.kernel, b.threads, b.n, b.cause,
               b.detail != NULL ? b.detail : other_line(b.kernel, (int)b.below));
}

static int target(void)
{
    struct cudaDeviceProp device;

    CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
    return 10 * device.major + device.minor;
}

Test(reports, a_race_within_a_cluster)
{
    if (target() < 90)
        cr_skip_test("clusters need sm_90");
    blocks = 2;
    assert_bug("races_in_a_cluster", 1, 0, "race:", "block 0, thread 0 wrote");
}

Test(reports, a_copy_used_before_its_wait)
{
    if (target() < 80)
        cr_skip_test("before sm_80 the copy is an ordinary one");
    assert_bug("uses_a_copy_before_its_wait", 32, 0, "use before the wait", "buggy_kernels.cu");
}

Test(reports, an_endless_loop)
{
    sim_settings()->step_limit = 100000;
    assert_reported("loops_for_ever", 1, 2, cudaErrorLaunchTimeout, "endless loop");
}

Test(reports, an_endless_wait_of_many_blocks)
{
    blocks = 10000;
    assert_reported("waits_for_ever", 64, 0, cudaErrorLaunchTimeout, "deadlock");
}

Test(reports, an_assertion)
{
    assert_reported("asserts", 64, 50, cudaErrorAssert,
                    "thread 50:\nthe assertion `(int)threadIdx.x < n` failed");
}

Test(reports, a_block_with_more_registers_than_an_sm)
{
    launch_buggy("needs_many_registers", ALONG_X(1), ALONG_X(1024), 0, data, 0);
    cr_assert_eq(cudaGetLastError(), cudaErrorLaunchOutOfResources);
    assert_contains(sim_report(), "registers");
}

static void assert_not_launched(dim3 grid, dim3 block, size_t shared_bytes, const char *cause)
{
    launch_buggy("writes_at", grid, block, shared_bytes, data, 0);
    cr_assert_neq(cudaGetLastError(), cudaSuccess);
    assert_contains(sim_report(), cause);
    cr_assert_eq(cudaDeviceSynchronize(), cudaSuccess, "a refused launch does not stick");
}

Test(reports, launches_beyond_the_cards_limits)
{
    assert_not_launched(ALONG_X(0), ALONG_X(1), 0, "may be 0");
    assert_not_launched(ALONG_X(1), (dim3){32, 33, 1}, 0, "1024 threads");
    assert_not_launched((dim3){1, 65536, 1}, ALONG_X(1), 0, "65535 along y");
    assert_not_launched(ALONG_X(1), ALONG_X(1), 49153, "cudaFuncSetAttribute");
}

Test(reports, copies_and_frees_are_checked)
{
    cr_assert_eq(cudaMemcpy(data + 1, zeros, sizeof zeros, cudaMemcpyHostToDevice),
                 cudaErrorInvalidValue);
    assert_contains(sim_report(), "out of bounds");
    cr_assert_eq(cudaMemcpy(zeros, data, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    cr_assert_eq(cudaMemset(zeros, 0, 4), cudaErrorInvalidValue);
    cr_assert_eq(cudaFree(data + 1), cudaErrorInvalidValue);
    cr_assert_eq(cudaFree(data), cudaSuccess);
    cr_assert_eq(cudaFree(data), cudaErrorInvalidValue);
    cr_assert_eq(cudaMalloc((void **)&data, (size_t)1 << 50), cudaErrorMemoryAllocation);
}
