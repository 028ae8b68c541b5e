/**
 * @file
 * The special registers, such as `%tid.x`, which a kernel reads without declaring them.
 */
#ifndef SIM_PTX_SPECIAL_NAMES_H
#define SIM_PTX_SPECIAL_NAMES_H

#include "sim/ptx/lexer.h"

/** The registers before `SPECIAL_THREAD_INDEX` change from one block to the next. */
enum {
    SPECIAL_BLOCK_INDEX,
    SPECIAL_CLUSTER_INDEX,
    SPECIAL_INDEX_IN_CLUSTER,
    SPECIAL_RANK_IN_CLUSTER,
    SPECIAL_SM,
    SPECIAL_THREAD_INDEX,
    SPECIAL_BLOCK_SIZE,
    SPECIAL_GRID_SIZE,
    SPECIAL_CLUSTER_SIZE,
    SPECIAL_CLUSTER_BLOCKS,
    SPECIAL_CLUSTER_COUNT,
    SPECIAL_IS_CLUSTERED,
    SPECIAL_SM_COUNT,
    SPECIAL_LANE,
    SPECIAL_WARP,
    SPECIAL_LANE_EQUAL,
    SPECIAL_LANES_BELOW,
    SPECIAL_LANES_UP_TO,
    SPECIAL_LANES_ABOVE,
    SPECIAL_LANES_FROM,
    SPECIAL_DYNAMIC_SHARED_BYTES,
    SPECIAL_GRID_BARRIER_HIGH,
    SPECIAL_GRID_BARRIER_LOW
};

enum { AXES = 3, NOT_SPECIAL = -1 };

/** The register's `SPECIAL_` kind times `AXES`, plus its axis; or `NOT_SPECIAL`. */
int special_register_named(span name);

#endif
