/**
 * @file
 * The Hadamard matrices that are built in: Paley's two constructions, Williamson's, and doubling.
 *
 * A model's checkpoint works only with the matrix that it was made with, so the matrix of a given
 * order and family must never change.
 */
#include "fwt.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/** Far beyond what a transform takes, and small enough that a matrix is quick to write. */
enum { MAX_BUILT_ORDER = 4096 };

/** The first rows of Williamson's four circulant blocks, one after another. */
static const char *const williamson_rows[] = {
    "+----"
    "+----"
    "++--+"
    "+-++-",

    "+------"
    "++----+"
    "+-+--+-"
    "+--++--",

    "+-+--++++--+-"
    "+---++++++---"
    "++-+--++--+-+"
    "+----+--+----",

    "+-++++----++--++----++++-"
    "+++-+++---+-++-+---+++-++"
    "+-++-+++-++----++-+++-++-"
    "+--++-+-+--------+-+-++--",

    "+++--+-+-----+--++----++--+-----+-+--++"
    "++++---+--++----+-+--+-+----++--+---+++"
    "+++--++-+---+-+--+----+--+-+---+-++--++"
    "+---++-+-+-----+++-++-+++-----+-+-++---",

    "+---++--++++-+-+++-++--++-+++-+-++++--++---"
    "++-++++++----+-+--++-++-++--+-+----++++++-+"
    "+++-+-++--+-+-++++-+----+-++++-+-+--++-+-++"
    "++---++++-+--+--++--------++--+--+-++++---+",
};

/** The construction of a *core*: a matrix whose order is 1, or 4 times an odd number. */
typedef struct {
    enum { NONE, UNIT, PALEY_1, PALEY_2, PALEY_2_INTERLEAVED, WILLIAMSON } kind;
    int order;
    const char *rows;
} construction;

static bool is_prime(int number)
{
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number > 1;
}

/** The core that gives the matrix of this order when it is doubled (Sylvester's construction). */
static construction core_of(size_t order, fwt_family family)
{
    if (order == 0 || order > MAX_BUILT_ORDER)
        return (construction){NONE};

    const int odd = (int)(order >> __builtin_ctzll(order)), core = 4 * odd;
    if (odd == 1)
        return (construction){UNIT, 1};
    if (order % 4 != 0)
        return (construction){NONE};
    if (family == FWT_FAMILY_DAO && order == 12)
        return (construction){PALEY_2_INTERLEAVED, core};

    const construction paley = {is_prime(core - 1)       ? PALEY_1
                                : is_prime(core / 2 - 1) ? PALEY_2
                                                         : NONE,
                                core};
    if (paley.kind != NONE && !(family == FWT_FAMILY_DAO && order == (size_t)core))
        return paley;
    for (size_t i = 0; i < sizeof williamson_rows / sizeof *williamson_rows; i++)
        if (strlen(williamson_rows[i]) == (size_t)core)
            return (construction){WILLIAMSON, core, williamson_rows[i]};
    return paley;
}

/** The quadratic character: 1 if x is a square modulo the prime q, -1 if not, and 0 for 0. */
static int character(int x, int q)
{
    int power = 1; // Euler's criterion: x^((q - 1) / 2).

    x = (x + q) % q;
    for (int exponent = (q - 1) / 2; exponent > 0; exponent /= 2, x = x * x % q)
        power = exponent % 2 ? power * x % q : power;
    return power > 1 ? -1 : power;
}

static int paley_1(int q, int i, int j)
{
    return j == 0 || i == j ? 1 : i == 0 ? -1 : character(i - j, q);
}

/**
 * Entry [i][j] of [C + I, C - I; C - I, -C - I], where C is the matrix of the quadratic characters
 * of column - row, with a border of ones.
 */
static int paley_2(int q, int i, int j)
{
    const int row = i % (q + 1), column = j % (q + 1);

    if (row == column)
        return i <= q && j <= q ? 1 : -1;

    const int c = row == 0 || column == 0 ? 1 : character(column - row, q);
    return i > q && j > q ? -c : c;
}

/**
 * Entry [i][j] of [A B C D; -B A -D C; -C D A -B; -D -C B A]. The XOR of a block's row and column,
 * from 0 to 3, chooses A, B, C or D.
 */
static int williamson(const char *rows, int size, int i, int j)
{
    static const int signs[4][4] = {{1, 1, 1, 1}, {-1, 1, -1, 1}, {-1, 1, 1, -1}, {-1, -1, 1, 1}};
    const char entry = rows[((i / size) ^ (j / size)) * size + (j % size - i % size + size) % size];

    return signs[i / size][j / size] * (entry == '+' ? 1 : -1);
}

static int entry_of(construction c, int i, int j)
{
    const int sign = __builtin_parity((i / c.order) & (j / c.order)) ? -1 : 1;

    i %= c.order, j %= c.order;
    switch (c.kind) {
    case PALEY_1: return sign * paley_1(c.order - 1, i, j);
    case PALEY_2: return sign * paley_2(c.order / 2 - 1, i, j);
    case PALEY_2_INTERLEAVED:
        return paley_2(c.order / 2 - 1, i % 2 * c.order / 2 + i / 2, j % 2 * c.order / 2 + j / 2);
    case WILLIAMSON: return sign * williamson(c.rows, c.order / 4, i, j);
    default: return sign;
    }
}

size_t fwt_hadamard_order(size_t length)
{
    const size_t odd = length > 0 ? length >> __builtin_ctzll(length) : 0;

    if (odd <= 1)
        return odd;
    return length % 4 == 0 && odd <= FWT_MAX_ORDER / 4 &&
                   core_of(4 * odd, FWT_FAMILY_QUAROT).kind != NONE
               ? 4 * odd
               : 0;
}

fwt_status fwt_hadamard_matrix(size_t order, fwt_family family, fwt_type type, void *entries)
{
    enum { FLOAT16_ONE = 0x3c00, BFLOAT16_ONE = 0x3f80, SIGN = 0x8000 };
    const construction c = core_of(order, family);

    if (type != FWT_FLOAT32 && type != FWT_FLOAT16 && type != FWT_BFLOAT16)
        return FWT_BAD_TYPE;
    if (c.kind == NONE || (unsigned)family > FWT_FAMILY_DAO)
        return FWT_BAD_MATRIX;
    for (size_t i = 0; i < order * order && entries != NULL; i++) {
        const int entry = entry_of(c, (int)(i / order), (int)(i % order));

        if (type == FWT_FLOAT32)
            ((float *)entries)[i] = (float)entry;
        else
            ((uint16_t *)entries)[i] =
                (type == FWT_FLOAT16 ? FLOAT16_ONE : BFLOAT16_ONE) | (entry < 0 ? SIGN : 0);
    }
    return FWT_SUCCESS;
}
