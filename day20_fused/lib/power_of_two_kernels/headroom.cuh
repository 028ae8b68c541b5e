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

/** Nearly all data stays below the knee, and then pays for this test alone. */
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

/** Codes `Count` values, before they are rounded to float16. An infinity still overflows then. */
template <int Count> static __device__ void compress(float *v, float knee)
{
    if (!passes_knee<Count>(v, knee))
        return;
#pragma unroll
    for (int i = 0; i < Count; i++) {
        // Taking 1 off rounds ties down, so that the largest float16 does not become too large.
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
