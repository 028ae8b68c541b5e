#include "sim/machine/special_registers.h"

#include "host/memory.h"

enum {
    BLOCK_INDEX,
    THREAD_INDEX,
    BLOCK_SIZE,
    GRID_SIZE,
    LANE,
    WARP,
    LANE_EQUAL,
    LANES_BELOW,
    LANES_UP_TO,
    LANES_ABOVE,
    LANES_FROM,
    DYNAMIC_SHARED_BYTES
};

enum { AXES = 3 }; // A register's number is its kind times this, plus its axis.

int special_register_named(span name)
{
    static const char *const names[] = {
        "%ctaid",       "%tid",         "%ntid",        "%nctaid",
        "%laneid",      "%warpid",      "%lanemask_eq", "%lanemask_lt",
        "%lanemask_le", "%lanemask_gt", "%lanemask_ge", "%dynamic_smem_size",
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
    return special / AXES == BLOCK_INDEX;
}

#define ALONG(vector, axis) ((axis) == 0 ? (vector).x : (axis) == 1 ? (vector).y : (vector).z)

static uint32_t value_in_lane(const warp *w, int kind, int axis, unsigned lane)
{
    const launch *l = &w->block->grid->launch;

    switch (kind) {
    case BLOCK_INDEX: return ALONG(w->block->index, axis);
    case THREAD_INDEX: return ALONG(coordinates(w->index * WARP_SIZE + lane, l->block_size), axis);
    case BLOCK_SIZE: return ALONG(l->block_size, axis);
    case GRID_SIZE: return ALONG(l->grid_size, axis);
    case LANE: return lane;
    case WARP: return w->index;
    case LANE_EQUAL: return 1U << lane;
    case LANES_BELOW: return low_bits(lane);
    case LANES_UP_TO: return low_bits(lane + 1);
    case LANES_ABOVE: return ~low_bits(lane + 1);
    case LANES_FROM: return ~low_bits(lane);
    default: return l->dynamic_shared_bytes;
    }
}

void special_register_fill(const warp *w, int special, row values)
{
    FOR_ALL_LANES (lane)
        values[lane] = value_in_lane(w, special / AXES, special % AXES, lane);
}
