#include "intermediate.h"

#include <math.h>

/** With more headroom than this, the knee would not be a normal float16. */
enum { MAX_HEADROOM = 29 };

/**
 * Whether the stages start from plain float16 values, with no `pre` and no matrix to enlarge them.
 * After k stages, no value then exceeds 2^k times the largest float16.
 */
static bool has_bounded_input(const request *r)
{
    return r->type == FWT_FLOAT16 && r->rows.pre == NULL && r->rows.matrix == NULL;
}

intermediate fwt_intermediate(const request *r, int done, int left)
{
    if (r->scale == 0)
        return (intermediate){1};

    // Two exponents of the factor are safe from overflow. With 2^by_input, no intermediate value
    // exceeds the largest input, and with 2^by_result, none exceeds the largest result.
    const int by_input = -done - r->input_headroom,
              by_result = ilogb(r->scale) - r->output_headroom;
    const int by_either = (int)fmin(0, fmax(by_input, by_result));
    if (r->rows.format != ROW_FLOAT16)
        return (intermediate){ldexp(1, by_either)};

    // Each stage makes a random vector larger by the square root of 2. With a factor of 2^by_size,
    // the intermediate values are at least twice as large as the results will be, so they lose less
    // to underflow than the results do.
    const int by_size = (int)ceil(log2(fabs(r->scale)) + 0.5 * left) + 1;
    const int safe = has_bounded_input(r) ? by_either : by_result;
    // Sums of float16 values cannot underflow unless they are scaled down.
    const int wanted = has_bounded_input(r) ? (int)fmin(0, by_size) : by_size;
    const int headroom = (int)fmin(MAX_HEADROOM, fmax(0, wanted - safe));

    return (intermediate){ldexp(1, safe + headroom), headroom};
}

int fwt_headroom_before_post(const request *r)
{
    const double growth = ceil(log2(fabs(r->scale) * (double)block_of(r)));

    return r->rows.format == ROW_FLOAT16 && r->rows.post != NULL ? (int)fmin(15, fmax(0, growth))
                                                                 : 0;
}
