#include "sim/machine/tensor_map.h"

#include "sim/machine/swizzle.h"

static size_t row_bytes(const tensor_map *map)
{
    return (size_t)map->box[0] * map->type.bits / 8;
}

size_t tensor_box_bytes(const tensor_map *map)
{
    size_t bytes = row_bytes(map);

    for (int d = 1; d < map->rank; d++)
        bytes *= map->box[d];
    return bytes;
}

/** Where a row of the box starts in the tensor, at coordinate 0. 0 if it lies outside. */
static uint64_t row_address(const tensor_map *map, const int32_t *corner, size_t row)
{
    uint64_t address = map->address;

    for (int d = 1; d < map->rank; row /= map->box[d++]) {
        const int64_t index = corner[d] + (int64_t)(row % map->box[d]) * map->steps[d];

        if (index < 0 || (uint64_t)index >= map->sizes[d])
            return 0;
        address += index * map->strides[d];
    }
    return address;
}

static void add_piece(bulk_copy *copy, uint64_t global, uint64_t shared, unsigned bytes)
{
    if (copy->work.receiver != NULL)
        bulk_copy_add_piece(copy, shared, global, bytes);
    else if (global != 0)
        bulk_copy_add_piece(copy, global, shared, bytes);
}

/** Adds the chunk whose first element is `first` of the tensor's row at `row`. */
static void add_chunk(bulk_copy *copy, const tensor_map *map, uint64_t row, int64_t first,
                      uint64_t shared)
{
    const unsigned element_bytes = map->type.bits / 8, count = CHUNK_BYTES / element_bytes;
    const int64_t size = (int64_t)map->sizes[0];

    if (row == 0 || first < 0 || first >= size)
        add_piece(copy, 0, shared, CHUNK_BYTES);
    else if (first + count <= size || copy->work.receiver == NULL)
        add_piece(copy, row + first * element_bytes, shared, CHUNK_BYTES);
    else // The tensor's row ends within the chunk.
        for (int64_t i = 0; i < count; i++)
            add_piece(copy, first + i < size ? row + (first + i) * element_bytes : 0,
                      shared + i * element_bytes, element_bytes);
}

void tensor_box_add_pieces(bulk_copy *copy, const tensor_map *map, const int32_t *corner,
                           uint64_t tile)
{
    const size_t bytes = row_bytes(map), rows = tensor_box_bytes(map) / bytes;
    // A row that is narrower than the swizzle still takes the swizzle's width.
    const size_t pitch = map->swizzle_bytes > 0 ? map->swizzle_bytes : bytes;

    for (size_t row = 0; row < rows; row++) {
        const uint64_t address = row_address(map, corner, row);

        for (size_t byte = 0; byte < bytes; byte += CHUNK_BYTES)
            add_chunk(copy, map, address, corner[0] + (int64_t)(byte * 8 / map->type.bits),
                      swizzled(tile + row * pitch + byte, map->swizzle_bytes, 0));
    }
}
