// Math functions, 16-bit floats and wmma.
#include "check.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <mma.h>

enum { FUNCTIONS = 24 };

template <class T> static __host__ __device__ void apply_functions(T x, T *y)
{
    const T values[FUNCTIONS] = {
        sin(x),         cos(x * 100000), tan(x),        asin(x / 9),      atan2(x, T(-2)),
        sinh(x),        tanh(x),         exp(x),        exp2(x),          expm1(x),
        log(x),         log10(x),        log1p(x),      pow(x, T(2.5)),   sqrt(x),
        cbrt(x),        erf(x),          lgamma(x + 3), tgamma(x),        fmod(x * 50, T(3)),
        hypot(x, T(3)), round(x * 3),    ldexp(x, 5),   sin(x * T(1e18)),
    };

    for (int i = 0; i < FUNCTIONS; i++)
        y[i] = values[i];
}

template <class T> static __global__ void evaluate(T *y)
{
    apply_functions(T(0.25) * (threadIdx.x + 1), y + FUNCTIONS * threadIdx.x);
}

template <class T> static void math_functions()
{
    T *found = managed<T>(32 * FUNCTIONS), expected[FUNCTIONS];

    evaluate<<<1, 32>>>(found);
    FINISH();
    for (int t = 0; t < 32; t++) {
        apply_functions(T(0.25) * (t + 1), expected);
        for (int i = 0; i < FUNCTIONS; i++)
            CHECK(fabs(found[t * FUNCTIONS + i] - expected[i]) <=
                  (sizeof(T) == 4 ? 2e-6 : 1e-14) * fabs(expected[i]));
    }
}

static __global__ void use_short_floats(float *y, half *sum, float x)
{
    const half h = __float2half(x);
    const half2 pair = __hfma2(__floats2half2_rn(x, -x), __half2half2(h), __float2half2_rn(1));
    const __nv_bfloat16 b = __float2bfloat16(x);

    atomicAdd(sum, h);
    if (threadIdx.x == 0) {
        y[0] = h * h + h / __float2half(4);
        y[1] = __low2float(pair) + 100 * __high2float(pair);
        y[2] = hsqrt(h + __float2half(6)) + hexp(h - h) + __hmax(h, -h);
        y[3] = b * b - __float2bfloat16(1.001f);
        y[4] = __expf(0) + __fdividef(x, 2) + rsqrtf(4) + __saturatef(x) + (h > __float2half(2));
    }
}

static void short_floats()
{
    float *y = managed<float>(5);
    half *sum = managed<half>(2);

    use_short_floats<<<1, 32>>>(y, sum, 3);
    FINISH();
    CHECK(y[0] == 9.75f && y[1] == -790 && y[2] == 7 && y[3] == 8 && fabsf(y[4] - 5) < 1e-5f &&
          (float)*sum == 96);
}

using namespace nvcuda;

/** C = 2 (A B + C), with A by rows and B by columns, each padded to 32. */
template <int M, int N, int K, class Operand, class Stored, class Sum>
static __global__ void multiply(const Stored *a, const Stored *b, Sum *c)
{
    wmma::fragment<wmma::matrix_a, M, N, K, Operand, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, M, N, K, Operand, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;

    wmma::load_matrix_sync(left, a, 32);
    wmma::load_matrix_sync(right, b, 32);
    wmma::load_matrix_sync(sum, c, 32, wmma::mem_row_major);
    wmma::mma_sync(sum, left, right, sum);
    for (int i = 0; i < sum.num_elements; i++)
        sum.x[i] = sum.x[i] + sum.x[i];
    wmma::store_matrix_sync(c, sum, 32, wmma::mem_row_major);
}

template <int M, int N, int K, class Operand, class Stored, class Sum> static void product()
{
    Stored *a = managed<Stored>(1024), *b = managed<Stored>(1024);
    Sum *c = managed<Sum>(1024);

    for (int i = 0; i < 1024; i++) {
        a[i] = (float)(i * i % 7 - 3);
        b[i] = (float)(i * 3 % 5 - 2);
        c[i] = (float)(i % 11);
    }
    multiply<M, N, K, Operand, Stored, Sum><<<1, 32>>>(a, b, c);
    FINISH();
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++) {
            float sum = (i * 32 + j) % 11;

            for (int p = 0; p < K; p++)
                sum += (float)a[i * 32 + p] * (float)b[j * 32 + p];
            CHECK((float)c[i * 32 + j] == 2 * sum);
        }
    }
}

static void products()
{
    product<16, 16, 16, half, half, float>();
    product<16, 16, 16, half, half, half>();
    product<32, 8, 16, half, half, float>();
    product<8, 32, 16, signed char, signed char, int>();
#if __CUDA_ARCH_LIST__ >= 800
    product<16, 16, 16, __nv_bfloat16, __nv_bfloat16, float>();
    product<16, 16, 8, wmma::precision::tf32, float, float>();
#endif
}

int main()
{
    return run_parts(math_functions<float>, math_functions<double>, short_floats, products);
}
