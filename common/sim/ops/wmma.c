/**
 * @file
 * `wmma`: a warp loads, multiplies and stores small matrices, each spread over its lanes.
 *
 * PTX leaves the spread unspecified. Here every fragment is cut into 8 x 8 tiles, down the columns
 * first, and lane l holds two neighbours in row l / 4 of each: the layout of a real accumulator.
 */
#include "sim/machine/report.h"
#include "sim/machine/rules.h"
#include "sim/ops/decoder.h"
#include "sim/ops/matrix_product.h"

enum { A, B, C, D };
enum { COLUMN_MAJOR = FIRST_FREE_FLAG };
enum { MAX_ELEMENTS = 32 * 16 };

static const product_shape shapes[] = {{16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8}};

typedef struct {
    int height, width;
    ptx_type type;
    const uint32_t *registers;
    int register_count;
} fragment;

static fragment fragment_of(int shape, int role, ptx_type type, const uint32_t *registers)
{
    fragment f = {role == B ? shapes[shape].k : shapes[shape].m,
                  role == A ? shapes[shape].k : shapes[shape].n, type, registers};

    // Half operands always take eight registers, and repeat their elements to fill them.
    f.register_count =
        role < C && type.kind == F16 ? 8 : f.height * f.width * type.bits / 32 / WARP_SIZE;
    return f;
}

static int elements_in(const fragment *f)
{
    return f->register_count * 32 / f->type.bits;
}

/** Where each lane's element lies in the matrix, counted row by row. Not for a repeat. */
static void find_positions(const fragment *f, int element, int positions[WARP_SIZE])
{
    const int rows_passed = element / 2 * 8, width = f->width;
    const int first = rows_passed % f->height * width + rows_passed / f->height * 8 + element % 2;

    FOR_ALL_LANES (lane)
        positions[lane] = first + lane / 4 * width + lane % 4 * 2;
}

/** The register that holds an element, and the bit at which it starts there. */
typedef struct {
    uint64_t *words;
    int first_bit;
    uint64_t mask;
} field;

static field field_of(const warp *w, const fragment *f, int element)
{
    const int bit = element * f->type.bits;

    return (field){w->registers[f->registers[bit / 32]], bit % 32,
                   low_bits(f->type.bits) << bit % 32};
}

static void set(field to, int lane, uint64_t value)
{
    to.words[lane] = (to.words[lane] & ~to.mask) | (value << to.first_bit & to.mask);
}

/**
 * How a card fetches or stores a matrix. In each request, the eight groups of four lanes take eight
 * *lines*, and each lane of a group takes a `run` of elements along its line.
 */
typedef struct {
    bool lines_are_columns;
    int run;
    int elements_at_once; /**< The whole run if it lies together in memory, and else 1. */
} walk;

static walk walk_of(const instruction *in, const fragment *f)
{
    const int role = in->mode % 4;
    const bool is_column_major = in->flags & COLUMN_MAJOR;
    const int run = role >= C ? 2 : 32 / f->type.bits;

    // The Tensor Core wants B by columns, and works out a flat product as the transpose of a tall
    // one. 16-bit elements are taken as they lie, and turned in registers.
    const bool by_columns =
        f->type.bits == 16 ? is_column_major : role == B || (role >= C && f->height == 8);
    return (walk){by_columns, run, by_columns == is_column_major ? run : 1};
}

/** One request, whose lane 0 starts at element `along` of line `line`. */
static void move_tile(warp *w, const instruction *in, const fragment *f, int line, int along,
                      uint64_t *matrix)
{
    const walk how = walk_of(in, f);
    const bool stores = in->flags & IS_STORE;
    const size_t bytes = f->type.bits / 8;
    int positions[WARP_SIZE];
    warp_access a;

    access_begin(&a, w, in, ALL_LANES, stores ? WRITES : READS, bytes * how.elements_at_once);
    access_aim(&a, in->space, in->a, in->offset);
    FOR_ALL_LANES (lane) {
        const int outer = line + lane / 4, inner = along + lane % 4 * how.run;
        const int i = how.lines_are_columns ? inner : outer,
                  j = how.lines_are_columns ? outer : inner;
        const uint64_t stride = (uint32_t)w->registers[in->b][lane];

        positions[lane] = i * f->width + j;
        a.addresses[lane] += bytes * (in->flags & COLUMN_MAJOR ? j * stride + i : i * stride + j);
    }
    access_resolve(&a);
    require_spaces(&a, in->allowed_spaces);
    FOR_ALL_LANES (lane) {
        for (int e = 0; e < how.elements_at_once; e++) {
            void *element = &matrix[positions[lane] + e * (how.lines_are_columns ? f->width : 1)];
            void *data = a.data[lane] + e * bytes;

            memcpy(stores ? data : element, stores ? element : data, bytes);
        }
    }
    access_finish(&a);
}

