/**
 * @file
 * Splits the stages into passes: H_(a+b) = (H_a ⊗ I)(I ⊗ H_b). Not for callers.
 *
 * Every pass costs at least one copy. The plan is the cheapest chain of the kernels that the card
 * can run and the arrays allow.
 */
#ifndef FWT_PLAN_H
#define FWT_PLAN_H

#include "pass.h"
#include "request.h"

typedef struct {
    int sm_count, shared_bytes, l2_bytes;
    /** The bytes that memory can move in a clock of one SM, over the same for an H200. */
    double memory_pace;
    int cluster_blocks;     /**< The most that can share a tile. */
    bool overlaps_launches; /**< A kernel may start while the one before it ends. */
    bool has_pools;         /**< `cudaMallocAsync` works. */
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
    int shape;      /**< Its number among the shapes. */
    int bits;       /**< The stages that it does. */
    int fused_bits; /**< If not 0, it does these too, in a second pass that reads from L2. */
} pass_plan;

/**
 * Sets `plans[done]` to the launch that follows `done` stages, for each that is on the way. False
 * if there is no plan, as for padding that takes more than one pass.
 */
bool fwt_plan(const request *r, const fwt_card *card, pass_plan plans[MAX_STAGES]);

/**
 * Whether two passes in one launch get three blocks on an SM, and not two. The third hides the
 * others' waiting, but crowds L2. So it pays only where the SMs set the time.
 */
bool fwt_fuses_three_blocks(const request *r, const fwt_card *card);

/**
 * A block that computes asks nothing of memory. Asking L2 for what lies so far ahead fills those
 * pauses. Any further, and L2 would drop the lines again.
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
