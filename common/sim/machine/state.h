/**
 * @file
 * What a launch consists of: clusters, of blocks, of warps.
 *
 * Without clusters, each block is a cluster of its own. The structs of a cluster that has ended are
 * used again for a later one. Each has a *slot*, a small number that it keeps through the launch,
 * so that an observer can hold what it knows about them in arrays of its own.
 */
#ifndef SIM_MACHINE_STATE_H
#define SIM_MACHINE_STATE_H

#include "sim/machine/addresses.h"
#include "sim/machine/heap.h"
#include "sim/machine/host_site.h"
#include "sim/machine/instruction.h"
#include "sim/machine/simd.h"

#include <string.h>

#define ALL_LANES UINT32_MAX

#define FOR_ALL_LANES(lane) for (int lane = 0; lane < WARP_SIZE; lane++)

#define FOR_LANES(lane, set)                                            \
    for (lanes left_##lane = (set), lane = 0;                           \
         left_##lane != 0 && (lane = __builtin_ctz(left_##lane), true); \
         left_##lane &= left_##lane - 1)

/** One value for each lane. */
typedef uint64_t warp_register[WARP_SIZE];

/** What a launch is to run. */
typedef struct {
    const program *program;
    const char *name;
    sim_dim3 grid_size, block_size, cluster_size;
    size_t dynamic_shared_bytes;
    uint8_t *arguments;
    bool is_cooperative;
    bool may_start_early;       /**< See ::operation. */
    int registers, stack_bytes; /**< What ptxas gave each thread; both 0 if unknown. */
    int blocks_per_sm;          /**< How many of these blocks an SM has room for. */
} launch_config;

/** Lanes that have diverged at a branch, and the *reconvergence point* where they meet again. */
typedef struct {
    uint32_t pc;
    lanes members;
} divergence;

enum { MAX_DIVERGENCES = 64 };

typedef struct warp {
    /** By register: its values, in `storage` or the launch's `common_storage`. */
    uint64_t **registers;
    warp_register *storage;
    struct block *block;
    const instruction *code;
    unsigned index; /**< In its block. */
    bool is_traced;
    bool is_paused; /**< The launch was left in the middle of this warp's turn. */
    size_t slot;

    uint32_t pc[WARP_SIZE]; /**< Of the lanes that are not running right now. */
    lanes existing, live;
    lanes at_reconvergence, at_barrier, at_collective, at_cluster_barrier, at_warpgroup;
    lanes has_arrived; /**< Lanes that have arrived at the cluster's unfinished barrier. */
    lanes may_leave;   /**< Lanes whose cluster barrier has finished, and that have yet to wait. */
    lanes yielded;     /**< Lanes in a polling loop, which go on in the next turn. */
    divergence divergences[MAX_DIVERGENCES];
    int divergence_count;

    bool has_polled; /**< This loop iteration has looked for another thread's write. */
    const instruction *waiting_loop; /**< The jump back at which its lanes last yielded. */
    /** Polling iterations in a row. One in which nothing was written weighs more. */
    unsigned polls;
    uint64_t writes_seen;
    const uint8_t
        *awaited_mbarrier; /**< The one that its last test has found incomplete, or NULL. */

    uint8_t *stacks; /**< The lanes' local memory, one after another. */
    struct call *calls[WARP_SIZE];

    struct pending_copy *copies;
    size_t copy_count;
    unsigned groups_committed[WARP_SIZE], bulk_groups_committed[WARP_SIZE];

    struct async_work *products; /**< In a warpgroup's first warp: its `wgmma` under way. */
    size_t product_count;
    unsigned product_groups_committed;
    int register_limit; /**< What `setmaxnreg` has set, or 0. */
} warp;

enum { NAMED_BARRIERS = 16 };

typedef struct block {
    struct launch *launch;
    struct cluster *cluster;
    size_t slot;
    uint64_t number; /**< The blocks of a cluster have consecutive numbers. */
    sim_dim3 index;
    warp *warps;
    uint8_t *shared;
    unsigned live_threads, threads_at_barrier;
    /** For each named barrier, the threads that have arrived with `bar.arrive` and not waited. */
    unsigned threads_gone_on[NAMED_BARRIERS];
    unsigned group_sizes[NAMED_BARRIERS]; /**< The counts that those threads have given. */
    bool has_group_barriers;
    bool has_numbered_barriers; /**< A thread has waited at a barrier whose number may not be 0. */
    unsigned interval;          /**< How many barriers it has passed. */
    struct phase_notes *mbarriers; /**< Notes on each `mbarrier` that has been used. */
    size_t mbarrier_count;
} block;

typedef struct cluster {
    block *blocks;
    warp *warps; /**< Of all its blocks, one block after another. */
    size_t slot;
    unsigned live_threads, threads_arrived;
    struct bulk_copy **copies; /**< The copies under way, the oldest first. */
    size_t copy_count;
    uint32_t work_count; /**< How many ::async_work it has started. */
    bool has_stalled;    /**< Its last pass over its warps has changed nothing. */
} cluster;

/** What the host threads that share a launch have in common. Each runs a ::launch of its own. */
typedef struct {
    _Atomic uint64_t started; /**< How many clusters have been handed out. */
    _Atomic bool has_failed;
    sim_error error;
    uint64_t order_seed;
    bool is_parallel;
} team;

/** An observer of one launch, and the state that it keeps about that launch. */
typedef struct {
    const struct observer *observer;
    void *state;
} listener;

enum { MAX_OBSERVERS = 24 };

typedef struct launch {
    device *device;
    launch_config config;
    arena memory; /**< Is freed with the launch. Observers may allocate from it too. */
    listener listeners[MAX_OBSERVERS + 1]; /**< Ends with zeros. */
    operation *operation;  /**< Its place on the timeline. NULL if no observer needs that. */
    struct sample *sample; /**< NULL unless its time is to be estimated. */
    /** Device memory for `this_grid().sync()`. It is 0 unless the launch is cooperative. */
    uint64_t grid_barrier;
    struct children *children; /**< What it has launched itself. NULL if nothing. */
    team *team;
    struct schedule *schedule;
    bool has_ended;
    bool is_single_stepped; /**< Every instruction of every warp is announced, which is slow. */

    unsigned warps_per_block, blocks_per_cluster, warps_per_cluster;
    uint32_t shared_bytes, stack_bytes;
    warp_register *common_storage;
    cluster **clusters; /**< The running ones, then those that can be used again. */
    size_t cluster_count, running_count;
    /** Counts changes to memory, so it stands still while all threads only wait. */
    uint64_t writes;
    /** The work so far: a step for each warp instruction, and for every two lanes of an access. */
    uint64_t steps;
    uint64_t pause_at;  /**< The step after which the launch is left, until it is advanced again. */
    uint64_t deadline;  /**< The step by which a block must have ended, or reached new memory. */
    uint64_t *furthest; /**< By `pc`: the highest address that lane 0 has touched there. */
    uint64_t clock_reads;
    const char *holds_up; /**< For a deadlock's report: who waits for this launch. May be NULL. */
    bool has_printed;
    bool has_pipeline_hazard, has_misaligned_tile; /**< Each of these is reported only once. */
    bool has_made_atomic;                          /**< In global memory. */
    jmp_buf on_fault;
} launch;

static inline device *device_of(const warp *w)
{
    return w->block->launch->device;
}

/** The block that a shared address of `b` names. NULL if its cluster has none of that rank. */
static inline block *shared_owner(block *b, uint32_t address)
{
    const uint32_t owner = address >> SHARED_RANK_SHIFT;

    return owner == 0                               ? b
           : owner <= b->launch->blocks_per_cluster ? &b->cluster->blocks[owner - 1]
                                                    : NULL;
}

static inline uint64_t volume(sim_dim3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

/** The coordinates of item `number`, where x runs fastest. */
static inline sim_dim3 coordinates(uint64_t number, sim_dim3 size)
{
    return (sim_dim3){number % size.x, number / size.x % size.y, number / size.x / size.y};
}

/** The grid's size, counted in clusters. */
static inline sim_dim3 clusters_in(const launch_config *config)
{
    return (sim_dim3){config->grid_size.x / config->cluster_size.x,
                      config->grid_size.y / config->cluster_size.y,
                      config->grid_size.z / config->cluster_size.z};
}

/** `blockIdx` of the block with that number. */
static inline sim_dim3 block_index(const launch_config *config, uint64_t number)
{
    const sim_dim3 size = config->cluster_size;
    const sim_dim3 outer = coordinates(number / volume(size), clusters_in(config));
    const sim_dim3 inner = coordinates(number % volume(size), size);

    return (sim_dim3){outer.x * size.x + inner.x, outer.y * size.y + inner.y,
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
