#include "verify/grid.h"

grid output_grid(const problem *p)
{
    return (grid){"the output",
                  p->rows,
                  p->columns,
                  p->padding,
                  facts_of(p->shape.type).scalars,
                  p->linearity == BUTTERFLIES};
}

grid input_grid(const problem *p, int which)
{
    const size_t count = p->input_counts[which];
    const size_t columns = p->input_columns[which] > 0 ? p->input_columns[which] : count;

    return (grid){p->input_counts[1] == 0 ? "the input"
                  : which == 0            ? "the first input"
                                          : "the second input",
                  count / (columns + p->input_padding[which]),
                  columns,
                  p->input_padding[which],
                  facts_of(p->shape.type).scalars,
                  p->linearity == BUTTERFLIES};
}

/** From `first` to `last`, both included. */
typedef struct {
    size_t first, last;
} range;

/** The columns count elements. */
typedef struct {
    range rows, columns;
} box;

static const char *range_text(const char *noun, range r)
{
    return r.first == r.last ? format("%s %zu", noun, r.first)
                             : format("%ss %zu to %zu", noun, r.first, r.last);
}

static const char *box_text(const grid *g, box b)
{
    const bool has_whole_rows =
        b.columns.last > 0 && b.columns.first == 0 && b.columns.last + 1 == g->columns / g->scalars;

    if (g->rows == 1)
        return range_text("element", b.columns);
    if (has_whole_rows)
        return range_text(g->has_vectors ? "vector" : "row", b.rows);
    if (g->has_vectors)
        return format("%s of %s", range_text("element", b.columns), range_text("vector", b.rows));
    return format("%s, %s", range_text("row", b.rows), range_text("column", b.columns));
}

static box box_at(const grid *g, size_t place)
{
    const size_t row = place / g->columns, column = place % g->columns / g->scalars;

    return (box){{row, row}, {column, column}};
}

static const char *part_text(const grid *g, size_t place)
{
    return g->scalars == 1 ? "" : place % 2 == 0 ? "the .x of " : "the .y of ";
}

const char *element_text(const grid *g, size_t place)
{
    return box_text(g, box_at(g, place));
}

const char *place_text(const grid *g, size_t place)
{
    return format("%s%s", part_text(g, place), element_text(g, place));
}

static void widen(range *r, size_t to)
{
    *r = (range){to < r->first ? to : r->first, to > r->last ? to : r->last};
}

static bool contains(range r, size_t value)
{
    return r.first <= value && value <= r.last;
}

/** The smallest box round a set. */
typedef struct {
    box box;
    size_t first_place, count;
    bool has_one_part; /**< Of complex numbers, it has only real parts or only imaginary ones. */
    bool is_full;      /**< No place in the box, of those parts, is known to be outside the set. */
} outline;

static outline outline_of(const grid *g, const uint8_t *set)
{
    outline o = {.has_one_part = g->scalars > 1, .is_full = true};

    for (size_t place = 0; place < place_count(g); place++) {
        const box here = box_at(g, place);

        if (set[place] != INSIDE)
            continue;
        if (o.count++ == 0) {
            o.box = here;
            o.first_place = place;
        }
        widen(&o.box.rows, here.rows.first);
        widen(&o.box.columns, here.columns.first);
        o.has_one_part &= place % 2 == o.first_place % 2;
    }
    for (size_t place = 0; place < place_count(g); place++) {
        const box here = box_at(g, place);

        if (set[place] == OUTSIDE && contains(o.box.rows, here.rows.first) &&
            contains(o.box.columns, here.columns.first) &&
            (!o.has_one_part || place % 2 == o.first_place % 2))
            o.is_full = false;
    }
    return o;
}

/** Whether a place is in the set just if that bit of its column has that value. */
static bool follows_bit(const grid *g, const uint8_t *set, int bit, size_t value)
{
    for (size_t place = 0; place < place_count(g); place++)
        if (set[place] != NOT_TRIED &&
            (set[place] == INSIDE) != ((box_at(g, place).columns.first >> bit & 1) == value))
            return false;
    return true;
}

static const char *first_few_text(const grid *g, const uint8_t *set, const outline *o)
{
    enum { LISTED = 4 };
    const char *text = "";
    size_t listed = 0, more = 0;
    bool is_known = true;

    for (size_t place = 0; place < place_count(g); place++) {
        // The two parts of a complex number are named together.
        const bool repeats = place % g->scalars > 0 && set[place - 1] == INSIDE;

        is_known &= set[place] != NOT_TRIED;
        if (set[place] != INSIDE || repeats)
            continue;
        if (listed == LISTED)
            more++;
        else if (g->rows > 1)
            text = format("%s%s%s", text, listed++ > 0 ? "; " : "", element_text(g, place));
        else
            text = format("%s%s%zu", text, listed++ > 0 ? ", " : "elements ", place / g->scalars);
    }
    return format("%s%s%s", o->has_one_part ? part_text(g, o->first_place) : "", text,
                  more == 0  ? ""
                  : is_known ? format(" and %zu more", more)
                             : " and more");
}

const char *places_text(const grid *g, const uint8_t *set)
{
    const outline o = outline_of(g, set);
    const size_t width = g->columns / g->scalars;
    const bool is_all = o.box.rows.last - o.box.rows.first + 1 == g->rows &&
                        o.box.columns.last - o.box.columns.first + 1 == width;

    if (o.is_full)
        return format("%s%s", o.has_one_part ? part_text(g, o.first_place) : "",
                      is_all && width * g->rows > 1 ? "every element" : box_text(g, o.box));
    for (int bit = 0; width >> bit > 1; bit++)
        for (size_t value = 0; value < 2; value++)
            if (follows_bit(g, set, bit, value))
                return format("the elements whose %s has a %zu in bit %d",
                              g->rows == 1 || g->has_vectors ? "index" : "column", value, bit);
    return first_few_text(g, set, &o);
}

/** Whether the range is the rest of a side, after as many tiles of a power of two as fit. */
static bool is_rest(range r, size_t side)
{
    enum { SMALLEST_TILE = 4 };
    const size_t tile = r.first & -r.first;

    return r.last + 1 == side && tile >= SMALLEST_TILE && side - r.first <= tile;
}

bool is_last_tile(const grid *g, const uint8_t *set)
{
    const outline o = outline_of(g, set);

    return o.is_full && !o.has_one_part &&
           (is_rest(o.box.rows, g->rows) || is_rest(o.box.columns, g->columns / g->scalars));
}