static void check_pointer_and_stride(const warp *w, const instruction *in, const fragment *f)
{
    const uint64_t *pointers = w->registers[in->a], *strides = w->registers[in->b];
    const uint64_t pointer_bits = in->space == SHARED ? UINT32_MAX : UINT64_MAX;
    const uint32_t stride = (uint32_t)strides[0];
    const uint32_t least = in->flags & COLUMN_MAJOR ? f->height : f->width;
    const char *line = in->flags & COLUMN_MAJOR ? "column" : "row";

    FOR_ALL_LANES (lane)
        if (((pointers[lane] ^ pointers[0]) & pointer_bits) || (uint32_t)strides[lane] != stride)
            fault(w, in, lane, SIM_LAUNCH_FAILURE,
                  "this lane gives wmma another %s than lane 0 does.\nA warp moves one matrix "
                  "together, so work out its place from the warp's index, and not the thread's.",
                  (uint32_t)strides[lane] != stride ? "stride" : "pointer");
    if ((pointers[0] + in->offset) % 16 != 0 || stride * (f->type.bits / 8) % 16 != 0)
        fault(
            w, in, 0, SIM_MISALIGNED_ADDRESS,
            "misaligned: a wmma matrix and each of its rows must start at a multiple of 16 bytes.");
    // Programs load with a stride of 0 on purpose, to repeat one row such as a bias.
    if (stride < least && (stride != 0 || (in->flags & IS_STORE)))
        report_broken_rule(w, in, 0,
                           "this wmma matrix has a stride of %u elements, but each %s has %u.\nThe "
                           "stride is the distance from one %s of the whole array to the next.",
                           stride, line, least, line);
}

/** The instruction's `mode` is its shape times four, plus the fragment's role. */
static void transfer(warp *w, const instruction *in, lanes active)
{
    const fragment f = fragment_of(in->mode / 4, in->mode % 4, in->type, in->vector);
    const walk how = walk_of(in, &f);
    const bool stores = in->flags & IS_STORE;
    const int distinct = f.height * f.width / WARP_SIZE;
    const int lines = how.lines_are_columns ? f.width : f.height,
              length = f.height * f.width / lines;
    uint64_t matrix[MAX_ELEMENTS] = {0};
    int positions[WARP_SIZE];

    require_whole_warp(w, in, active);
    check_pointer_and_stride(w, in, &f);
    for (int element = 0; stores && element < distinct; element++) {
        const field from = field_of(w, &f, element);

        find_positions(&f, element, positions);
        FOR_ALL_LANES (lane)
            matrix[positions[lane]] = (from.words[lane] & from.mask) >> from.first_bit;
    }
    for (int line = 0; line < lines; line += 8)
        for (int along = 0; along < length; along += 4 * how.run)
            for (int part = 0; part < how.run; part += how.elements_at_once)
                move_tile(w, in, &f, line, along + part, matrix);
    for (int element = 0; !stores && element < elements_in(&f); element++) {
        const field to = field_of(w, &f, element);

        find_positions(&f, element % distinct, positions);
        FOR_ALL_LANES (lane)
            set(to, lane, matrix[positions[lane]]);
    }
    w->block->launch->writes += stores;
}

static void gather(const warp *w, const fragment *f, double *matrix)
{
    double values[WARP_SIZE];
    int positions[WARP_SIZE];

    for (int element = 0; element < f->height * f->width / WARP_SIZE; element++) {
        const field from = field_of(w, f, element);

        unpack_elements(from.words, from.first_bit, f->type, values);
        find_positions(f, element, positions);
        FOR_ALL_LANES (lane)
            matrix[positions[lane]] = values[lane];
    }
}

