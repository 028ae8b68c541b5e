/**
 * @file
 * The coding of float16 arrays with headroom, which intermediate.h explains.
 *
 * The bits of a positive float, read as an integer, grow with its logarithm. So the mean of a
 * value's bits and the knee's lies half as many binades above the knee as the value does. With a
 * knee of 128, the values 100, 512 and 2^21 are stored as 100, 256 and 2^14.
 */
#ifndef FWT_HEADROOM_CUH
#define FWT_HEADROOM_CUH

/** Whether any value is above the knee. Nearly all data is below it, and costs only this test. */
template <int Count> static __device__ bool passes_knee(const float *v, float knee)
{
    float largest = 0;

    if (knee == 0)
        return false;
#pragma unroll
    for (int i = 0; i < Count; i++)
        largest = fmaxf(largest, fabsf(v[i]));
    return largest > knee;
}

/**
 * Encodes `Count` values that are about to be rounded to float16. An infinity becomes a finite
 * float, but one so large that the rounding makes it an infinity again.
 */
template <int Count> static __device__ void compress(float *v, float knee)
{
    if (!passes_knee<Count>(v, knee))
        return;
#pragma unroll
    for (int i = 0; i < Count; i++) {
        // Subtracting 1 makes ties round down in the rounding to float16. The code of 65504 *
        // 2^headroom is such a tie. Rounded up, it would decode as 65536 * 2^headroom, and a result
        // that float16 can hold would overflow.
        const unsigned mean = (__float_as_uint(fabsf(v[i])) + __float_as_uint(knee) - 1) / 2;

        if (fabsf(v[i]) > knee)
            v[i] = copysignf(__uint_as_float(mean), v[i]);
    }
}

/** Undoes compress(). */
template <int Count> static __device__ void expand(float *v, float knee)
{
    if (!passes_knee<Count>(v, knee))
        return;
#pragma unroll
    for (int i = 0; i < Count; i++) {
        const unsigned bits = 2 * __float_as_uint(fabsf(v[i])) - __float_as_uint(knee);

        if (fabsf(v[i]) > knee && isfinite(v[i]))
            v[i] = copysignf(__uint_as_float(bits), v[i]);
    }
}

#endif
