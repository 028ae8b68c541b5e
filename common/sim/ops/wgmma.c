/**
 * @file
 * `wgmma`: D = A B + D, where D has 64 rows and is spread over a warpgroup. The PTX manual's
 * section is "Asynchronous Warpgroup Level Matrix Multiply-Accumulate Instructions".
 *
 * Each warp has 16 rows of D, and of A if that is in registers, spread as for `mma.sync`. The
 * product is computed when it starts, and pending_sum.h keeps it out of sight until its wait.
 */
#include "sim/ops/wgmma.h"

#include "host/memory.h"
#include "sim/machine/events.h"
#include "sim/machine/rules.h"
#include "sim/machine/sample.h"
#include "sim/machine/warpgroup.h"
#include "sim/ops/decoder.h"
#include "sim/ops/matrix_descriptor.h"
#include "sim/ops/pending_sum.h"

#include <math.h>

enum { WARP_ROWS = 16, MAX_COLUMNS = 256, MAX_TERMS = 32, A_REGISTERS = 4 };

/** A product's flags. Its `mode` is its number of columns. */
enum {
    NEGATES = 2 * FIRST_FREE_FLAG,
    A_IS_TRANSPOSED = 4 * FIRST_FREE_FLAG,
    B_IS_TRANSPOSED = 8 * FIRST_FREE_FLAG,
    SATURATES = 16 * FIRST_FREE_FLAG,
};

product_shape wgmma_shape(const instruction *in)
{
    return (product_shape){WARPGROUP_WARPS * WARP_ROWS, in->mode,
                           8 * OPERAND_LINE_BYTES / in->source_type.bits};
}

/** Where the lane's sum number `sum` lies among its warp's rows ("Register Fragments"). */
static long position_of(const instruction *in, int sum, int lane)
{
    const long row = lane / 4 + sum / 2 % 2 * 8, column = sum / 4 * 8 + lane % 4 * 2 + sum % 2;

    return row * in->mode + column;
}

static void read_sums(const warp *w, const instruction *in, double *sums)
{
    const int per_word = 32 / in->type.bits;
    double values[WARP_SIZE];

    for (int sum = 0; sum < in->mode / 2; sum++) {
        const uint64_t *words = w->registers[in->vector[sum / per_word]];

        unpack_elements(words, 32 * holds_pending_sum(words) + sum % per_word * in->type.bits,
                        in->type, values);
        spread_values(values, in->mode, 2, &sums[position_of(in, sum, 0)]);
    }
}

static void write_sums(warp *w, const instruction *in, const double *sums, unsigned group)
{
    const ptx_type type = in->type;
    const int per_word = 32 / type.bits;
    double values[WARP_SIZE];

    for (int sum = 0; sum < in->mode / 2; sum++) {
        uint64_t *words = w->registers[in->vector[sum / per_word]];

        FOR_ALL_LANES (lane)
            values[lane] = sums[position_of(in, sum, lane)];
        if (in->flags & SATURATES)
            FOR_ALL_LANES (lane)
                values[lane] = fmax(INT32_MIN, fmin(INT32_MAX, values[lane]));
        if (sum % per_word == 1)
            FOR_ALL_LANES (lane)
                words[lane] |= bits_of_sum(values[lane], type) << 48;
        else
            FOR_ALL_LANES (lane)
                words[lane] = pending_sum(bits_of_sum(values[lane], type), group);
    }
}

static bool has_a_in_registers(const instruction *in)
{
    return in->vector_length > wgmma_sum_count(in);
}

/** Reports unless all threads of the warpgroup give the descriptors of its first thread. */
static void require_same_descriptors(const warp *first)
{
    const instruction *model = warpgroup_instruction(first);

    for (const warp *w = first; w < first + WARPGROUP_WARPS; w++) {
        const instruction *in = warpgroup_instruction(w);

        FOR_ALL_LANES (lane)
            if (w->registers[in->a][lane] != first->registers[model->a][0] ||
                w->registers[in->b][lane] != first->registers[model->b][0])
                report_broken_rule(
                    w, in, lane,
                    "this thread gives wgmma another descriptor than the first thread of its "
                    "warpgroup does.\nA descriptor names the whole operand, and the hardware finds "
                    "each warp's 16 rows in it. Let it depend on threadIdx.x / 128 alone.");
    }
}