static void scatter(warp *w, const fragment *f, const double *matrix)
{
    const ptx_type type = f->type;
    int positions[WARP_SIZE];

    for (int element = 0; element < elements_in(f); element++) {
        const field to = field_of(w, f, element);

        find_positions(f, element, positions);
        FOR_ALL_LANES (lane)
            set(to, lane, bits_of_sum(matrix[positions[lane]], type));
    }
}

SIMD_FUNCTION static void multiply(warp *w, const instruction *in, lanes active)
{
    const fragment d = fragment_of(in->mode, D, in->type, in->vector);
    const fragment a = fragment_of(in->mode, A, in->source_type, d.registers + d.register_count);
    const fragment b = fragment_of(in->mode, B, in->source_type, a.registers + a.register_count);
    const fragment c = fragment_of(in->mode, C, in->type, b.registers + b.register_count);
    double left[MAX_ELEMENTS], right[MAX_ELEMENTS], sum[MAX_ELEMENTS];

    require_whole_warp(w, in, active);
    gather(w, &a, left);
    gather(w, &b, right);
    gather(w, &c, sum);
    add_product(shapes[in->mode], left, right, sum,
                (product_kinds){a.type.kind, b.type.kind, d.type.kind});
    scatter(w, &d, sum);
}

static void take_fragment(decoder *d, int shape, int role, ptx_type type, bool is_destination)
{
    require(d, type.bits >= 8 && type.bits <= 32 && !type.is_pair &&
                   (type.bits == 32 || shapes[shape].k == 16));
    if (!d->failed)
        require(d, (int)take_vector(d, U32, is_destination) ==
                       fragment_of(shape, role, type, NULL).register_count);
}

static void decode_multiply(decoder *d, int shape)
{
    instruction *in = d->in;
    ptx_type types[4];
    int count = 0;

    take_one_of(d, "row col"); // The loads have already put each element in its place.
    take_one_of(d, "row col");
    while (count < 4 && d->modifiers_taken != (1U << d->modifier_count) - 1)
        types[count++] = take_type(d);
    if (count != 2 && count != 4) { // With two, the operands are half.
        require(d, false);
        return;
    }
    in->type = types[0];
    in->source_type = count == 4 ? types[1] : (ptx_type){F16, 16};
    require(d, types[count - 1].kind == in->type.kind &&
                   (count == 2 || types[2].kind == types[1].kind));
    in->execute = multiply;
    in->mode = shape;
    take_fragment(d, shape, D, in->type, true);
    take_fragment(d, shape, A, in->source_type, false);
    take_fragment(d, shape, B, in->source_type, false);
    take_fragment(d, shape, C, in->type, false);
}

static void decode_transfer(decoder *d, int shape)
{
    instruction *in = d->in;
    const int role = take_one_of(d, "a b c d"), layout = take_one_of(d, "row col");

    require(d, role != ABSENT && layout != ABSENT && take(d, role == D ? "store" : "load"));
    take_space_among(d, role == D ? IN_GLOBAL | IN_SHARED : IN_GLOBAL | IN_CONSTANT | IN_SHARED);
    in->type = take_type(d);
    in->mode = 4 * shape + role;
    in->flags = (layout == 1 ? COLUMN_MAJOR : 0) | (role == D ? IS_STORE : 0);
    if (role == D)
        take_address(d);
    take_fragment(d, shape, role, in->type, role != D);
    if (role != D)
        take_address(d);
    in->b = take_source(d, U32);
}

static void decode_wmma(decoder *d)
{
    const int shape = take_one_of(d, "m16n16k16 m32n8k16 m8n32k16 m16n16k8");

    require(d, shape != ABSENT && take(d, "sync") && take(d, "aligned"));
    if (d->failed)
        return;
    d->in->is_matrix = true;
    if (take(d, "mma"))
        decode_multiply(d, shape);
    else
        decode_transfer(d, shape);
}

const opcode wmma_opcodes[] = {{"wmma", decode_wmma, transfer}, {0}};
