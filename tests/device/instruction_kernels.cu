#include "instruction_kernels.h"

#ifdef __CUDA_ARCH__
#define TARGET (__CUDA_ARCH__ / 10)
#else
#define TARGET 0
#endif

#define OPERANDS_IN                                                                      \
    "{ .reg .b64 al, bl, cl, dl, t; .reg .b32 aw, bw, cw, dw; .reg .b16 ah, bh, ch, dh;" \
    ".reg .pred p, q, cp; mov.b64 al, %1; mov.b64 bl, %2; mov.b64 cl, %3;"               \
    "cvt.u32.u64 aw, al; cvt.u32.u64 bw, bl; cvt.u32.u64 cw, cl;"                        \
    "cvt.u16.u64 ah, al; cvt.u16.u64 bh, bl; cvt.u16.u64 ch, cl; setp.lt.s16 cp, ch, 0;" \
    "mov.b64 dl, 0; mov.b32 dw, 0; mov.b16 dh, 0; mov.pred p, 0; mov.pred q, 0;"
#define RESULTS_OUT                                                                 \
    "; cvt.u64.u32 t, dw; xor.b64 dl, dl, t; cvt.u64.u16 t, dh; xor.b64 dl, dl, t;" \
    "@p xor.b64 dl, dl, 0x100000000; @q xor.b64 dl, dl, 0x200000000; mov.b64 %0, dl; }"

template <int Line> static __global__ void apply(instruction_data *data);

#define CASE(checksum, arch, ptx)                                              \
    template <> __global__ void apply<__LINE__>(instruction_data * data)       \
    {                                                                          \
        if constexpr (TARGET >= (arch)) {                                      \
            const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;          \
            asm volatile(OPERANDS_IN ptx RESULTS_OUT                           \
                         : "=l"(data->d[i])                                    \
                         : "l"(data->a[i]), "l"(data->b[i]), "l"(data->c[i])); \
            if (i == 0)                                                        \
                data->has_run = 1;                                             \
        }                                                                      \
    }
#include "instructions.def"
#undef CASE

template <int Line> static void launch(instruction_data *data)
{
    apply<Line><<<CASES / 128, 128>>>(data);
}

const instruction_case instruction_cases[] = {
#define CASE(checksum, arch, ptx) {checksum, ptx, launch<__LINE__>},
#include "instructions.def"
    {},
};
