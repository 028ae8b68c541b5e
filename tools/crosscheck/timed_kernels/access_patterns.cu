/**
 * @file
 * Kernels that do little but move data, in orders that use the memory system well or badly.
 */
#include "arrays.cuh"

static __global__ void copy_strided(float *out, int out_stride, const float *in, int in_stride,
                                    int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i * out_stride] = in[i * in_stride];
}

static void measure_strides(int n, int out_stride, int in_stride)
{
    const float *in = random_reals((size_t)n * in_stride, 1);
    float *out = allocate<float>((size_t)n * out_stride);
    measure([=] { copy_strided<<<blocks_for(n, 256), 256>>>(out, out_stride, in, in_stride, n); });
}

CASE(read_stride_32)
{
    measure_strides(1 << 22, 1, 32);
}

// No sector is written whole, as when one channel of an interleaved signal is set.
CASE(write_stride_3)
{
    measure_strides(20000000, 3, 1);
}

// The offsets differ, so neither a warp's loads nor its stores start on a sector.
CASE(offset_copy)
{
    const int n = 40000001;
    const float *in = random_reals(n + 3, 1);
    float *out = allocate<float>(n + 1);
    measure([=] { copy_strided<<<blocks_for(n, 128), 128>>>(out + 1, 1, in + 3, 1, n); });
}

static __global__ void reverse_in_place(double *values, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 2) {
        double first = values[i];
        values[i] = values[n - 1 - i];
        values[n - 1 - i] = first;
    }
}

CASE(reverse_doubles)
{
    const size_t n = 33333333;
    double *values = random_reals<double>(n, 1);
    measure([=] { reverse_in_place<<<blocks_for(n / 2, 256), 256>>>(values, n); });
}

typedef struct {
    float x, y, z;
    float vx, vy, vz;
    float mass, charge, radius;
} particle;

static __global__ void move_particles(particle *particles, float dt, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        particles[i].x += particles[i].vx * dt;
        particles[i].y += particles[i].vy * dt;
        particles[i].z += particles[i].vz * dt;
    }
}

CASE(array_of_structs)
{
    const int n = 10000000;
    particle *particles = (particle *)random_reals(n * sizeof(particle) / sizeof(float), 1);
    measure([=] { move_particles<<<blocks_for(n, 256), 256>>>(particles, 0.01f, n); });
}

static __global__ void gather(float *__restrict__ out, const float *__restrict__ table,
                              const int *__restrict__ index, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = table[index[i]];
}

static void measure_gather(int n, int table_size)
{
    const float *table = random_reals(table_size, 1);
    const int *index = random_integers(n, 2, table_size);
    float *out = allocate<float>(n);
    measure([=] { gather<<<blocks_for(n, 256), 256>>>(out, table, index, n); });
}

CASE(gather_from_l2)
{
    measure_gather(1 << 25, 1000000);
}

CASE(gather_from_dram)
{
    measure_gather(1 << 24, 1 << 27);
}

static __global__ void scatter(float4 *out, const float4 *in, const int *index, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[index[i]] = in[i];
}

// The indices are a permutation, so no two threads write one element.
CASE(scatter_to_dram)
{
    const int n = 8000000;
    const float4 *in = (const float4 *)random_reals(4 * n, 1);
    const int *index = random_cycle(n, 2);
    float4 *out = allocate<float4>(n);
    measure([=] { scatter<<<blocks_for(n, 256), 256>>>(out, in, index, n); });
}
