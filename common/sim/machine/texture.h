/**
 * @file
 * Texture objects: a picture in device memory, and the rules by which it is sampled.
 */
#ifndef SIM_MACHINE_TEXTURE_H
#define SIM_MACHINE_TEXTURE_H

#include "sim/ptx/type.h"

/** What lies beyond a picture's edge. They are in the order of CUDA's address modes. */
typedef enum { EDGE_WRAPS, EDGE_CLAMPS, EDGE_MIRRORS, EDGE_HAS_BORDER } edge_rule;

typedef struct {
    bool exists;
    /** It takes integer indices, has no edge rules, and is 0 beyond its ends. */
    bool is_linear_memory;
    uint64_t address;
    size_t size[2], pitch; /**< The size is in texels, and the pitch in bytes. */
    size_t texel_bytes;
    ptx_type channel_type;
    edge_rule edges[2];
    float border_colour[4];
    bool has_normalised_coordinates; /**< Coordinates run from 0 to 1, and do not count texels. */
    bool normalises_integers; /**< Integers are read as floats in [0, 1], or [-1, 1] if signed. */
    bool filters;             /**< A fetch mixes the nearest texels. */
} texture;

/** A handle is a position in `textures`, plus one. */
typedef struct {
    texture *textures;
    size_t count;
} texture_table;

/** NULL if there is none with that handle. */
static inline texture *texture_find(const texture_table *table, uint64_t handle)
{
    return handle - 1 < table->count && table->textures[handle - 1].exists
               ? &table->textures[handle - 1]
               : NULL;
}

#endif
