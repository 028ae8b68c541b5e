#include "buggy_kernels.h"

#include <stdlib.h>
#include <string.h>

struct entry {
    const char *name;
    void (*kernel)(float *, int);
    int line;
};

static entry entries[64];
static int entry_count;

/** Follows a kernel, and says how many lines further up its bug is. */
#define BUG(kernel, lines_up)           \
    static const entry kernel##_entry = \
        entries[entry_count++] = {#kernel, kernel, __LINE__ - (lines_up)};

static __global__ void writes_at(float *data, int n)
{
    data[n + (int)threadIdx.x] = 1;
}
BUG(writes_at, 2)

static __global__ void adds_at(float *data, int n)
{
    atomicAdd(&data[n], 1.0f);
}
BUG(adds_at, 2)

static __global__ void reads_float4_at(float *data, int n)
{
    const float4 v = *(float4 *)&data[n];
    data[0] = v.x + v.y + v.z + v.w;
}
BUG(reads_float4_at, 3)

static __global__ void reads_shared_at(float *data, int n)
{
    __shared__ float first[32], second[32];

    first[threadIdx.x] = second[threadIdx.x] = data[0];
    __syncthreads();
    data[threadIdx.x + 1] = first[n] + second[0];
}
BUG(reads_shared_at, 2)

static __global__ void uses_dynamic_shared(float *data, int n)
{
    extern __shared__ float values[];

    values[n] = data[0];
    data[1] = values[(int)data[2]];
}
BUG(uses_dynamic_shared, 3)

static __global__ void has_unknown_instruction(float *data, int n)
{
    int difference;
    asm("vabsdiff4.u32.u32.u32 %0, %1, %1, %1;" : "=r"(difference) : "r"(n));
    data[0] = difference;
}
BUG(has_unknown_instruction, 3)

static __global__ void has_unknown_modifier(float *data, int n)
{
    int sum;
    asm("add.sat.s32 %0, %1, %1;" : "=r"(sum) : "r"(n));
    data[0] = sum;
}
BUG(has_unknown_modifier, 3)

static const entry &find(const char *name)
{
    for (int i = 0; i < entry_count; i++)
        if (strcmp(entries[i].name, name) == 0)
            return entries[i];
    abort();
}

void launch_buggy(const char *name, dim3 grid, dim3 block, size_t shared_bytes, float *data, int n)
{
    find(name).kernel<<<grid, block, shared_bytes>>>(data, n);
}

int line_of_bug(const char *name)
{
    return find(name).line;
}
