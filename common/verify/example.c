#include "verify/example.h"

#include "host/memory.h"
#include "verify/scalars.h"

#include <math.h>
#include <stdlib.h>

enum { SHOWN = 16 };

/** Some of an array's values, from position `first` on. */
typedef struct {
    double values[SHOWN];
    size_t first, total;
} excerpt;

static size_t length_of(const excerpt *e)
{
    return e->total - e->first < SHOWN ? e->total - e->first : SHOWN;
}

/** A bar parts the rows, which have `columns` values each. */
static void add_line(FILE *to, const char *name, const excerpt *e, size_t columns)
{
    fprintf(to, "\n%-13s%s", name, e->first > 0 ? " ..." : "");
    for (size_t i = 0; i < length_of(e); i++)
        fprintf(to, "%s %s", i > 0 && (e->first + i) % columns == 0 ? " |" : "",
                isnan(e->values[i]) ? "NaN" : format("%.6g", e->values[i] + 0.0));
    if (e->total > SHOWN)
        fprintf(to, "%s (%zu to %zu of %zu)", e->first + SHOWN < e->total ? " ..." : "", e->first,
                e->first + length_of(e) - 1, e->total);
}

const char *example_text(const track *t, const problem *p, const operands *o, size_t wrong)
{
    const size_t pitch = p->columns + p->padding;
    const size_t first = (wrong / pitch * p->columns + wrong % pitch) / SHOWN * SHOWN;
    excerpt wanted = {.first = first, .total = p->rows * p->columns}, came = wanted;
    double *row = allocate(p->columns, sizeof *row);
    text_builder text;
    FILE *to = text_begin(&text);

    for (int which = 0; which < MAX_INPUTS && p->input_counts[which] > 0; which++) {
        const size_t count = p->input_counts[which];
        excerpt input = {.first = count == wanted.total ? first : 0, .total = count};

        for (size_t i = 0; i < length_of(&input); i++)
            input.values[i] = scalar_get(p->shape.type, o->inputs[which], input.first + i);
        add_line(to, which == 0 ? "input" : "second input", &input, SIZE_MAX);
    }
    if (t->scale_of != NULL)
        add_line(to, "scale", &(excerpt){{t->scale_of(p, o)}, 0, 1}, 1);
    for (size_t i = 0; i < length_of(&wanted); i++) {
        const size_t r = (first + i) / p->columns, column = (first + i) % p->columns;

        if (i == 0 || column == 0)
            t->reference_row(p, o, r, row);
        wanted.values[i] = row[column];
        came.values[i] = scalar_get(p->shape.type, o->output, r * pitch + column);
    }
    add_line(to, "wanted", &wanted, p->columns);
    add_line(to, "came", &came, p->columns);
    free(row);
    return text_end(&text);
}
