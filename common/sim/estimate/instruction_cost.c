#include "sim/estimate/instruction_cost.h"

#include "sim/machine/warpgroup.h"
#include "sim/ops/wgmma.h"

#include <stdlib.h>
#include <string.h>

/** A pipe, and its cycles for `count` instructions: 32 lanes each, over the pipe's width. */
#define INTEGER(count) BY_INTEGER_PIPE, ((count)*32.0 / 64)
#define FLOAT64(count) BY_FLOAT64_PIPE, ((count)*32.0 / 64)
#define SPECIAL(count) BY_SPECIAL_PIPE, ((count)*32.0 / 16)
#define WAVEFRONTS(count) BY_L1, (count)
#define NO_PIPE BY_ISSUE, 0

/** An SM's Tensor Core rate with `mma.sync` or `wmma`: multiply-adds times a factor's bits. */
enum { PRODUCT_BITS_PER_CYCLE = 16 * 1280 };

typedef enum { ANY, INT32, INT64, FLOAT, DOUBLE } type_class;

static const struct {
    const char *names; /**< Each between spaces. */
    type_class types;
    instruction_cost cost;
} kinds[] = {
    // The first row that fits is taken.
    {" mov cvta ", ANY, {0.1, NO_PIPE, 0}},
    {" div rem ", INT32, {24, SPECIAL(3), 120}},
    {" div rem ", INT64, {70, SPECIAL(3), 300}},
    {" div sqrt rcp rsqrt ", DOUBLE, {26, FLOAT64(10), 120}},
    {" div ", FLOAT, {14, SPECIAL(1), 60}},
    {" sqrt rcp ", FLOAT, {10, SPECIAL(1), 50}},
    {" ex2 lg2 sin cos tanh rsqrt ", ANY, {2, SPECIAL(1), 25}},
    {" popc clz bfind brev ", ANY, {1, SPECIAL(1), 20}},
    {" add sub mul fma mad neg abs min max setp ", DOUBLE, {1, FLOAT64(1), 8}},
    {" neg abs ", FLOAT, {0.2, NO_PIPE, 0}}, // It folds into the next instruction.
    {" add sub mul fma mad ", FLOAT, {1, NO_PIPE, 4}},
    {" add sub ", INT32, {0.8, INTEGER(0.4), 4}}, // Two may fuse, and the multiplier can add too.
    {" mul mad ", INT32, {0.8, NO_PIPE, 4}},
    // With the scaling of its index, an address takes two instructions.
    {" add sub ", INT64, {1.3, INTEGER(0.8), 6}},
    {" mul mad ", INT64, {3.5, INTEGER(2), 12}},
    {" shl ", INT64, {0.6, INTEGER(0.5), 2}},
    {" and or xor not shl ", INT32, {0.7, INTEGER(0.6), 4}},
    {" shfl match redux ", ANY, {1, WAVEFRONTS(1), 26}},
    {" wgmma setmaxnreg ", ANY, {1, NO_PIPE, 0}},
    {" ld ldu st atom red cp ldmatrix stmatrix tex mbarrier ", ANY, {1, NO_PIPE, 30}},
    {" membar fence ", ANY, {1, NO_PIPE, 400}},
    {" bar barrier ", ANY, {1, WAVEFRONTS(1), 0}},
    {" bra call ret exit ", ANY, {1, NO_PIPE, 0}},
    {NULL, INT64, {1.8, INTEGER(1.8), 8}},
    {NULL, ANY, {1, INTEGER(1), 5}},
};

static type_class class_of(ptx_type type)
{
    if (is_float(type))
        return type.kind == F64 ? DOUBLE : FLOAT;
    return type.bits == 64 ? INT64 : INT32;
}

/** The shape is in the opcode, as in ".m16n8k16". */
static double product_bits(const instruction *in)
{
    const char *shape = strstr(opcode_modifier(in, ".sync"), ".m");
    double bits = in->source_type.bits;

    for (char *digits = (char *)shape + 1; *digits != '.';)
        bits *= (double)strtoul(digits + 1, &digits, 10);
    return bits;
}

static instruction_cost cost_of_product(const instruction *in)
{
    enum { WIDEST_BITS = 16 * 8 * 16 * 16 };
    const double bits = product_bits(in);

    return (instruction_cost){bits > WIDEST_BITS ? bits / WIDEST_BITS : 1, BY_TENSOR_CORES,
                              bits / PRODUCT_BITS_PER_CYCLE, 33};
}

/** Each warp has a quarter of the work. */
static instruction_cost cost_of_warpgroup_product(const instruction *in)
{
    const product_shape shape = wgmma_shape(in);
    const double bits = (double)shape.m * shape.n * shape.k * in->source_type.bits;

    return (instruction_cost){1, BY_TENSOR_CORES, bits / WARPGROUP_WARPS / WGMMA_BITS_PER_CYCLE, 0};
}

static instruction_cost cost_of_conversion(const instruction *in)
{
    const ptx_type to = in->type, from = in->source_type;

    if (!is_float(to) && !is_float(from))
        return (instruction_cost){0.3, INTEGER(0.2), 1};
    // Only a conversion that involves 64 bits, or rounds to a whole number, needs the slow pipe.
    if (to.bits == 64 || from.bits == 64 || !is_float(to) || opcode_modifier(in, "i.") != NULL)
        return (instruction_cost){1, SPECIAL(1), 20};
    return (instruction_cost){1, INTEGER(1), 6};
}

static bool is_by_constant(const instruction *in)
{
    return in->source->operand_count > 2 && in->source->operands[2].kind == OPERAND_LITERAL;
}

instruction_cost instruction_cost_of(const program *p, const instruction *in)
{
    const span opcode = in->source->opcode;
    const bool divides = opcode_is(in, "div.") || opcode_is(in, "rem.");

    if (opcode.length == 0 || (in->is_plain_access && in->space == PARAMETER))
        return (instruction_cost){0.3, NO_PIPE, 0}; // An argument mostly becomes an operand.
    if (in->is_matrix && (opcode_is(in, "mma.") || opcode_is(in, "wmma.mma.")))
        return cost_of_product(in);
    if (is_wgmma_product(in))
        return cost_of_warpgroup_product(in);
    if (opcode_is(in, "fence.") &&
        (opcode_is(in, "fence.proxy.") || opcode_modifier(in, ".sync_restrict") != NULL ||
         opcode_modifier(in, ".mbarrier_init") != NULL))
        return (instruction_cost){1, NO_PIPE, 30}; // Such a fence covers only shared memory.
    if (opcode_is(in, "cvt."))
        return cost_of_conversion(in);
    if (divides && is_integer(in->type) && is_by_constant(in))
        return (instruction_cost){in->type.bits / 8.0, INTEGER(2), 16}; // It becomes a multiply.
    if (divides && class_of(in->type) == INT32 && is_loop_invariant(p, in, in->b))
        return (instruction_cost){9, INTEGER(4), 30}; // The reciprocal is found before the loop.
    if (is_float(in->type) &&
        (opcode_modifier(in, ".approx") != NULL || opcode_modifier(in, ".full") != NULL))
        return (instruction_cost){opcode_modifier(in, ".ftz") != NULL ? 1 : 3, SPECIAL(1), 25};

    const char *name = format(" %.*s ", (int)strcspn(opcode.start, ".; \t\n"), opcode.start);
    size_t row = 0;
    while ((kinds[row].names != NULL && strstr(kinds[row].names, name) == NULL) ||
           (kinds[row].types != ANY && kinds[row].types != class_of(in->type)))
        row++;
    return kinds[row].cost;
}
