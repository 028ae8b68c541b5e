/**
 * @file
 * What the simulator cannot or must not do ends in a report with the line, never in a result.
 */
#include "buggy_kernels.h"
#include "sim/sim.h"
#include "support/device_array.h"
#include "support/files.h"

static float zeros[64], *data;

static void allocate_data(void)
{
    data = to_device(zeros, sizeof zeros);
}

TestSuite(reports, .init = allocate_data, .timeout = 60);

#define ALONG_X(count) ((dim3){count, 1, 1})

static void assert_reported(const char *kernel, unsigned threads, int n, cudaError_t error,
                            const char *cause)
{
    launch_buggy(kernel, ALONG_X(1), ALONG_X(threads), 16, data, n);
    cr_assert_eq(cudaDeviceSynchronize(), error, "%s", sim_report());
    assert_contains(sim_report(),
                    label_of("buggy_kernels.cu:%d: in %s,", line_of_bug(kernel), kernel).chars);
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
    assert_reported("reads_shared_at", 32, 32, cudaErrorIllegalAddress, "at byte 128 of");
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
