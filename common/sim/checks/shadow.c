#include "sim/checks/shadow.h"

#include "host/memory.h"
#include "sim/machine/report.h"

#include <stdlib.h>

static size_t pages_in_use;

static size_t page_count(const shadow *s)
{
    return (s->is_bytewise ? s->bytes : s->bytes / 4) / CELLS_PER_PAGE + 1;
}

cell *shadow_new_page(shadow *s, size_t page)
{
    static size_t most_pages;

    if (most_pages == 0)
        most_pages = host_free_bytes() / 2 / sizeof(cell[CELLS_PER_PAGE]);
    if (pages_in_use >= most_pages) {
        report_note("there is not enough memory to look for races in all of these arrays.");
        return NULL;
    }
    pages_in_use++;
    return s->pages[page] = allocate(CELLS_PER_PAGE, sizeof(cell));
}

static void split_into_bytes(shadow *s)
{
    shadow by_word = *s;

    s->is_bytewise = true;
    s->pages = allocate(page_count(s), sizeof(cell *));
    for (size_t byte = 0; by_word.pages != NULL && byte < s->bytes; byte++) {
        const cell *page = by_word.pages[byte / 4 / CELLS_PER_PAGE];
        cell *to = page != NULL ? shadow_cell(s, byte) : NULL;

        if (to != NULL)
            *to = page[byte / 4 % CELLS_PER_PAGE];
    }
    shadow_free(&by_word);
}

int shadow_prepare(shadow *s, unsigned access_bytes)
{
    if (access_bytes < 4 && !s->is_bytewise)
        split_into_bytes(s);
    if (s->pages == NULL)
        s->pages = allocate(page_count(s), sizeof(cell *));
    return s->is_bytewise ? 0 : 2;
}

void shadow_free(shadow *s)
{
    for (size_t page = 0; s->pages != NULL && page < page_count(s); page++) {
        pages_in_use -= s->pages[page] != NULL;
        free(s->pages[page]);
    }
    free(s->pages);
    *s = (shadow){s->bytes};
}
