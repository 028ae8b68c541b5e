#include "exercises/grader/shapes.h"

#include "host/memory.h"
#include "verify/random.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/** Batches are cut down to these many elements, to keep grading quick. */
enum { MAX_USUAL_ELEMENTS = 1 << 17, MAX_LONG_ELEMENTS = 1 << 19 };
enum { DRAWN_SHAPES = 3, MAX_USUAL_BATCH = 5000 };
enum { LONG_SIDE = 1 << 16, LONGEST_SIDE = 1 << 21, LONG_EXCESS = 2000 };

/** Only M and N of a matrix product are made long. A long K would only test the rounding. */
enum { OUTER_DIMENSIONS = 2 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t draw(uint64_t *state, size_t least, size_t most)
{
    *state = random_bits(*state, 0);
    return least + *state % (most - least + 1);
}

size_t elements_of(const track *t, const shape *at)
{
    size_t elements = 1;

    for (int d = 0; d < t->dimensions; d++)
        elements *= at->size[d];
    return t->has_batch ? at->batch << at->size[0] : elements;
}

static size_t most_of(const exercise *e, int d)
{
    return e->largest.size[d] > 0 ? e->largest.size[d] : SIZE_MAX;
}

static shape within_range(const track *t, const exercise *e, shape at)
{
    if (t->fit != NULL)
        return t->fit(at, true);
    for (int d = 0; d < t->dimensions; d++)
        at.size[d] = at.size[d] < e->smallest.size[d] ? e->smallest.size[d]
                                                      : smaller(at.size[d], most_of(e, d));
    return at;
}

static bool is_in_range(const track *t, const exercise *e, const shape *at)
{
    for (int d = 0; d < t->dimensions; d++)
        if (at->size[d] < e->smallest.size[d] || at->size[d] > most_of(e, d))
            return false;
    return !e->only_sums || at->op == SUM;
}

static shape draw_shape(const track *t, const exercise *e, uint64_t *state)
{
    static const size_t longest[] = {20000, 300, 100};
    shape at = {.batch = 1};

    if (t->has_batch) {
        at.size[0] = draw(state, e->smallest.size[0], smaller(most_of(e, 0), 14));
        // Stay near the counted shape's size, which is small for a costly method such as dense H x.
        const size_t elements = smaller(MAX_USUAL_ELEMENTS / 2, 8 * elements_of(t, &e->counted));
        at.batch = draw(state, 1, smaller(200, (elements >> at.size[0]) + 1));
        return at;
    }
    for (int d = 0; d < t->dimensions; d++)
        at.size[d] = draw(state, 1, smaller(most_of(e, d), longest[t->dimensions - 1]));
    if (t->has_operators && !e->only_sums)
        at.op = draw(state, 0, REDUCTION_COUNT - 1);
    return within_range(t, e, at);
}

static int smallest_first(const void *first, const void *second, void *t)
{
    const size_t a = elements_of(t, first), b = elements_of(t, second);

    return (a > b) - (a < b);
}

shape_list drawn_shapes(const track *t, const exercise *e)
{
    uint64_t state = FIXED_SEED;
    shape_list list = {0};

    while (list.count < DRAWN_SHAPES)
        list.shapes[list.count++] = draw_shape(t, e, &state);
    return list;
}

shape_list usual_shapes(const track *t, const exercise *e)
{
    const shape_list edges = t->edge_shapes(), drawn = drawn_shapes(t, e);
    shape_list list = {0};

    for (size_t i = 0; i < edges.count; i++) {
        shape at = edges.shapes[i];

        if (!is_in_range(t, e, &at) || at.batch > MAX_USUAL_BATCH)
            continue;
        while (at.batch > 1 && elements_of(t, &at) > MAX_USUAL_ELEMENTS)
            at.batch = (at.batch + 1) / 2;
        list.shapes[list.count++] = at;
    }
    qsort_r(list.shapes, list.count, sizeof *list.shapes, smallest_first, (void *)t);
    for (size_t i = 0; i < drawn.count; i++)
        list.shapes[list.count++] = drawn.shapes[i];
    return list;
}

/** One long array is cheap to simulate, so it is made long enough to expose a capped grid size. */
static size_t long_side(const track *t, const exercise *e)
{
    const bool is_one_array = t->dimensions == 1 || (t->dimensions == 2 && most_of(e, 0) == 1);
    const size_t far = smaller(16 * elements_of(t, &e->counted), LONGEST_SIDE);

    return is_one_array && far > LONG_SIDE ? far : LONG_SIDE;
}

shape_list long_shapes(const track *t, const exercise *e)
{
    uint64_t state = ~(uint64_t)FIXED_SEED;
    shape_list list = {0};

    if (t->has_batch) {
        const size_t n = e->smallest.size[0] > 0 ? e->smallest.size[0] : 1;
        const size_t batch = smaller(LONG_SIDE, MAX_LONG_ELEMENTS >> n);

        return (shape_list){{{{n}, batch + draw(&state, 1, smaller(LONG_EXCESS, batch / 8))}}, 1};
    }
    for (int side = 0; side < t->dimensions && side < OUTER_DIMENSIONS; side++) {
        shape at = {.batch = 1};

        for (int d = 0; d < t->dimensions; d++)
            at.size[d] =
                d == side ? long_side(t, e) + draw(&state, 1, LONG_EXCESS) : draw(&state, 2, 3);
        list.shapes[list.count++] = within_range(t, e, at);
    }
    return list;
}

/** A size of up to `most`, whose last few bits, a random number of them, are zeros. */
static size_t draw_round(uint64_t *state, size_t most)
{
    const size_t unit = smaller((size_t)1 << draw(state, 0, 6), most);

    return unit * draw(state, 1, most / unit);
}

shape_list mixed_shapes(const track *t, const exercise *e)
{
    // For each number of dimensions: the longest that the short sides and one long side may be.
    static const size_t longest[][2] = {{0, 40000}, {48, 2000}, {64, 200}};
    static const shape half_tiles[] = {{{16, 64, 8}, 1},  {{64, 16, 4}, 1},  {{48, 64, 32}, 1},
                                       {{32, 96, 16}, 1}, {{128, 8, 24}, 1}, {{4, 256, 16}, 1},
                                       {{128, 128, 5}, 1}};
    const size_t wanted = t->dimensions == 2 ? 12 : 6;
    uint64_t state = FIXED_SEED + 1;
    shape_list list = {0};

    for (size_t i = 0; i < COUNT_OF(half_tiles) && t->dimensions > 1; i++) {
        shape at = half_tiles[i];

        at.size[2] *= t->dimensions > 2;
        list.shapes[list.count++] = within_range(t, e, at);
    }
    // 41 is the first number of tiles for which n * (1.0f / n) is less than 1.
    for (size_t tile = 16; t->dimensions == 2 && tile <= 32; tile *= 2) {
        list.shapes[list.count++] = within_range(t, e, (shape){{tile + 1, 41 * tile}, 1});
        list.shapes[list.count++] = within_range(t, e, (shape){{41 * tile, tile + 1}, 1});
    }
    if (t->dimensions == 3) // The third side is in no long shape.
        list.shapes[list.count++] = within_range(t, e, (shape){{1, 2, most_of(e, 2)}, 1});
    for (size_t i = 0; i < wanted; i++) {
        shape at = {.batch = 1};

        for (int d = 0; d < t->dimensions; d++)
            at.size[d] =
                draw_round(&state, longest[t->dimensions - 1][(int)(i % t->dimensions) == d]);
        if (t->has_batch) {
            const size_t elements = smaller(1 << 14, elements_of(t, &e->counted));

            at.size[0] = draw(&state, e->smallest.size[0], smaller(most_of(e, 0), 12));
            at.batch = draw_round(&state, smaller(512, (elements >> at.size[0]) + 1));
        }
        list.shapes[list.count++] = within_range(t, e, at);
    }
    return list;
}

shape_list shapes_for_values(const track *t, const exercise *e)
{
    enum {
        COUNT_OF_ONE_SIGN = 5002
    }; // At this count, the track `reduce` gives its input one sign.
    const size_t last = smaller(most_of(e, 0), 14);
    shape_list list = {0};
    const reduction last_op = t->has_operators && !e->only_sums ? REDUCTION_COUNT - 1 : SUM;
    shape at = t->dimensions == 1 ? (shape){{COUNT_OF_ONE_SIGN}, 1}
                                  : (shape){{33, 35, t->dimensions > 2 ? 37 : 0}, 1};

    for (at.op = SUM; !t->has_batch && at.op <= last_op; at.op++)
        if (at.op != PRODUCT) // A product of large values does overflow.
            list.shapes[list.count++] = within_range(t, e, at);
    for (size_t n = e->input_scale > 0 ? e->smallest.size[0] : last; t->has_batch && n <= last; n++)
        list.shapes[list.count++] = (shape){{n}, 1 + (512 >> n)};
    return list;
}

static bool has_room(const step *s, const exercise *e, shape at)
{
    const size_t *size = at.size, most = (size_t)1 << MAX_ELEMENT_BITS;

    if (!is_problem(e)) // With three sides, each pair of them makes a matrix.
        return size[0] * (size[1] > 0 ? size[1] : 1) <= most && size[0] * size[2] <= most &&
               size[1] * size[2] <= most;

    const problem p = s->track->describe(s, at);
    return (double)(p.input_counts[0] + p.columns) * sizeof(float) <= ldexp(MAX_PROBLEM_GIB, 30);
}

/** Makes the `sides`, one bit each, long and the others short. Then halves the longest to fit. */
static shape far_shape(const step *s, const exercise *e, unsigned sides)
{
    const track *t = s->track;
    shape at = {.batch = 1, .type = t->type};

    for (int d = 0; d < t->dimensions; d++)
        at.size[d] = sides >> d & 1 ? e->largest.size[d] : e->smallest.size[d];
    while (!has_room(s, e, at)) {
        int longest = 0;

        for (int d = 1; d < t->dimensions; d++)
            longest = at.size[d] > at.size[longest] ? d : longest;
        at.size[longest] /= 2;
        at = t->fit != NULL ? t->fit(at, false) : at;
    }
    return at;
}

shape_list far_shapes(const step *s, const exercise *e)
{
    enum { ROUNDED_AWAY = 7 }; // Added to 2^27 or more, this is lost in a float.
    const track *t = s->track;
    shape_list list = {0};

    // A batch that a float would round down, and a batch that leaves a remainder after whole slabs.
    if (t->has_batch) {
        const size_t least = e->smallest.size[0], most = largest_n(e);

        list.shapes[list.count++] = (shape){
            {least}, ((size_t)1 << (MAX_ELEMENT_BITS - 1 - least)) + 1 + (ROUNDED_AWAY >> least)};
        list.shapes[list.count++] = (shape){{most}, ((size_t)1 << (FLT_MANT_DIG - most)) + 1};
    }
    for (size_t n = e->smallest.size[0]; t->has_batch && n <= largest_n(e); n++)
        list.shapes[list.count++] = (shape){{n}, (size_t)1 << (MAX_ELEMENT_BITS - n)};
    for (int d = 0; d < t->dimensions && !t->has_batch; d++) {
        shape at = far_shape(s, e, 1U << d);

        at.size[d] = at.size[d] / 2 + ROUNDED_AWAY;
        if (at.size[d] > 1 << FLT_MANT_DIG)
            list.shapes[list.count++] = t->fit != NULL ? t->fit(at, false) : at;
    }
    for (unsigned sides = 1; !t->has_batch && sides < 1U << t->dimensions; sides++) {
        const shape at = far_shape(s, e, sides);
        bool is_new = is_problem(e) || elements_of(t, &at) > LONG_SIDE;

        for (size_t i = 0; i < list.count; i++)
            is_new &= !is_same_size(list.shapes[i], at);
        if (is_new)
            list.shapes[list.count++] = at;
    }
    return list;
}

shape other_goal_shape(const track *t, const exercise *e)
{
    shape at = e->counted;

    if (t->has_batch) {
        // Twice as many vectors, of half the length if the exercise allows that. Longer vectors
        // could need more launches, or trips through memory, than the goal allows.
        const size_t n = at.size[0] > e->smallest.size[0] ? at.size[0] - 1 : at.size[0];

        return (shape){{n}, 2 * at.batch};
    }
    for (int d = 0; d < t->dimensions && d < OUTER_DIMENSIONS; d++) {
        const size_t size = at.size[d], larger = size * (d + 2);

        if (size > 1)
            at.size[d] = larger <= most_of(e, d) ? larger : size - size / 4;
    }
    return t->fit != NULL ? t->fit(at, false) : within_range(t, e, at);
}
