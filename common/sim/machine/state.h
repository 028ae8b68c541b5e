/**
 * @file
 * What a running launch consists of: a grid of clusters, of blocks, of warps.
 *
 * Without clusters, each block is a cluster of its own. The structs of a cluster that has ended are
 * used again for a later one. Each has a *slot*, a small number that it keeps through the launch,
 * so that an observer can hold what it knows about them in arrays of its own.
 */
#ifndef SIM_MACHINE_STATE_H
#define SIM_MACHINE_STATE_H

#include "sim/machine/card_model.h"
#include "sim/machine/instruction.h"

#include <driver_types.h>
#include <string.h>
#include <vector_types.h>

#define ALL_LANES UINT32_MAX

#define FOR_ALL_LANES(lane) for (int lane = 0; lane < WARP_SIZE; lane++)

#define FOR_LANES(lane, set)                                            \
    for (lanes left_##lane = (set), lane = 0;                           \
         left_##lane != 0 && (lane = __builtin_ctz(left_##lane), true); \
         left_##lane &= left_##lane - 1)

/** One value for each lane. */
typedef uint64_t warp_register[WARP_SIZE];

typedef struct {
    const program *program;
    const char *name;
    dim3 grid_size, block_size, cluster_size;
    uint32_t dynamic_shared_bytes;
    uint8_t *arguments;
    /** Device memory for `this_grid().sync()`. It is 0 unless the launch is cooperative. */
    uint64_t grid_barrier;
    card_model card;
    const struct observer *const *observers; /**< Ends with NULL. */
    int registers, stack_bytes;              /**< That a thread has on a card; both 0 if unknown. */
    struct sample *sample;                   /**< NULL if all blocks are to run. */
} launch;

/** Lanes that a branch has parted, and where they will meet again. */
typedef struct {
    uint32_t pc;
    lanes members;
} join;

enum { MAX_JOINS = 64 };

typedef struct warp {
    uint64_t **registers; /**< By number: its place in `storage`, or in the grid's. */
    warp_register *storage;
    struct block *block;
    const instruction *code;
    unsigned index; /**< In its block. */
    bool is_traced;
    size_t slot;

    uint32_t pc[WARP_SIZE]; /**< Of the lanes that are not running right now. */
    lanes existing, live;
    lanes at_join, at_barrier, at_collective, at_cluster_barrier;
    lanes has_arrived; /**< At the cluster's barrier, which is not complete yet. */
    lanes yielded;     /**< In a loop that waits for another thread; they go on in the next turn. */
    join joins[MAX_JOINS];
    int join_count;

    bool has_polled; /**< It has looked for another thread's write in this lap of its loop. */
    const instruction *waiting_loop; /**< The jump back at which its lanes last yielded. */
    unsigned idle_laps;
    uint64_t writes_seen;

    uint8_t *stacks; /**< The lanes' local memory, one after another. */
    struct call *calls[WARP_SIZE];

    struct pending_copy *copies;
    size_t copy_count;
    unsigned groups_committed[WARP_SIZE];
} warp;

enum { NAMED_BARRIERS = 16 };

typedef struct block {
    struct grid *grid;
    struct cluster *cluster;
    size_t slot;
    uint64_t number; /**< The blocks of a cluster have consecutive ones. */
    uint3 index;
    warp *warps;
    uint8_t *shared;
    unsigned live_threads, threads_at_barrier;
    /** A barrier for a group of warps counts the threads that have only arrived, and gone on. */
    unsigned threads_gone_on[NAMED_BARRIERS];
    bool has_group_barriers;
    unsigned interval; /**< How many barriers it has passed. */
} block;

typedef struct cluster {
    block *blocks;
    size_t slot;
    unsigned live_threads, threads_arrived;
} cluster;

/** What the host threads that share a launch have in common. Each has a grid of its own. */
typedef struct {
    _Atomic uint64_t started; /**< How many clusters have been handed out. */
    _Atomic bool has_failed;
    bool is_parallel;
} team;

typedef struct grid {
    team *team;
    launch launch;
    unsigned warps_per_block, blocks_per_cluster;
    uint32_t shared_bytes, stack_bytes;
    warp_register *common_storage;
    cluster **clusters; /**< The running ones, then those that can be used again. */
    size_t cluster_count, running_count;
    uint64_t writes;    /**< Stands still while every thread only waits. */
    uint64_t effort;    /**< One for a warp's instruction, and one for two lanes of an access. */
    uint64_t deadline;  /**< The effort by which a block must have ended, or reached new memory. */
    uint64_t *furthest; /**< By `pc`: the highest address that lane 0 has touched there. */
    uint64_t clock_reads;
    bool has_printed;
    bool has_made_atomic; /**< In global memory. */
    bool awaits_atomic;   /**< The cluster that is running stops once that is so. */
    jmp_buf on_fault;
    cudaError_t error;
} grid;

static inline uint64_t volume(dim3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

/** The coordinates of item `number`, where x runs fastest. */
static inline uint3 coordinates(uint64_t number, dim3 size)
{
    return (uint3){number % size.x, number / size.x % size.y, number / size.x / size.y};
}

/** The grid's size, counted in clusters. */
static inline dim3 clusters_in(const launch *l)
{
    return (dim3){l->grid_size.x / l->cluster_size.x, l->grid_size.y / l->cluster_size.y,
                  l->grid_size.z / l->cluster_size.z};
}

/** `blockIdx` of the block with that number. */
static inline uint3 block_index(const launch *l, uint64_t number)
{
    const dim3 size = l->cluster_size;
    const uint3 outer = coordinates(number / volume(size), clusters_in(l));
    const uint3 inner = coordinates(number % volume(size), size);

    return (uint3){outer.x * size.x + inner.x, outer.y * size.y + inner.y,
                   outer.z * size.z + inner.z};
}

static inline int first_lane(lanes set)
{
    return __builtin_ctz(set);
}

static inline unsigned lane_count(lanes set)
{
    return (unsigned)__builtin_popcount(set);
}

static inline const instruction *instruction_at(const warp *w, unsigned lane)
{
    return &w->code[w->pc[lane]];
}

static inline lanes lanes_at(const warp *w, uint32_t pc)
{
    lanes set = 0;

    FOR_ALL_LANES (lane)
        set |= (lanes)(w->pc[lane] == pc) << lane;
    return set;
}

static inline void move_lanes(warp *w, lanes set, uint32_t pc)
{
    if (set == ALL_LANES)
        FOR_ALL_LANES (lane)
            w->pc[lane] = pc;
    else
        FOR_LANES (lane, set)
            w->pc[lane] = pc;
}

static inline void fill_register(warp_register to, uint64_t value)
{
    FOR_ALL_LANES (lane)
        to[lane] = value;
}

static inline void write_register(warp *w, uint32_t number, const warp_register values,
                                  lanes active)
{
    uint64_t *to = w->registers[number];

    if (active == ALL_LANES)
        memcpy(to, values, sizeof(warp_register));
    else
        FOR_LANES (lane, active)
            to[lane] = values[lane];
}

#endif
