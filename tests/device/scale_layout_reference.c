#include "scale_layout_reference.h"

enum { TILE_VECTORS = 128, TILE_GROUPS = 4, TILE_BYTES = TILE_VECTORS * TILE_GROUPS };

static size_t tiles_across(scale_array a)
{
    return (a.groups + TILE_GROUPS - 1) / TILE_GROUPS;
}

size_t places_in(scale_array a)
{
    if (a.layout != FWT_SCALES_IN_TILES)
        return a.vectors * a.groups;
    return (a.vectors + TILE_VECTORS - 1) / TILE_VECTORS * tiles_across(a) * TILE_BYTES;
}

scale_owner owner_of_place(scale_array a, size_t place)
{
    if (a.layout == FWT_SCALES_IN_ROWS)
        return (scale_owner){place / a.groups, place % a.groups};
    if (a.layout == FWT_SCALES_IN_COLUMNS)
        return (scale_owner){place % a.vectors, place / a.vectors};

    // A tile is 32 lines of 16 bytes. A line has four scales from each of four vectors, 32 apart.
    const size_t tile = place / TILE_BYTES, line = place % TILE_BYTES / 16, byte = place % 16;
    return (scale_owner){tile / tiles_across(a) * TILE_VECTORS + byte / TILE_GROUPS * 32 + line,
                         tile % tiles_across(a) * TILE_GROUPS + byte % TILE_GROUPS};
}
