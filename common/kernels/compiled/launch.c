/**
 * @file
 * Launches day 16's finished kernel from its compiled code.
 *
 * A handout with day 16's exercises cannot have that kernel's source, which is their answer. But
 * later days call the kernel. So the handout has its PTX, and this file hands that to the CUDA
 * runtime as nvcc's own host code would (see the toolkit's `crt/host_runtime.h`).
 */
#include "host/text.h"
#include "tracks/fwt_track.h"

__asm__(".pushsection .rodata\n.balign 8\n"
        "block_fwt_fatbin: .incbin \"block_fwt.fatbin\"\n"
        ".popsection");
extern const char block_fwt_fatbin[] __attribute__((visibility("hidden")));

void **__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaRegisterFunction(void **handle, const void *key, const char *symbol, const char *name,
                            int thread_limit, void *, void *, void *, void *, void *);

/** Kernel number i gives each thread 2^i float4. The runtime knows it by the address of its name.
 */
enum { KERNELS = 5 };
static const char *names[KERNELS];

__attribute__((constructor)) static void register_kernels(void)
{
    static const struct {
        int magic, version;
        const void *fatbin, *unused;
    } wrapper = {0x466243b1, 1, block_fwt_fatbin};
    void **handle = __cudaRegisterFatBinary(&wrapper);

    for (int i = 0; i < KERNELS; i++) {
        names[i] = format("_ZN9block_fwt9transformILi%dEEEv7fwt_job", 1 << i);
        __cudaRegisterFunction(handle, &names[i], names[i], names[i], -1, NULL, NULL, NULL, NULL,
                               NULL);
    }
    __cudaRegisterFatBinaryEnd(handle);
}

void launch_compiled_block_fwt(fwt_job job)
{
    enum { BITS_OF_ONE_WARP = 7 }; // Its 32 lanes have a float4 each.
    const int spare_bits = job.n - BITS_OF_ONE_WARP;
    const int kernel = spare_bits < 0 ? 0 : spare_bits < KERNELS ? spare_bits : KERNELS - 1;
    const int bytes = (int)sizeof(float) << job.n;

    CUDA_CHECK(
        cudaFuncSetAttribute(&names[kernel], cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    CUDA_CHECK(cudaLaunchKernel(&names[kernel], (dim3){job.batch, 1, 1},
                                (dim3){(1U << job.n) / 4 >> kernel, 1, 1}, (void *[]){&job}, bytes,
                                cudaStreamPerThread));
}
