/**
 * @file
 * A *tensor map*: the description of an array in global memory, and of the *box* of it that one
 * copy moves (PTX manual, "Tensors"). Dimension 0 is the one whose elements are neighbours.
 */
#ifndef SIM_MACHINE_TENSOR_MAP_H
#define SIM_MACHINE_TENSOR_MAP_H

#include "sim/machine/bulk_copy.h"

enum { MAX_TENSOR_RANK = 5, TENSOR_MAP_BYTES = 128, TENSOR_MAP_ALIGNMENT = 64 };

#define TENSOR_MAP_MARK 0x70616d72736e6574

/** CUDA keeps the layout of a `CUtensorMap` to itself, so this need not be a card's. */
typedef struct {
    uint64_t mark; /**< `TENSOR_MAP_MARK`, which tells a map from other bytes. */
    uint64_t address;
    uint64_t sizes[MAX_TENSOR_RANK];   /**< In elements. */
    uint64_t strides[MAX_TENSOR_RANK]; /**< In bytes. */
    uint16_t box[MAX_TENSOR_RANK];     /**< How many elements a copy moves. */
    uint8_t steps[MAX_TENSOR_RANK];    /**< From one of those elements to the next. */
    uint8_t rank, swizzle_bytes;
    ptx_type type;
    bool flushes_subnormals, fills_with_nan;
} tensor_map;

_Static_assert(sizeof(tensor_map) <= TENSOR_MAP_BYTES, "It must fit into a CUtensorMap.");

/** The bytes that one box has, whether or not all of it lies in the tensor. */
size_t tensor_box_bytes(const tensor_map *map);

/**
 * Adds to `copy` the pieces of the box whose first element has the coordinates `corner`. The box
 * lies in shared memory at the generic address `tile`. A copy with a receiver loads the box, and
 * fills what lies outside the tensor. Any other copy stores it, and leaves those elements out. But
 * as on a card, a store writes all of a chunk in which a row of the tensor ends.
 */
void tensor_box_add_pieces(bulk_copy *copy, const tensor_map *map, const int32_t *corner,
                           uint64_t tile);

#endif
