#include "sim/estimate/line_table.h"

#include "host/memory.h"

#include <stdlib.h>

line_use *line_table_find(line_table *t, uint64_t line)
{
    // Neighbouring lines get neighbouring places, which spares the host's own cache.
    size_t place = ((line / 4 * 0x9e3779b97f4a7c15) >> 32) * 4 + line % 4;
    line_use *use;

    while ((use = &t->places[place++ & (t->room - 1)])->line != line && use->line != 0) {
    }
    t->count += use->line == 0;
    use->line = line;
    return use;
}

void line_table_reserve(line_table *t, size_t lookups)
{
    if (2 * (t->count + lookups) <= t->room)
        return;

    const line_table old = *t;
    t->room = old.room > 0 ? 2 * old.room : 1 << 12;
    t->places = allocate(t->room, sizeof *t->places);
    t->count = 0;
    for (size_t i = 0; i < old.room; i++)
        if (old.places[i].line != 0)
            *line_table_find(t, old.places[i].line) = old.places[i];
    free(old.places);
}
