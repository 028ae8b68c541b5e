// Shared accesses that PTX has apart, and that ptxas may or may not make one.
#include "probe.cuh"

struct two {
    float re, im;
};

struct three {
    float x, y, z;
};

struct four {
    float a, b, c, d;
};

PROBE(struct_of_two_transposed)
{
    __shared__ two tile[32][33];

    for (int row = T / 32; row < 32; row += THREADS / 32)
        tile[row][T % 32] = {in[row * 32 + T % 32], in[T]};
    __syncthreads();
    for (int row = T / 32; row < 32; row += THREADS / 32)
        out[blockIdx.x * 1024 + row * 32 + T % 32] = tile[T % 32][row].re * tile[T % 32][row].im;
}

PROBE(struct_of_three)
{
    __shared__ three s[THREADS];

    s[T] = {in[T], in[T + 1], in[T + 2]};
    __syncthreads();

    const three v = s[T ^ 7];
    out[GLOBAL_T] = v.x * v.y + v.z;
}

PROBE(struct_of_four)
{
    __shared__ four s[THREADS];

    s[T] = {in[T], in[T + 1], in[T + 2], in[T + 3]};
    __syncthreads();

    const four v = s[T ^ 7];
    out[GLOBAL_T] = v.a * v.b + v.c * v.d;
}

PROBE(three_fields_of_four)
{
    __shared__ four s[THREADS];

    s[T].a = in[T];
    s[T].b = in[T + 1];
    s[T].c = in[T + 2];
    __syncthreads();
    out[GLOBAL_T] = s[T ^ 7].a * s[T ^ 7].b + s[T ^ 7].c;
}

PROBE(two_fields_apart)
{
    __shared__ four s[THREADS];

    s[T].a = in[T];
    s[T].c = in[T + 1];
    __syncthreads();
    out[GLOBAL_T] = s[T ^ 7].a * s[T ^ 7].c;
}

PROBE(neighbours_of_unknown_alignment)
{
    __shared__ float s[THREADS + 2];

    s[T] = in[T];
    if (T < 2)
        s[THREADS + T] = 0;
    __syncthreads();
    out[GLOBAL_T] = s[T] + s[T + 1] * s[T + 2];
}

PROBE(odd_pairs)
{
    __shared__ float s[2 * THREADS + 2];

    s[2 * T + 1] = in[T];
    s[2 * T + 2] = in[T + 1];
    __syncthreads();
    out[GLOBAL_T] = s[2 * (T ^ 1) + 1] * s[2 * (T ^ 1) + 2];
}

PROBE(tiled_product)
{
    __shared__ float a[8][16], b[16][16];
    float sum = 0;

    for (int tile = 0; tile < 2 * one; tile++) {
        a[T / 16][T % 16] = in[tile * 128 + T];
        b[T / 16][T % 16] = b[T / 16 + 8][T % 16] = in[tile * 128 + T + 1];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += a[T / 16][k] * b[k][T % 16];
        __syncthreads();
    }
    out[GLOBAL_T] = sum;
}

PROBE(padded_rows)
{
    __shared__ float s[THREADS][5];
    float sum = 0;

    for (int k = 0; k < 4; k++)
        s[T][k] = in[T + k];
    __syncthreads();
    for (int k = 0; k < 4; k++)
        sum += s[T ^ 3][k];
    out[GLOBAL_T] = sum;
}

PROBE(one_thread_sums_an_array)
{
    __shared__ float s[THREADS];
    float sum = 0;

    s[T] = in[T];
    __syncthreads();
    if (T == 0) {
        for (int k = 0; k < THREADS; k++)
            sum += s[k];
        out[blockIdx.x] = sum;
    }
}

PROBE(loop_of_unknown_length)
{
    __shared__ float s[THREADS];
    float sum = 0;

    s[T] = in[T];
    __syncthreads();
    for (int k = 0; k < 70 * one; k++)
        sum += s[k];
    out[GLOBAL_T] = sum;
}

PROBE(second_array_after_an_odd_one)
{
    __shared__ float odd[3];
    __shared__ two pairs[THREADS];

    odd[T % 3] = 1;
    pairs[T] = {in[T], in[T + 1]};
    __syncthreads();
    out[GLOBAL_T] = pairs[T ^ 1].re * pairs[T ^ 1].im + odd[one];
}

PROBE(pairs_in_dynamic_memory)
{
    extern __shared__ float values[];

    values[2 * T] = in[T];
    values[2 * T + 1] = in[T + 1];
    __syncthreads();
    out[GLOBAL_T] = values[2 * (T ^ 1)] * values[2 * (T ^ 1) + 1];
}

PROBE(struct_of_doubles)
{
    struct complex {
        double re, im;
    };
    __shared__ complex s[THREADS];

    s[T] = {in[T], in[T + 1]};
    __syncthreads();
    out[GLOBAL_T] = s[T ^ 7].re * s[T ^ 7].im;
}

PROBE(struct_of_bytes)
{
    struct pixel {
        unsigned char r, g, b, a;
    };
    __shared__ pixel s[THREADS];

    s[T] = {(unsigned char)in[T], (unsigned char)T, (unsigned char)one, 9};
    __syncthreads();
    out[GLOBAL_T] = s[T ^ 7].r * s[T ^ 7].g + s[T ^ 7].b * s[T ^ 7].a;
}

/** The textbook's 4 x 4 tile of sums. PTX has a loop over k, and ptxas unrolls it if it can. */
template <int DEPTH> static __device__ void register_tile(const float *in, float *out, int depth)
{
    __shared__ float a[32][DEPTH], b[DEPTH][64];
    const int x = T % 16, y = T / 16;
    float sums[4][4] = {};

    for (int i = T; i < 32 * DEPTH; i += THREADS)
        a[i / DEPTH][i % DEPTH] = in[i];
    for (int i = T; i < 64 * DEPTH; i += THREADS)
        b[i / 64][i % 64] = in[i];
    __syncthreads();
    for (int k = 0; k < depth; k++)
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++)
                sums[i][j] += a[4 * y + i][k] * b[k][4 * x + j];
    for (int i = 0; i < 16; i++)
        out[GLOBAL_T + i * BLOCKS * THREADS] = sums[i / 4][i % 4];
}

PROBE(short_register_tile)
{
    register_tile<8>(in, out, 8);
}

PROBE(long_register_tile)
{
    register_tile<32>(in, out, 32);
}

PROBE(register_tile_of_unknown_depth)
{
    register_tile<8>(in, out, 8 * one);
}
