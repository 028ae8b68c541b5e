/**
 * @file
 * What the checks keep in each warp, block, cluster and grid.
 */
#ifndef SIM_CHECKS_STATE_H
#define SIM_CHECKS_STATE_H

#include "sim/checks/shadow.h"
#include "sim/ptx/program.h"

typedef struct {
    moment all_met; /**< The last collective of all its lanes. */
    moment met[WARP_SIZE]
              [WARP_SIZE]; /**< Up to when each lane has seen each other one's accesses. */
    moment cluster_met, acquired;
} warp_checks;

/** A read that is certain to be reported, unless a write turns it into a race first. */
typedef struct {
    const struct warp *warp;
    const instruction *in;
    unsigned lane;
    label place;
} unwritten_read;

typedef struct {
    shadow shadow;
    moment met, acquired;
    unwritten_read unwritten;
} block_checks;

typedef struct {
    moment started, met;
    moment fenced, fenced_for_device;
} cluster_checks;

typedef struct {
    moment started;
    struct release_list *releases; /**< By the cluster's number. They outlive it. */
    size_t release_list_count;
    bool kernel_returns; /**< Its source has been found to have a `return`. */
} grid_checks;

#endif
