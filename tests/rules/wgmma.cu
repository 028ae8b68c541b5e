// wgmma's types and layouts. A number is a hash of the sums in all threads' registers.
#include "hopper.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

enum { SHARED_BYTES = 32768, THREADS = 128, MOST_SUMS = 36 };

/** A descriptor's fields. `swizzle` is 0 for none, and 1, 2 and 3 for 128, 64 and 32 bytes. */
struct layout {
    unsigned swizzle, start, leading, stride, base_offset;
};

static __device__ uint64_t descriptor(unsigned tile, layout l)
{
    return ((tile + l.start) & 0x3ffff) >> 4 | l.leading >> 4 << 16 |
           (uint64_t)(l.stride >> 4) << 32 | (uint64_t)l.base_offset << 49 |
           (uint64_t)l.swizzle << 62;
}

#define FOUR(i) "+r"(d[i]), "+r"(d[i + 1]), "+r"(d[i + 2]), "+r"(d[i + 3])
#define SUMS_4 "{%0, %1, %2, %3}"
#define SUMS_8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define SUMS_36                                                                                   \
    "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, " \
    "%20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35}"
#define IN_SHARED ", %36, %37, "
#define IN_REGISTERS ", {%38, %39, %40, %41}, %37, "

/** Defines a kernel that runs `text` twice. A is in `%36` or in `%38` to `%41`, and B in `%37`. */
#define PRODUCT(name, text)                                                                  \
    static __global__ void name(const char *values, layout of_a, layout of_b, unsigned *out) \
    {                                                                                        \
        __shared__ __align__(1024) char shared[SHARED_BYTES];                                \
        const uint4 a = ((const uint4 *)values)[threadIdx.x];                                \
        unsigned d[MOST_SUMS] = {};                                                          \
                                                                                             \
        fill_shared(shared, values, SHARED_BYTES);                                           \
        asm volatile("wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned." text          \
                     "; wgmma.mma_async.sync.aligned." text                                  \
                     "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"   \
                     : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24),    \
                       FOUR(28), FOUR(32)                                                    \
                     : "l"(descriptor(shared_address(shared), of_a)),                        \
                       "l"(descriptor(shared_address(shared), of_b)), "r"(a.x), "r"(a.y),    \
                       "r"(a.z), "r"(a.w)                                                    \
                     : "memory");                                                            \
        for (int i = 0; i < MOST_SUMS; i++)                                                  \
            out[i * THREADS + threadIdx.x] = d[i];                                           \
    }

typedef void product(const char *, layout, layout, unsigned *);

static const layout USUAL_A = {1, 0, 16, 1024}, USUAL_B = {1, 16384 + 64, 16, 1024};

static void see_product(product *kernel, const char *values, layout a = USUAL_A, layout b = USUAL_B)
{
    enum { BYTES = THREADS * MOST_SUMS * sizeof(unsigned) };
    char *out = device_zeros(BYTES);

    kernel<<<1, THREADS>>>(values, a, b, (unsigned *)out);
    see_hash(out, BYTES);
}

/** Multiples of 1/8 up to 4, whose products add up exactly in a float. */
static float exact_number(void)
{
    return (float)((int)(next_random() % 65) - 32) / 8;
}

/** Numbers of full precision, whose sizes span 2^4. */
static float rough_number(void)
{
    const float fraction = (float)(int)next_random() * 0x1p-31f;

    return fraction * (float)(1 << next_random() % 4);
}

template <class Element> static char *elements(float (*number)(void))
{
    return device_elements(SHARED_BYTES, sizeof(Element), [=] {
        const Element value(number());
        uint64_t bits = 0;

        memcpy(&bits, &value, sizeof value);
        return bits;
    });
}

PRODUCT(k_major, "m64n72k16.f32.bf16.bf16 " SUMS_36 IN_SHARED "1, 1, 1, 0, 0")
PRODUCT(mn_major, "m64n72k16.f32.bf16.bf16 " SUMS_36 IN_SHARED "1, 1, 1, 1, 1")

