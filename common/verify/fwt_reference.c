#include "verify/fwt_reference.h"

/** The definition itself: H_2n (u, v) = (H_n u + H_n v, H_n u - H_n v). */
void fwt_reference(long double *values, size_t length)
{
    const size_t half = length / 2;

    if (half > 1) {
        fwt_reference(values, half);
        fwt_reference(values + half, half);
    }
    for (size_t i = 0; i < half; i++) {
        const long double u = values[i], v = values[half + i];

        values[i] = u + v;
        values[half + i] = u - v;
    }
}
