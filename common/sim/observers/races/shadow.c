#include "sim/observers/races/shadow.h"

#include "host/fail.h"
#include "host/memory.h"

#include <stdlib.h>

static void free_budget(void *state)
{
    (void)state;
}

shadow_budget *shadow_budget_of(device *d)
{
    return attachment_in(&d->attachments, sizeof(shadow_budget), free_budget);
}

static size_t line_count(const shadow *s)
{
    return (s->bytes >> s->cell_bits) / WARP_SIZE + 1;
}

static cell cell_of(const shadow_line *line, unsigned lane)
{
    cell c = line->folded;

    if (line->cells != NULL)
        return line->cells[lane];
    c.write.thread += lane;
    c.first_read.thread += lane;
    c.last_read.thread += lane;
    return c;
}

cell *shadow_unfold(shadow *s, shadow_line *line)
{
    shadow_budget *budget = s->budget;

    if (budget->max_unfolded == 0)
        budget->max_unfolded = os_free_bytes() / 2 / sizeof(cell[WARP_SIZE]);
    if (budget->unfolded_count >= budget->max_unfolded)
        fail_machine("the search for races needs more than the %s of memory that this machine can "
                     "spare. Free some, or take a smaller size",
                     bytes_text((double)budget->max_unfolded * sizeof(cell[WARP_SIZE])));
    budget->unfolded_count++;
    s->unfolded_count++;

    cell *cells = arena_allocate(&s->memory, WARP_SIZE, sizeof *cells);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        cells[lane] = cell_of(line, lane);
    return line->cells = cells;
}

void shadow_prepare(shadow *s, unsigned access_bytes)
{
    const int bits = __builtin_ctz(access_bytes | 16);

    if (s->lines != NULL && s->cell_bits <= bits)
        return;

    shadow coarse = *s;
    *s = (shadow){s->budget, s->bytes, bits};
    s->lines = allocate(line_count(s), sizeof *s->lines);
    for (size_t i = 0; coarse.lines != NULL && i <= s->bytes >> bits; i++) {
        const size_t parent = i >> (coarse.cell_bits - bits);
        const cell old = cell_of(&coarse.lines[parent / WARP_SIZE], parent % WARP_SIZE);

        if (old.write.time != 0 || old.first_read.time != 0)
            *shadow_cell(s, i) = old;
    }
    shadow_free(&coarse);
}

void shadow_free(shadow *s)
{
    s->budget->unfolded_count -= s->unfolded_count;
    arena_free(&s->memory);
    free(s->lines);
    *s = (shadow){s->budget, s->bytes};
}