RULE(operands_in_each_layout)
{
    const char *values = elements<__nv_bfloat16>(exact_number);

    for (product *kernel : {k_major, mn_major}) {
        see_product(kernel, values, {0, 16, 128, 256}, {0, 8192, 2048, 144});
        for (unsigned swizzle = 1; swizzle <= 3; swizzle++)
            see_product(kernel, values, {swizzle, 1024, 2048, 1024}, {swizzle, 8192, 4096, 2048});
    }
}

RULE(operands_that_start_within_a_row)
{
    const char *values = elements<__nv_bfloat16>(exact_number);

    for (product *kernel : {k_major, mn_major}) {
        see_product(kernel, values, {1, 32, 2048, 1024}, {1, 8192 + 96, 4096, 2048});
        see_product(kernel, values, {2, 32, 2048, 512}, {2, 8192 + 32, 4096, 2048});
    }
}

RULE(operands_with_a_base_offset)
{
    const char *values = elements<__nv_bfloat16>(exact_number);

    for (unsigned swizzle = 1; swizzle <= 3; swizzle++) {
        see_product(k_major, values, {swizzle, 384, 16, 1024, 3},
                    {swizzle, 8192 + 640, 16, 1024, 5});
        see_product(k_major, values, {swizzle, 384, 16, 1024, 0},
                    {swizzle, 8192 + 640, 16, 1024, 0});
    }
}

PRODUCT(bfloat16_in_registers, "m64n16k16.f32.bf16.bf16 " SUMS_8 IN_REGISTERS "1, -1, 1, 1")
PRODUCT(halves_not_added, "m64n8k16.f32.f16.f16 " SUMS_4 IN_SHARED "0, -1, -1, 1, 0")
PRODUCT(halves_to_halves, "m64n16k16.f16.f16.f16 " SUMS_4 IN_REGISTERS "1, 1, 1, 0")

RULE(products_of_16_bits)
{
    see_product(bfloat16_in_registers, elements<__nv_bfloat16>(exact_number));
    see_product(halves_not_added, elements<__half>(exact_number));
    see_product(halves_to_halves, elements<__half>(rough_number));
}

PRODUCT(tf32_in_shared, "m64n16k8.f32.tf32.tf32 " SUMS_8 IN_SHARED "1, 1, -1")
PRODUCT(tf32_in_registers, "m64n16k8.f32.tf32.tf32 " SUMS_8 IN_REGISTERS "1, 1, 1")

RULE(products_of_tf32)
{
    // The bits below TF32's last must be cut off, and not rounded.
    const char *values = elements<float>([] { return exact_number() * (1 + 0x1.fp-12f); });

    see_product(tf32_in_shared, values);
    see_product(tf32_in_registers, values);
}

PRODUCT(e4m3_in_shared, "m64n16k32.f32.e4m3.e4m3 " SUMS_8 IN_SHARED "1, 1, 1")
PRODUCT(mixed_in_registers, "m64n16k32.f32.e5m2.e4m3 " SUMS_8 IN_REGISTERS "1, 1, 1")
PRODUCT(e5m2_to_halves, "m64n16k32.f16.e5m2.e5m2 " SUMS_4 IN_SHARED "1, 1, 1")

RULE(products_of_fp8)
{
    see_product(e4m3_in_shared, elements<__nv_fp8_e4m3>(rough_number));
    see_product(mixed_in_registers, elements<__nv_fp8_e4m3>(rough_number));
    see_product(e5m2_to_halves, elements<__nv_fp8_e5m2>(rough_number));
}

PRODUCT(signed_in_shared, "m64n16k32.s32.s8.s8 " SUMS_8 IN_SHARED "1")
PRODUCT(mixed_bytes_in_registers, "m64n16k32.satfinite.s32.u8.s8 " SUMS_8 IN_REGISTERS "1")

RULE(products_of_int8)
{
    const char *values = device_elements(SHARED_BYTES, 4, next_random);

    see_product(signed_in_shared, values);
    see_product(mixed_bytes_in_registers, values, USUAL_A, {0, 8192, 128, 256});
}
