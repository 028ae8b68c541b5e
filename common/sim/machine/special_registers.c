#include "sim/machine/special_registers.h"

#include "host/memory.h"

/** Those before `THREAD_INDEX` follow the block. */
enum {
    BLOCK_INDEX,
    CLUSTER_INDEX,
    INDEX_IN_CLUSTER,
    RANK_IN_CLUSTER,
    SM,
    THREAD_INDEX,
    BLOCK_SIZE,
    GRID_SIZE,
    CLUSTER_SIZE,
    CLUSTER_BLOCKS,
    CLUSTER_COUNT,
    IS_CLUSTERED,
    SM_COUNT,
    LANE,
    WARP,
    LANE_EQUAL,
    LANES_BELOW,
    LANES_UP_TO,
    LANES_ABOVE,
    LANES_FROM,
    DYNAMIC_SHARED_BYTES,
    GRID_BARRIER_HIGH,
    GRID_BARRIER_LOW
};

enum { AXES = 3 }; // A register's number is its kind times this, plus its axis.

int special_register_named(span name)
{
    static const char *const names[] = {
        "%ctaid",
        "%clusterid",
        "%cluster_ctaid",
        "%cluster_ctarank",
        "%smid",
        "%tid",
        "%ntid",
        "%nctaid",
        "%cluster_nctaid",
        "%cluster_nctarank",
        "%nclusterid",
        "%is_explicit_cluster",
        "%nsmid",
        "%laneid",
        "%warpid",
        "%lanemask_eq",
        "%lanemask_lt",
        "%lanemask_le",
        "%lanemask_gt",
        "%lanemask_ge",
        "%dynamic_smem_size",
        "%envreg1",
        "%envreg2",
    };
    int axis = 0;

    if (name.length > 2 && name.start[name.length - 2] == '.') {
        axis = name.start[name.length - 1] - 'x';
        name.length -= 2;
    }
    for (int kind = 0; kind < (int)COUNT_OF(names); kind++)
        if (span_is(name, names[kind]) && axis >= 0 && axis < AXES)
            return kind * AXES + axis;
    return NOT_SPECIAL;
}

bool special_register_follows_block(int special)
{
    return special / AXES < THREAD_INDEX;
}

#define ALONG(vector) (axis == 0 ? (vector).x : axis == 1 ? (vector).y : (vector).z)

static uint32_t value_in_lane(const warp *w, int kind, int axis, unsigned lane)
{
    const block *b = w->block;
    const launch *l = &b->grid->launch;

    switch (kind) {
    case BLOCK_INDEX: return ALONG(b->index);
    case CLUSTER_INDEX: return ALONG(b->index) / ALONG(l->cluster_size);
    case INDEX_IN_CLUSTER: return ALONG(b->index) % ALONG(l->cluster_size);
    case RANK_IN_CLUSTER: return b - b->cluster->blocks;
    case SM: return b->number % l->card.sm_count;
    case THREAD_INDEX: return ALONG(coordinates(w->index * WARP_SIZE + lane, l->block_size));
    case BLOCK_SIZE: return ALONG(l->block_size);
    case GRID_SIZE: return ALONG(l->grid_size);
    case CLUSTER_SIZE: return ALONG(l->cluster_size);
    case CLUSTER_BLOCKS: return volume(l->cluster_size);
    case CLUSTER_COUNT: return ALONG(clusters_in(l));
    case IS_CLUSTERED: return volume(l->cluster_size) > 1;
    case SM_COUNT: return l->card.sm_count;
    case LANE: return lane;
    case WARP: return w->index;
    case LANE_EQUAL: return 1U << lane;
    case LANES_BELOW: return low_bits(lane);
    case LANES_UP_TO: return low_bits(lane + 1);
    case LANES_ABOVE: return ~low_bits(lane + 1);
    case LANES_FROM: return ~low_bits(lane);
    case GRID_BARRIER_HIGH: return l->grid_barrier >> 32;
    case GRID_BARRIER_LOW: return l->grid_barrier;
    default: return l->dynamic_shared_bytes;
    }
}

void special_register_fill(const warp *w, int special, row values)
{
    const bool is_uniform = special_register_follows_block(special);

    FOR_ALL_LANES (lane)
        values[lane] = is_uniform && lane > 0
                           ? values[0]
                           : value_in_lane(w, special / AXES, special % AXES, lane);
}
