/**
 * @file
 * Which of a launch's clusters are run, in an estimate of its time or in a probe.
 *
 * The first cluster shows how many steps a cluster takes. If all clusters can be afforded, or if
 * they may wait for each other, they run in order until the budget is spent. Otherwise *patches*
 * are run: a few clusters side by side, with their predecessors along y and z. The patches are
 * spread over the grid, since its parts may differ. Within a patch, a cluster finds in L2 what its
 * neighbours have brought there.
 *
 * A probe's sample is single clusters instead: the last, the first, and others spread over the
 * grid.
 */
#ifndef SIM_MACHINE_SAMPLE_H
#define SIM_MACHINE_SAMPLE_H

#include "sim/machine/state.h"

typedef struct sample {
    uint64_t started; /**< How many clusters have started. */
    bool is_in_order;
    bool takes_all; /**< The launch runs as it would with no estimate, whatever that costs. */
    /** Uncomputed values decide branches or addresses. */
    bool rests_on_unknown_data;
    /** A fault may come from uncomputed values, loaded here or seen by the host. */
    bool may_fault_falsely;
    bool has_skipped_products; /**< See sample_skips_product(). */
    const char *failure;       /**< Why the sample was given up, or NULL. */

    bool is_one_cluster; /**< The sample is just the cluster with the number `first`. */
    uint64_t first;
    /** By `pc`: how many blocks make the same bulk load at once. NULL or 0 where that is unknown.
     */
    double *sharers;

    // About the cluster that was started last:
    unsigned patch;
    bool neighbours_were_sampled; /**< Its predecessors along x, y and z have all run. */

    unsigned width, turn_in_patch;
    uint64_t busy; /**< In a probe: how many clusters have touched global memory. */
} sample;

/** The number of the next cluster to run. False if the sample is complete. */
bool sample_next(const launch *l, uint64_t *number);

/** Ends the launch, with no report, if it has taken far too long. */
void sample_check_steps(launch *l);

/**
 * Whether a `wgmma` is to be left uncomputed. Its time does not depend on its values, and to
 * compute them would take most of a long sample's time.
 */
bool sample_skips_product(const launch *l);

/** Ends the launch with no report. */
_Noreturn void sample_give_up(launch *l, const char *reason);

static inline bool is_sampled(const launch *l)
{
    return l->sample != NULL && !l->sample->takes_all;
}

/** How many of the launch's blocks each sampled block stands for. 0 if the sample was given up. */
static inline double sample_weight(const launch *l)
{
    if (l->sample == NULL || l->sample->failure != NULL)
        return l->sample == NULL;
    return (double)volume(clusters_in(&l->config)) / (double)l->sample->started;
}

static inline bool sample_is_whole(const launch *l)
{
    return l->sample->is_in_order && l->sample->started == volume(clusters_in(&l->config)) &&
           l->sample->failure == NULL && !l->sample->has_skipped_products;
}

#endif