SIMD_FUNCTION static void multiply(async_work *product)
{
    const instruction *in = product->in;
    const product_shape shape = {WARP_ROWS, in->mode, wgmma_shape(in).k};
    const operand_layout rows = {WARP_ROWS, shape.k, 1}, columns = {shape.n, 1, shape.n};
    const matrix_descriptor of_b = descriptor_of(product, in->b, in->flags & B_IS_TRANSPOSED);
    const matrix_descriptor of_a = has_a_in_registers(in)
                                       ? (matrix_descriptor){0}
                                       : descriptor_of(product, in->a, in->flags & A_IS_TRANSPOSED);
    double a[WARP_ROWS * MAX_TERMS], b[MAX_TERMS * MAX_COLUMNS], sums[WARP_ROWS * MAX_COLUMNS];

    product->warp_count = WARPGROUP_WARPS;
    descriptor_read(&of_b, product, product->warp, 0, columns, in->second_source_type, b);
    product->warp_count = 1;
    for (int i = 0; i < WARPGROUP_WARPS; i++) {
        warp *w = product->warp + i;
        const instruction *own = warpgroup_instruction(w);

        if (has_a_in_registers(own))
            gather_operand(w, own->vector + wgmma_sum_count(own), rows, shape.k, in->source_type,
                           a);
        else
            descriptor_read(&of_a, product, w, i * WARP_ROWS, rows, in->source_type, a);
        for (int e = 0; (own->flags & NEGATES) && e < WARP_ROWS * shape.k; e++)
            a[e] = -a[e];
        if (w->registers[own->c][0] & 1)
            read_sums(w, own, sums);
        else
            memset(sums, 0, sizeof *sums * WARP_ROWS * shape.n);
        add_product(
            shape, a, b, sums,
            (product_kinds){in->source_type.kind, in->second_source_type.kind, in->type.kind});
        write_sums(w, own, sums, product->group);
    }
}

static void start_product(warp *first, const instruction *in, lanes active)
{
    launch *l = first->block->launch;
    async_work *product = APPEND(first->products, first->product_count);

    (void)active;
    *product = async_work_of(first, in, 0, first->product_groups_committed);
    product->bytes =
        (size_t)OPERAND_LINE_BYTES * (in->mode + (has_a_in_registers(in) ? 0 : wgmma_shape(in).m));
    require_same_descriptors(first);
    ANNOUNCE(l, async_work_starts, product);
    if (in->steers || !sample_skips_product(l))
        multiply(product);
}

static void commit(warp *first, const instruction *in, lanes active)
{
    (void)in, (void)active;
    for (warp *w = first; w < first + WARPGROUP_WARPS; w++)
        w->product_groups_committed++;
}

/** The wait's `mode` is the number of groups that it leaves under way. */
static void wait_for_groups(warp *first, const instruction *in, lanes active)
{
    launch *l = first->block->launch;
    const unsigned committed = first->product_groups_committed;
    size_t done = 0;

    (void)active;
    while (done < first->product_count && first->products[done].group + in->mode < committed) {
        ANNOUNCE(l, async_work_has_read, &first->products[done]);
        ANNOUNCE(l, async_work_ends, &first->products[done]);
        done++;
    }
    if (done == 0)
        return;
    first->product_count -= done;
    memmove(first->products, first->products + done, first->product_count * sizeof(async_work));

    // No value lasts across this instruction in the storage that warps have in common.
    for (warp *w = first; w < first + WARPGROUP_WARPS; w++)
        for (warp_register *r = w->storage; r < w->storage + l->config.program->warp_place_count;
             r++)
            if (holds_pending_sum(*r) && pending_age(*r, committed) > (unsigned)in->mode)
                FOR_ALL_LANES (lane)
                    (*r)[lane] >>= 32;
}

