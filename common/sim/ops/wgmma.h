/**
 * @file
 * What the observers need to know about a decoded `wgmma.mma_async`.
 *
 * Its `vector` has the registers of the sums, and then those of A if A is in registers. Otherwise
 * `a` has A's descriptor. `b` has B's, and `c` says whether the old sums are added.
 */
#ifndef SIM_OPS_WGMMA_H
#define SIM_OPS_WGMMA_H

#include "sim/machine/async_work.h"
#include "sim/ops/dataflow.h"
#include "sim/ops/matrix_product.h"

product_shape wgmma_shape(const instruction *in);

static inline uint32_t wgmma_sum_count(const instruction *in)
{
    return (uint32_t)in->source->operands[0].member_count;
}

#endif
