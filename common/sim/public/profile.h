/**
 * @file
 * The counters of a series of launches, as the simulator's callers see them.
 *
 * Point a device's setting `profile` at a zeroed ::sim_profile, and launch. The profile then has
 * the counts of each launch and of each place in the kernels, and for each line the request that
 * wasted most.
 */
#ifndef SIM_PUBLIC_PROFILE_H
#define SIM_PUBLIC_PROFILE_H

#include "host/text.h"
#include "sim/public/counts.h"
#include "sim/public/estimate.h"
#include "sim/public/grouping.h"

/** An *interval* is a block's run between barriers. The last one counted includes all later. */
enum { SIM_WARP_SIZE = 32, SIM_MAX_INTERVALS = 64 };

/** CUDA's `dim3`, which this header does without so that it needs no toolkit. */
typedef struct {
    unsigned x, y, z;
} sim_dim3;

typedef struct {
    const char *file; /**< NULL in code that was compiled without `-lineinfo`. */
    uint32_t line;
} sim_location;

/** How long one part of the card would take for its share of a launch, and its busiest line. */
typedef struct {
    double time_us;
    sim_location line;
    double line_share; /**< 0 if no line is to blame. */
} sim_need;

typedef struct {
    estimate total;
    estimate on_card[ESTIMATE_CARDS]; /**< The total for each card that was asked for. */
    sim_need needs[BOTTLENECK_COUNT];
    uint64_t sampled_blocks;
    int blocks_per_sm;
    bool rests_on_unknown_data; /**< Uncomputed values have decided its branches or addresses. */
    /** The host had been given uncomputed values, and may have sized the launch from them. */
    bool follows_unknown_values;
    const char *failure; /**< Why there is no estimate, if one was asked for. Else NULL. */
} sim_estimate;

/** How the warps of a launch's first block hide the time that their global loads take. */
typedef struct {
    unsigned most_loads; /**< That one warp has had under way at once. */
    uint64_t loads;
    uint64_t overlapped_loads; /**< Those during which their warp has worked on other data. */
    size_t most_bulk_bytes;    /**< The most bytes that were on their way to the block at once. */
    unsigned most_products; /**< The most `wgmma` that one warpgroup has had under way at once. */
} sim_in_flight;

/** An array in global or constant memory that a kernel has touched. */
typedef struct {
    uint64_t address;
    size_t bytes;
    bool is_constant;
} sim_array;

/** One launch. If it was sampled, its counts are scaled up to the whole grid. */
typedef struct {
    const char *kernel;
    sim_location where;
    sim_dim3 grid_size, block_size;
    counts counts;
    uint64_t busiest_warp; /**< The most instructions that any one warp has run. */
    sim_estimate estimate;
    size_t shared_bytes;        /**< Of a block, static and dynamic together. */
    int registers, stack_bytes; /**< What ptxas gave each thread; both 0 if unknown. */
    sim_in_flight in_flight;
} sim_launch;

/** Launches of one kernel and size that are estimated to take about the same time. */
typedef struct {
    const sim_launch *first;
    size_t count;
} sim_launch_group;

/** The instructions of one kind on one line, in one interval, over all of a kernel's launches. */
typedef struct {
    const char *kernel;
    sim_location where;
    const char *opcode;
    unsigned interval; /**< How many barriers the block had passed. */
    counts counts;
} sim_site;

/** One warp's access. */
typedef struct {
    uint64_t addresses[SIM_WARP_SIZE];
    uint32_t active; /**< One bit for each lane. */
    unsigned bytes;
    bool is_load, is_shared;
} sim_request;

typedef struct {
    unsigned spent;  /**< Sectors of global memory, or wavefronts of shared memory. */
    unsigned needed; /**< What `spent` would be, had the data been laid out ideally. */
    unsigned lines;
} sim_cost;

/** What a line's requests spent beyond their need, and its worst one. */
typedef struct {
    sim_location where;
    uint64_t excess, spent;
    sim_request example;
    sim_cost cost;
} sim_waste;

/** A profile's names point into the device's modules, and last as long as that device. */
typedef struct sim_profile {
    sim_launch *launches;
    sim_site *sites;
    sim_waste *lines;
    sim_waste *accesses; /**< Like `lines`, but with loads and stores, shared and global, apart. */
    double *transfers;   /**< The bytes of each copy and memset within the device, for estimates. */
    sim_array *arrays;
    size_t launch_count, site_count, line_count, access_count, transfer_count, array_count;
    estimate_card estimated_for;
    uint64_t copied_bytes;   /**< The bytes that copies have read from the device's memory. */
    uint64_t uploaded_bytes; /**< The bytes that copies have read from the host's memory. */
    /** The bytes that copies and kernels have taken from the device to where the host can read. */
    uint64_t downloaded_bytes;
    uint64_t transferred_bytes; /**< What copies and memsets have read and written on the device. */
} sim_profile;

counts sim_profile_total(const sim_profile *p);

/** The line that wastes most or, if none wastes, spends most. NULL if none touches memory. */
const sim_waste *sim_profile_worst_line(const sim_profile *p);

void sim_profile_free(sim_profile *p);

/** A table with a row for each group. */
void sim_profile_print(FILE *to, const sim_profile *p, grouping by);

/** A row for each launch, in order. */
void sim_profile_write_csv(const sim_profile *p, const char *path);

/** The estimate for a copy or memset within the device that reads and writes `bytes` in all. */
estimate sim_estimate_transfer(double bytes, estimate_card card);

/** The sum over all launches and transfers. Its time is 0 if any launch has no estimate. */
estimate sim_profile_estimate(const sim_profile *p, estimate_card card);

/** For each group of launches: its time, and a bar for each part of the card. */
void sim_profile_print_estimates(FILE *to, const sim_profile *p);

/** The groups, in the order of their first launches. Free the array after use. */
sim_launch_group *sim_profile_group_launches(const sim_profile *p, size_t *count);

/** Lists the needs that are worth showing, the largest first, and returns how many there are. */
size_t sim_estimate_rank(const sim_estimate *e, bottleneck *order);

/** A sentence with the estimate and its bound, or with the reason why there is none. */
const char *sim_launch_verdict(const sim_launch_group *g);

/** Why the launch has no estimate, or why its estimate may not hold for a real run. Else empty. */
const char *sim_launch_doubt(const sim_launch *l);

/** Sentences on the launch's DRAM traffic, its occupancy and the size of its sample. */
const char *sim_launch_remarks(const sim_launch *l);

/** "add<<<64, 256>>>". */
const char *sim_launch_text(const sim_launch *l);

/** A sentence, without its full stop, about the line's worst request. */
const char *sim_waste_text(const sim_waste *line);

/** Draws the line's worst request: which lane hit which sector or bank. */
void sim_waste_draw(FILE *to, const sim_waste *line);

/** Whether an opcode, such as "fma.rn.f32", adds or subtracts floats. */
bool sim_adds_floats(const char *opcode);

/** Whether an opcode is that of an MMA. */
bool sim_multiplies_matrices(const char *opcode);

/** "reduce.cu:12". */
const char *sim_location_text(sim_location where);

static inline bool sim_is_same_line(sim_location a, sim_location b)
{
    return a.line == b.line && a.file == b.file;
}

#endif