/** Takes `.m64n128k16` or its like, and returns its n. */
static int take_columns(decoder *d, int terms)
{
    for (int columns = 8; columns <= MAX_COLUMNS; columns += 8)
        if (take(d, format("m64n%dk%d", columns, terms)))
            return columns;
    d->failed = true;
    return 0;
}

/** The two operands may have different types of 8 bits, so their order counts. */
static ptx_type take_operand_type(decoder *d)
{
    for (int i = 0; i < d->modifier_count; i++) {
        const bool is_e4m3 = span_is(d->modifiers[i], "e4m3");

        if (!(d->modifiers_taken >> i & 1) && (is_e4m3 || span_is(d->modifiers[i], "e5m2"))) {
            d->modifiers_taken |= 1U << i;
            return (ptx_type){is_e4m3 ? E4M3 : E5M2, 8};
        }
    }
    return take_type(d);
}

static void take_group_modifiers(decoder *d)
{
    d->in->flow = FLOW_WARPGROUP;
    require(d, take(d, "sync") && take(d, "aligned"));
}

static void decode_product(decoder *d)
{
    instruction *in = d->in;

    take_group_modifiers(d);
    require(d, take(d, "mma_async"));
    in->is_matrix = in->is_async = true;
    in->space = SHARED;
    in->type = take_type(d);
    in->source_type = take_operand_type(d);
    in->second_source_type = take_operand_type(d);
    in->flags = take(d, "satfinite") ? SATURATES : 0;
    if (d->failed || in->source_type.bits < 8) {
        d->failed = true;
        return;
    }
    in->mode = take_columns(d, wgmma_shape(in).k);
    require(d, take_vector(d, U32, true) == (uint32_t)in->mode * in->type.bits / 64);
    if (peek_operand(d) != NULL && peek_operand(d)->kind == OPERAND_GROUP)
        require(d, take_vector(d, U32, false) == A_REGISTERS);
    else
        in->a = take_source(d, (ptx_type){UNSIGNED, 64});
    in->b = take_source(d, (ptx_type){UNSIGNED, 64});
    in->c = take_source(d, U32);
    if (d->failed || !is_float(in->source_type))
        return;

    const int scale_of_a = take_literal(d), scale_of_b = take_literal(d);
    in->flags |= scale_of_a != scale_of_b ? NEGATES : 0;
    if (in->source_type.bits == 16 && !has_a_in_registers(in) && take_literal(d))
        in->flags |= A_IS_TRANSPOSED;
    if (in->source_type.bits == 16 && take_literal(d))
        in->flags |= B_IS_TRANSPOSED;
}

/** Registers take each write at once here, so the fence matters only to an observer. */
static void decode_fence(decoder *d)
{
    take_group_modifiers(d);
    require(d, take(d, "fence"));
}

static void decode_commit(decoder *d)
{
    take_group_modifiers(d);
    require(d, take(d, "commit_group"));
}

static void decode_wait(decoder *d)
{
    take_group_modifiers(d);
    require(d, take(d, "wait_group"));
    d->in->mode = take_literal(d);
}

static void decode_register_limit(decoder *d)
{
    const int direction = take_one_of(d, "dec inc");

    take_group_modifiers(d);
    take_type(d);
    require(d, direction != ABSENT);
    d->in->flags = direction == 1 ? TAKES_REGISTERS : 0;
    d->in->mode = take_literal(d);
}

const opcode wgmma_opcodes[] = {
    {"wgmma", decode_product, start_product},
    {"wgmma", decode_fence, do_nothing},
    {"wgmma", decode_commit, commit},
    {"wgmma", decode_wait, wait_for_groups},
    {"setmaxnreg", decode_register_limit, warpgroup_set_registers},
    {0},
};
