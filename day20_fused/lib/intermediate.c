#include "intermediate.h"

#include <math.h>

/** With any more, the knee would not be a normal float16. */
enum { MAX_HEADROOM = 29 };

/** Whether a stage can at most double the largest value that the output's type can hold. */
static bool has_bounded_input(const request *r)
{
    return r->type == FWT_FLOAT16 && r->rows.pre == NULL && r->rows.matrix == NULL;
}

intermediate fwt_intermediate(const request *r, int done, int left)
{
    if (r->scale == 0)
        return (intermediate){1};

    // These exponents keep every value below the largest input, and below the largest result.
    const int by_input = -done - r->input_headroom,
              by_result = ilogb(r->scale) - r->output_headroom;
    const int by_either = (int)fmin(0, fmax(by_input, by_result));
    if (r->rows.format != ROW_FLOAT16)
        return (intermediate){ldexp(1, by_either)};

    // Each stage makes a random vector larger by the square root of 2. This exponent makes the
    // values twice as large as the results will be, so that underflow costs less here than there.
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
