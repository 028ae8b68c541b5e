#include "problem/shapes.h"

#include "problem/layout.h"
#include "tracks/edge_shapes.h"
#include "tracks/stated.h"

#include <string.h>

/** The simulator does so many of a reference's operations in a moment, however they are split up.
 */
#define FEW_OPERATIONS 0x1p15
#define LONG_OPERATIONS 0x1p18

static size_t multiple_of(int d)
{
    return the_stated.multiples[d] > 0 ? the_stated.multiples[d] : 1;
}

static size_t least_of(int d)
{
    return the_stated.smallest[d] > 0 ? the_stated.smallest[d] : multiple_of(d);
}

static size_t most_of(int d)
{
    return the_stated.largest[d] > 0 ? the_stated.largest[d] : INT32_MAX;
}

const char *problem_refusal(const shape *at)
{
    for (int d = 0; d < problem_track.dimensions; d++)
        if (at->size[d] < least_of(d) || at->size[d] > most_of(d) ||
            at->size[d] % multiple_of(d) != 0)
            return format("its %s can be from %zu to %zu%s", the_reference.sizes[d], least_of(d),
                          most_of(d),
                          multiple_of(d) > 1 ? format(", in steps of %zu", multiple_of(d)) : "");
    return "";
}

static size_t in_range(int d, size_t size)
{
    size = (size + multiple_of(d) - 1) / multiple_of(d) * multiple_of(d);
    return size < least_of(d) ? least_of(d) : size > most_of(d) ? most_of(d) : size;
}

static double operations_at(const size_t *size)
{
    job_layout l = layout_describe(size);

    layout_free(&l);
    return l.work.operations;
}

/** Halves the longest side, again and again. The side `kept` is halved only if no other can be. */
static shape fit_within(shape at, int kept, double operations)
{
    for (int d = 0; d < problem_track.dimensions; d++)
        at.size[d] = in_range(d, at.size[d]);
    while (operations_at(at.size) > operations) {
        int halved = -1;

        for (int d = 0; d < problem_track.dimensions; d++)
            if (in_range(d, at.size[d] / 2) < at.size[d] &&
                (halved < 0 || halved == kept || (d != kept && at.size[d] > at.size[halved])))
                halved = d;
        if (halved < 0)
            break;
        at.size[halved] = in_range(halved, at.size[halved] / 2);
    }
    return at;
}

shape problem_fit(shape at, bool is_shrunk)
{
    return fit_within(at, -1,
                      is_shrunk ? fmax(LONG_OPERATIONS, operations_at(the_stated.counted) / 4)
                                : INFINITY);
}

static void add_once(shape_list *list, shape at)
{
    for (size_t i = 0; i < list->count; i++)
        if (memcmp(list->shapes[i].size, at.size, sizeof at.size) == 0)
            return;
    list->shapes[list->count++] = at;
}

shape_list problem_edge_shapes(void)
{
    const shape_list usual = edge_shapes_of(problem_track.dimensions);
    const double operations = fmax(FEW_OPERATIONS, operations_at(the_stated.counted) / 32);
    shape_list edges = {0};

    for (size_t i = 0; i < usual.count; i++)
        add_once(&edges, fit_within(usual.shapes[i], (int)(i / EDGE_SIDES), operations));
    for (size_t i = 0; i < MAX_CHOSEN_SHAPES && the_stated.chosen[i][0] > 0; i++) {
        const size_t *size = the_stated.chosen[i];

        add_once(&edges, (shape){{size[0], size[1], size[2]}, 1});
    }
    return edges;
}
