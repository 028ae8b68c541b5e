#include "sim/page/drawing.h"

#include "sim/observers/counters/access_cost.h"
#include "sim/observers/counters/lane_map.h"
#include "sim/public/html.h"

/** In pixels. The lanes are a row of cells at the top, and what they hit is a grid below them. */
enum { CELL = 24, ROW = 15, BASELINE = 11, LEFT = 62, GRID_TOP = 6 * ROW };

enum { SECTORS_IN_LINE = LINE_BYTES / SECTOR_BYTES };

typedef struct {
    unsigned column, row;
} cell;

/** Shared memory has a column for each bank, and global memory one for each line that is hit. */
static cell cell_of(const sim_request *r, unsigned lane)
{
    if (r->is_shared)
        return (cell){bank_of(r, lane), word_in_bank(r, lane)};
    return (cell){line_of(r, lane), r->addresses[lane] % LINE_BYTES / SECTOR_BYTES};
}

static void put_cell(FILE *svg, unsigned column, unsigned y, unsigned width, const char *style,
                     const char *text)
{
    fprintf(svg, "<rect class=\"%s\" x=\"%u\" y=\"%u\" width=\"%u\" height=\"%d\"/>", style,
            LEFT + column * CELL, y, width * CELL - 2, ROW - 1);
    if (text[0] != '\0')
        fprintf(svg, "<text x=\"%u\" y=\"%u\">%s</text>",
                LEFT + column * CELL + width * CELL / 2 - 1, y + BASELINE, text);
    fputc('\n', svg);
}

static void put_name(FILE *svg, unsigned y, const char *name)
{
    fprintf(svg, "<text class=\"name\" x=\"0\" y=\"%u\">%s</text>\n", y + BASELINE, name);
}

/** A cell shows the first lane that hits it, and a plus if others do too. */
static void put_hits(FILE *svg, const sim_waste *access)
{
    const sim_request *r = &access->example;
    const unsigned width = r->is_shared ? (r->bytes + BANK_BYTES - 1) / BANK_BYTES : 1;
    lanes drawn = 0;

    FOR_LANES (lane, r->active) {
        const cell hit = cell_of(r, lane);
        lanes same = 0;

        fprintf(svg, "<path d=\"M%u %d L%u %d\"/>\n", LEFT + lane * CELL + CELL / 2, ROW - 1,
                LEFT + hit.column * CELL + width * CELL / 2, GRID_TOP - ROW);
        if (drawn >> lane & 1)
            continue;
        FOR_LANES (other, r->active)
            same |= (lanes)(memcmp(&hit, (cell[]){cell_of(r, other)}, sizeof hit) == 0) << other;
        drawn |= same;
        put_cell(svg, hit.column, GRID_TOP + hit.row * ROW, width,
                 access->cost.spent > access->cost.needed ? "wasted" : "used",
                 format("%u%s", lane, lane_count(same) > 1 ? "+" : ""));
    }
}

void drawing_put(FILE *html, const sim_waste *access)
{
    const sim_request *r = &access->example;
    const unsigned columns = r->is_shared ? BANKS : access->cost.lines;
    unsigned rows = r->is_shared ? 1 : SECTORS_IN_LINE;

    FOR_LANES (lane, r->active)
        rows = cell_of(r, lane).row >= rows ? cell_of(r, lane).row + 1 : rows;
    fputs("<figure><figcaption>", html);
    html_put_text(html, sim_waste_text(access));
    fprintf(html,
            ".</figcaption>\n<svg width=\"%d\" height=\"%u\" role=\"img\" aria-label=\"%s\">\n",
            LEFT + WARP_SIZE * CELL, GRID_TOP + rows * ROW,
            r->is_shared ? "Each lane's bank" : "Each lane's sector");
    put_name(html, 0, "lane");
    FOR_ALL_LANES (lane)
        put_cell(html, lane, 0, 1, r->active >> lane & 1 ? "used" : "", format("%u", lane));
    put_name(html, GRID_TOP - ROW, format(r->is_shared ? "bank" : "line"));
    for (unsigned column = 0; column < columns; column++)
        put_cell(html, column, GRID_TOP - ROW, 1, "", format("%u", column));
    for (unsigned row = 0; row < rows; row++)
        put_name(html, GRID_TOP + row * ROW,
                 format("%s %u", r->is_shared ? "word" : "sector", row));
    put_hits(html, access);
    fputs("</svg></figure>\n", html);
}
