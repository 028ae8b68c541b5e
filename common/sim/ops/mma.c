/**
 * @file
 * `mma.sync`: D = A B + C, where D is 16 x 8 or 8 x 8 and all four are spread over a warp.
 *
 * Unlike `wmma`, PTX fixes the spread. Lane l is member l % 4 of group l / 4. A group has one row
 * of A in each register, or one column of B, and its members take turns along k.
 */
#include "sim/machine/report.h"
#include "sim/ops/decoder.h"
#include "sim/ops/matrix_product.h"

enum { COLUMNS = 8, MAX_ROWS = 16, MAX_TERMS = 32 };
enum { B_IS_SIGNED = 1, HAS_16_ROWS = 2 };

/**
 * Where one of lane 0's sums lies in C, counted row by row. Sums 0 and 1 are neighbours in row 0,
 * and sums 2 and 3 in row 8. The same sum of lane l lies 2 l places further on.
 */
static int position_of_sum(int sum)
{
    return sum / 2 * 8 * COLUMNS + sum % 2;
}

/** The instruction's `mode` is k. Its registers are those of D, A, B and C, in that order. */
SIMD_FUNCTION static void multiply(warp *w, const instruction *in, lanes active)
{
    const int height = in->flags & HAS_16_ROWS ? MAX_ROWS : 8, terms = in->mode;
    const ptx_type type = in->type;
    const int sums = height / 4, per_word = 32 / type.bits;
    const ptx_type b_type = is_float(in->source_type)
                                ? in->source_type
                                : (ptx_type){in->flags & B_IS_SIGNED ? SIGNED : UNSIGNED, 8};
    double a[MAX_ROWS * MAX_TERMS], b[MAX_TERMS * COLUMNS], c[MAX_ROWS * COLUMNS];
    double values[WARP_SIZE];
    const uint32_t *next = in->vector + sums / per_word;

    require_whole_warp(w, in, active);
    next = gather_operand(w, next, (operand_layout){height, terms, 1}, terms, in->source_type, a);
    next = gather_operand(w, next, (operand_layout){COLUMNS, 1, COLUMNS}, terms, b_type, b);
    for (int sum = 0; sum < sums; sum++) {
        unpack_elements(w->registers[next[sum / per_word]], sum % per_word * type.bits, type,
                        values);
        spread_values(values, COLUMNS, 2, &c[position_of_sum(sum)]);
    }

    add_product((product_shape){height, COLUMNS, terms}, a, b, c,
                (product_kinds){in->source_type.kind, b_type.kind, type.kind});

    for (int sum = 0; sum < sums; sum++) {
        uint64_t *words = w->registers[in->vector[sum / per_word]];
        const double *first = &c[position_of_sum(sum)];
        const bool is_upper_half = sum % per_word == 1;

        FOR_ALL_LANES (lane) {
            const uint64_t bits = bits_of_sum(first[2L * lane], type);

            words[lane] = is_upper_half ? words[lane] | bits << 16 : bits;
        }
    }
}

static void decode_mma(decoder *d)
{
    static const int terms[] = {4, 8, 16, 32, 16};
    instruction *in = d->in;
    const int shape = take_one_of(d, "m16n8k4 m16n8k8 m16n8k16 m16n8k32 m8n8k16");
    const int height = shape < 4 ? MAX_ROWS : 8;

    in->type = take_type(d);
    in->source_type = take_type(d);

    const ptx_type a = in->source_type, b = take_type(d), c = take_type(d);
    require(d, shape != ABSENT && take(d, "sync") && take(d, "aligned") && take(d, "row") &&
                   take(d, "col") &&
                   (c.bits == 32 || (c.kind == F16 && a.kind == F16 && height == MAX_ROWS)) &&
                   in->type.bits == c.bits && a.bits == b.bits && !a.is_pair &&
                   (is_float(a) ? a.bits <= 32 && a.kind == b.kind : a.bits == 8));
    if (shape == ABSENT || d->failed)
        return;
    in->is_matrix = true;
    in->mode = terms[shape];
    in->flags = (b.kind == SIGNED ? B_IS_SIGNED : 0) | (height == MAX_ROWS ? HAS_16_ROWS : 0);

    const uint32_t words = in->mode * a.bits / 128, sums = height / 4 * c.bits / 32;
    require(d, words > 0 && take_vector(d, U32, true) == sums &&
                   take_vector(d, U32, false) == words * height / 8 &&
                   take_vector(d, U32, false) == words && take_vector(d, c, false) == sums);
}

const opcode mma_opcodes[] = {{"mma", decode_mma, multiply}, {0}};
