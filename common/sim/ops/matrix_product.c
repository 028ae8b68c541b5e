#include "sim/ops/matrix_product.h"

/** GCC's and Clang's SIMD type. It may lie wherever a double may, and over an array of them. */
typedef double four_doubles __attribute__((vector_size(32), aligned(8), may_alias));

void unpack_elements(const warp_register words, int first_bit, ptx_type type,
                     double values[WARP_SIZE])
{
    // The type is asked for once, so that the loops of the common ones can use SIMD.
    if (type.kind == F32)
        FOR_ALL_LANES (lane)
            values[lane] = as_f32(words[lane] >> first_bit);
    else if (is_float(type))
        FOR_ALL_LANES (lane)
            values[lane] = float_decode(words[lane] >> first_bit, type.kind, 0);
    else
        FOR_ALL_LANES (lane)
            values[lane] = (int32_t)extend(words[lane] >> first_bit, type);
}

SIMD_FUNCTION const uint32_t *gather_operand(const warp *w, const uint32_t *registers,
                                             operand_layout layout, int terms, ptx_type type,
                                             double *matrix)
{
    const int per_word = 32 / type.bits;
    double values[WARP_SIZE];

    for (int first = 0; first < terms; first += 4 * per_word) {
        for (int line = 0; line < layout.lines; line += 8, registers++) {
            for (int e = 0; e < per_word; e++) {
                unpack_elements(w->registers[*registers], e * type.bits, type, values);
                spread_values(
                    values, layout.line_stride, per_word * layout.term_stride,
                    &matrix[line * layout.line_stride + (first + e) * layout.term_stride]);
            }
        }
    }
    return registers;
}

static void add_aligned(product_shape shape, const double *a, const double *b, double *c,
                        product_kinds kinds)
{
    for (long i = 0; i < shape.m; i++) {
        for (long j = 0; j < shape.n; j++) {
            double *sum = &c[i * shape.n + j];

            *sum = aligned_sum(&a[i * shape.k], &b[j], shape.n, shape.k, *sum, kinds);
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
                               product_kinds kinds)
{
    if (kinds.sum == F16 || is_fp8(kinds.a)) {
        add_aligned(shape, a, b, c, kinds);
        return;
    }
    for (long i = 0; i < shape.m; i++)
        for (long j = 0; j < shape.n; j += 8)
            add_to_eight(shape, &a[i * shape.k], &b[j], &c[i * shape.n + j]);
}
