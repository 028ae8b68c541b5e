#include "sim/ops/matrix_product.h"

#include "sim/ops/half_sum.h"

/** GCC's and Clang's SIMD type. It may lie wherever a double may, and over an array of them. */
typedef double four_doubles __attribute__((vector_size(32), aligned(8), may_alias));

void unpack_elements(const warp_register words, int first_bit, ptx_type type,
                     double values[WARP_SIZE])
{
    // The type is asked for once, so that the loops of the common ones can use SIMD.
    if (type.kind == F32)
        FOR_ALL_LANES (lane)
            values[lane] = as_f32(words[lane]);
    else if (is_float(type))
        FOR_ALL_LANES (lane)
            values[lane] = float_decode(words[lane] >> first_bit, type.kind, 0);
    else
        FOR_ALL_LANES (lane)
            values[lane] = (int32_t)extend(words[lane] >> first_bit, type);
}

static void add_to_halves(product_shape shape, const double *a, const double *b, double *c)
{
    for (long i = 0; i < shape.m; i++) {
        for (long j = 0; j < shape.n; j++) {
            double *sum = &c[i * shape.n + j];

            *sum = float_decode(half_sum(&a[i * shape.k], &b[j], shape.n, shape.k, *sum), F16, 0);
        }
    }
}

/** Eight neighbouring sums stay in the CPU's registers while all their terms go by. */
static void add_to_eight(product_shape shape, const double *row, const double *columns, double *c)
{
    four_doubles *sums = (four_doubles *)c, left = sums[0], right = sums[1];

    for (long term = 0; term < shape.k; term++) {
        const four_doubles *factors = (const four_doubles *)&columns[term * shape.n];

        left += row[term] * factors[0];
        right += row[term] * factors[1];
    }
    sums[0] = left;
    sums[1] = right;
}

SIMD_FUNCTION void add_product(product_shape shape, const double *a, const double *b, double *c,
                               type_kind sum_kind)
{
    if (sum_kind == F16) {
        add_to_halves(shape, a, b, c);
        return;
    }
    for (long i = 0; i < shape.m; i++)
        for (long j = 0; j < shape.n; j += 8)
            add_to_eight(shape, &a[i * shape.k], &b[j], &c[i * shape.n + j]);
}
