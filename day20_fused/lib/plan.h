/**
 * @file
 * Splits the stages into passes: H_(a+b) = (H_a ⊗ I)(I ⊗ H_b). Not for callers.
 *
 * Every pass takes at least as long as a copy of the array. The plan is the cheapest chain of the
 * kernels that the card can run and the arrays allow.
 */
#ifndef FWT_PLAN_H
#define FWT_PLAN_H

#include "pass.h"
#include "request.h"

typedef struct {
    int sm_count, shared_bytes, l2_bytes;
    /** The memory's bandwidth in bytes per SM and per SM clock, relative to an H200's. */
    double memory_pace;
    int cluster_blocks;     /**< The most blocks that a cluster can have. */
    bool overlaps_launches; /**< A kernel may start while the one before it ends. */
    bool has_pools;         /**< `cudaMallocAsync` works. */
    bool has_wgmma;         /**< The wgmma kernel was built, and the card can run it. */
} fwt_card;

/** A line of ::FWT_SHAPES. */
typedef struct {
    tile_layout layout;
    int block_bits, window_bits, cluster_bits, threads_per_sm;
    int costs[2], sm_costs[2];
} tile_shape;

extern const tile_shape fwt_shapes[];
extern const int fwt_shape_count;

/** One launch. */
typedef struct {
    int shape;      /**< The kernel's index in ::fwt_shapes. */
    int bits;       /**< How many stages its pass runs. */
    int fused_bits; /**< If not 0, a fused second pass runs this many more, and reads from L2. */
} pass_plan;

/**
 * Sets `plans[done]` to the launch that follows the first `done` stages, for `done` = 0 and for
 * each count at which a launch of the plan ends with stages left. Returns false if there is no
 * plan, as for padding that takes more than one pass.
 */
bool fwt_plan(const request *r, const fwt_card *card, pass_plan plans[MAX_STAGES]);

/**
 * Whether a fused launch gets three blocks on an SM, and not two. The third block computes while
 * the other two wait, but its tile takes more of L2. So it pays only where the SMs, and not the
 * memory, set the time.
 */
bool fwt_fuses_three_blocks(const request *r, const fwt_card *card);

/**
 * The prefetch distance in bytes. While a block computes, it issues no loads, and prefetching into
 * L2 keeps the memory busy in these pauses. At a greater distance, L2 would evict the lines before
 * they are used.
 */
static inline size_t fwt_bytes_ahead(const fwt_card *card)
{
    const size_t by_sms = (size_t)card->sm_count << 15, by_l2 = card->l2_bytes / 8;

    return by_sms < by_l2 ? by_sms : by_l2;
}

static inline int pack_bits_of(const request *r)
{
    return r->scalar_bytes == 8 ? 1 : 2;
}

static inline int tile_bits_of(const request *r, const tile_shape *s)
{
    return pack_bits_of(r) + s->block_bits + s->cluster_bits;
}

#endif
