#include "verify/example.h"

#include "host/memory.h"
#include "verify/grid.h"
#include "verify/scalars.h"

#include <math.h>
#include <stdlib.h>

enum { SHOWN = 16 };

/** Some of an array's scalars, from the place `first` on. */
typedef struct {
    grid grid;
    size_t first;
    double values[SHOWN];
} excerpt;

static size_t length_of(const excerpt *e)
{
    const size_t rest = place_count(&e->grid) - e->first;

    return rest < SHOWN ? rest : SHOWN;
}

static excerpt excerpt_of(grid g, element_type type, const void *array, size_t first)
{
    excerpt e = {g, first};

    for (size_t i = 0; i < length_of(&e); i++)
        e.values[i] = scalar_get(type, array, index_of_place(&g, first + i));
    return e;
}

const char *number_text(double value)
{
    return isnan(value) ? "NaN" : format("%.6g", value + 0.0);
}

/** A bar parts the rows, and a complex number is a pair in parentheses. */
static void add_line(FILE *to, const char *name, const excerpt *e)
{
    const size_t scalars = e->grid.scalars, total = place_count(&e->grid);

    fprintf(to, "\n%-13s%s", name, e->first > 0 ? " ..." : "");
    for (size_t i = 0; i < length_of(e); i += scalars) {
        fputs(i > 0 && (e->first + i) % e->grid.columns == 0 ? " | " : " ", to);
        if (scalars == 1)
            fputs(number_text(e->values[i]), to);
        else
            fprintf(to, "(%s,%s)", number_text(e->values[i]), number_text(e->values[i + 1]));
    }
    if (total > SHOWN)
        fprintf(to, "%s (%zu to %zu of %zu)", e->first + SHOWN < total ? " ..." : "",
                e->first / scalars, (e->first + length_of(e)) / scalars - 1, total / scalars);
}

const char *example_text(const track *t, const problem *p, const operands *o, size_t wrong)
{
    const grid output = output_grid(p);
    const size_t count = place_count(&output),
                 aligned = place_of_index(&output, wrong) / SHOWN * SHOWN;
    const size_t first = aligned > 0 && aligned + SHOWN > count ? count - SHOWN : aligned;
    const excerpt came = excerpt_of(output, p->shape.type, o->output, first);
    excerpt wanted = came;
    double *row = allocate(p->columns, sizeof *row);
    text_builder text;
    FILE *to = text_begin(&text);

    for (int which = 0; which < MAX_INPUTS && p->input_counts[which] > 0; which++) {
        const grid g = input_grid(p, which);
        const excerpt input = excerpt_of(g, p->shape.type, o->inputs[which],
                                         place_count(&g) == place_count(&output) ? first : 0);

        add_line(to, which == 0 ? "input" : "second input", &input);
    }
    if (t->scale_of != NULL)
        fprintf(to, "\n%-13s %s", "scale", number_text(t->scale_of(p, o)));
    for (size_t i = 0; i < length_of(&wanted); i++) {
        const size_t column = (first + i) % p->columns;

        if (i == 0 || column == 0)
            t->reference_row(p, o, (first + i) / p->columns, row);
        wanted.values[i] = row[column];
    }
    add_line(to, "wanted", &wanted);
    add_line(to, "came", &came);
    free(row);
    return text_end(&text);
}
