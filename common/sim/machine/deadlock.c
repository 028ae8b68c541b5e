#include "sim/machine/deadlock.h"

#include "sim/machine/mbarrier.h"
#include "sim/machine/report.h"
#include "sim/machine/warpgroup.h"

static uint64_t mixed_with(uint64_t hash, const void *data, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
        uint32_t word;

        memcpy(&word, (const char *)data + at, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash;
}

/**
 * A hash of all running threads' `pc`, and of the registers and local memory of the warps that have
 * yielded. Sets `waiter` to the warp that a report should name.
 */
static uint64_t fingerprint(const launch *l, const warp **waiter)
{
    const size_t storage_bytes = l->config.program->warp_place_count * sizeof(warp_register);
    uint64_t hash = l->running_count;

    for (size_t i = 0; i < l->running_count * l->blocks_per_cluster; i++) {
        const block *b = &l->clusters[i / l->blocks_per_cluster]->blocks[i % l->blocks_per_cluster];

        for (const warp *w = b->warps; w < b->warps + l->warps_per_block; w++) {
            hash = mixed_with(hash, &b->number, sizeof b->number);
            hash = mixed_with(hash, w->pc, sizeof w->pc);
            if (*waiter == NULL && w->live != 0)
                *waiter = w;
            if (w->yielded == 0)
                continue;
            hash = mixed_with(hash, w->storage, storage_bytes);
            hash = mixed_with(hash, w->stacks, (size_t)WARP_SIZE * l->stack_bytes);
            if (*waiter == NULL || (*waiter)->yielded == 0 || b->number < (*waiter)->block->number)
                *waiter = w;
        }
    }
    return hash;
}

void deadlock_report(const warp *waiter, uint64_t unstarted)
{
    const launch *l = waiter->block->launch;

    warpgroup_explain_deadlock(waiter->block->cluster);
    if (waiter->yielded == 0)
        fault(waiter, instruction_at(waiter, first_lane(waiter->live)), first_lane(waiter->live),
              SIM_LAUNCH_FAILURE,
              "deadlock: this barrier waits for threads that never come.\nCheck its number and its "
              "count of threads, and that all of those reach it.");
    mbarrier_explain_deadlock(waiter);

    const char *cure =
        unstarted > 0
            ? format("The card is full with %zu waiting blocks, so the other %lu cannot "
                     "start.\nBlocks start in any order, and may wait only for those that have "
                     "started. Let each take its number from a counter with atomicAdd, and not "
                     "from blockIdx. For a barrier of the whole grid, use two launches.",
                     l->running_count * l->blocks_per_cluster, unstarted)
            : "\nCheck the value that it waits for, the flag's value before the launch, "
              "and that the writer is not held at a barrier.";

    fault(waiter, waiter->waiting_loop, first_lane(waiter->yielded), SIM_LAUNCH_TIMEOUT,
          "deadlock: this loop waits for a write that no running thread will make.%s%s%s",
          unstarted > 0 ? " " : "", cure, l->holds_up != NULL && unstarted == 0 ? l->holds_up : "");
}

const warp *deadlock_find(const launch *l, deadlock_watch *watch)
{
    if (l->writes != watch->writes) {
        *watch = (deadlock_watch){l->writes};
        return NULL;
    }

    const warp *waiter = NULL;
    const uint64_t now = fingerprint(l, &waiter);
    if (now == watch->fingerprint && waiter != NULL)
        return waiter;

    // Brent's method: to keep the state of rounds 1, 2, 4, ... finds a cycle of any length.
    if ((watch->idle_rounds & (watch->idle_rounds + 1)) == 0)
        watch->fingerprint = now;
    watch->idle_rounds++;
    return NULL;
}
