/**
 * @file
 * Small kernels whose counters are held against a card's. See `./course crosscheck`.
 */
#ifndef TOOLS_CROSSCHECK_COUNTED_KERNELS_PROBE_CUH
#define TOOLS_CROSSCHECK_COUNTED_KERNELS_PROBE_CUH

enum { THREADS = 128, BLOCKS = 2, ELEMENTS = 1 << 16 };

/** `in` holds whole numbers from 0 to 31. `one` is 1, but the compiler cannot know. */
typedef void probe(const float *in, float *out, int one);

int register_probe(const char *file, int line, probe *kernel);

#define PROBE(name)                                                            \
    static __global__ void name(const float *in, float *out, int one);         \
    static const int name##_number = register_probe(__FILE__, __LINE__, name); \
    static __global__ void name([[maybe_unused]] const float *in, float *out,  \
                                [[maybe_unused]] int one)

#define T ((int)threadIdx.x)
#define GLOBAL_T ((int)(blockIdx.x * blockDim.x + threadIdx.x))

/** Declares a shared array, and fills it without a conflict. */
#define SHARED_FLOATS(name, count)              \
    __shared__ __align__(16) float name[count]; \
    for (int i = T; i < (count); i += THREADS)  \
        name[i] = in[i];                        \
    __syncthreads()

#endif
