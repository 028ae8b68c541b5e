#include "sim/machine/special_registers.h"

bool special_register_follows_block(int special)
{
    return special / AXES < SPECIAL_THREAD_INDEX;
}

#define ALONG(vector) (axis == 0 ? (vector).x : axis == 1 ? (vector).y : (vector).z)

static uint32_t value_in_lane(const warp *w, int kind, int axis, unsigned lane)
{
    const block *b = w->block;
    const launch_config *config = &b->launch->config;

    switch (kind) {
    case SPECIAL_BLOCK_INDEX: return ALONG(b->index);
    case SPECIAL_CLUSTER_INDEX: return ALONG(b->index) / ALONG(config->cluster_size);
    case SPECIAL_INDEX_IN_CLUSTER: return ALONG(b->index) % ALONG(config->cluster_size);
    case SPECIAL_RANK_IN_CLUSTER: return b - b->cluster->blocks;
    case SPECIAL_SM: return b->number % b->launch->device->card.sm_count;
    case SPECIAL_THREAD_INDEX:
        return ALONG(coordinates(w->index * WARP_SIZE + lane, config->block_size));
    case SPECIAL_BLOCK_SIZE: return ALONG(config->block_size);
    case SPECIAL_GRID_SIZE: return ALONG(config->grid_size);
    case SPECIAL_CLUSTER_SIZE: return ALONG(config->cluster_size);
    case SPECIAL_CLUSTER_BLOCKS: return volume(config->cluster_size);
    case SPECIAL_CLUSTER_COUNT: return ALONG(clusters_in(config));
    case SPECIAL_IS_CLUSTERED: return volume(config->cluster_size) > 1;
    case SPECIAL_SM_COUNT: return b->launch->device->card.sm_count;
    case SPECIAL_LANE: return lane;
    case SPECIAL_WARP: return w->index;
    case SPECIAL_LANE_EQUAL: return 1U << lane;
    case SPECIAL_LANES_BELOW: return low_bits(lane);
    case SPECIAL_LANES_UP_TO: return low_bits(lane + 1);
    case SPECIAL_LANES_ABOVE: return ~low_bits(lane + 1);
    case SPECIAL_LANES_FROM: return ~low_bits(lane);
    case SPECIAL_GRID_BARRIER_HIGH: return b->launch->grid_barrier >> 32;
    case SPECIAL_GRID_BARRIER_LOW: return b->launch->grid_barrier;
    default: return config->dynamic_shared_bytes;
    }
}

void special_register_fill(const warp *w, int special, warp_register values)
{
    const int kind = special / AXES, axis = special % AXES;

    if (special_register_follows_block(special))
        fill_register(values, value_in_lane(w, kind, axis, 0));
    else
        FOR_ALL_LANES (lane)
            values[lane] = value_in_lane(w, kind, axis, lane);
}
