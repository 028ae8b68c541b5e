#include "sim/machine/schedule.h"

#include "sim/machine/barrier.h"
#include "sim/machine/bulk_copy.h"
#include "sim/machine/deadlock.h"
#include "sim/machine/pace.h"
#include "sim/machine/sample.h"
#include "sim/machine/warp.h"
#include "sim/machine/warpgroup.h"

#include <stdlib.h>

enum { IDLE_ROUNDS_OF_A_WAIT = 16 };

/** Why a cluster is having its turn. That decides whose turn comes next. */
typedef enum {
    NO_TURN,
    /**
     * Blocks that draw tickets for their work would do it in the same order, whichever starts
     * first. So unless the order is forward, the first cluster becomes a *straggler*: it is held up
     * after its first atomic, as it may be on a card.
     */
    STRAGGLERS_TURN,
    NEWCOMERS_TURN,
    /**
     * One waiter runs after each start, so that a wait that can end too soon does so. To run all
     * waiters each time would take quadratic time.
     */
    ONE_WAITERS_TURN,
    ALL_WAITERS_TURN,
} turn_kind;

/** A turn consists of passes over the cluster's warps. */
typedef struct {
    unsigned block, warp; /**< The next to run. */
    uint64_t writes_before;
    bool has_released_barrier;
} pass;

typedef struct schedule {
    uint64_t total, started; /**< In clusters. */
    size_t room;             /**< How many blocks may run at once. */
    size_t stragglers;       /**< 0 or 1. A straggler is first among the running clusters. */
    size_t waiting;          /**< How many clusters were running at the last choose_turn(). */
    turn_kind turn;
    size_t place; /**< The index in the launch's `clusters` of the one that has the turn. */
    pass pass;
    deadlock_watch watch;
    const warp *deadlocked; /**< The warp to name in a report, if the last turn found a deadlock. */
    bool shows_pace;
    pace pace;
} schedule;

static cluster *new_cluster(launch *l)
{
    cluster *c = arena_allocate(&l->memory, 1, sizeof *c);

    c->slot = l->cluster_count;
    c->blocks = arena_allocate(&l->memory, l->blocks_per_cluster, sizeof *c->blocks);
    c->warps = arena_allocate(&l->memory, l->warps_per_cluster, sizeof *c->warps);
    for (size_t rank = 0; rank < l->blocks_per_cluster; rank++) {
        block *b = &c->blocks[rank];

        *b = (block){.launch = l, .cluster = c, .slot = c->slot * l->blocks_per_cluster + rank};
        b->shared = arena_allocate(&l->memory, l->shared_bytes, 1);
        b->warps = &c->warps[rank * l->warps_per_block];
        for (unsigned i = 0; i < l->warps_per_block; i++)
            warp_create(&b->warps[i], b, i);
    }
    return c;
}

static void start_cluster(launch *l, uint64_t number)
{
    const unsigned threads = (unsigned)volume(l->config.block_size);

    if (l->running_count == l->cluster_count) {
        cluster *fresh = new_cluster(l);

        *ARENA_APPEND(&l->memory, l->clusters, l->cluster_count) = fresh;
    }

    cluster *c = l->clusters[l->running_count++];
    c->live_threads = threads * l->blocks_per_cluster;
    c->threads_arrived = c->work_count = 0;
    c->has_stalled = false;
    for (unsigned rank = 0; rank < l->blocks_per_cluster; rank++) {
        block *b = &c->blocks[rank];

        b->number = number * l->blocks_per_cluster + rank;
        b->index = block_index(&l->config, b->number);
        b->live_threads = threads;
        b->interval = 0;
        b->mbarrier_count = 0;
        memset(b->threads_gone_on, 0, sizeof b->threads_gone_on);
        memset(b->shared, 0xff, l->shared_bytes); // NaN, so that a use of unwritten memory shows.
        memset(b->shared, 0, l->config.program->reserved_shared_bytes);
        for (unsigned i = 0; i < l->warps_per_block; i++)
            warp_start(&b->warps[i]);
    }
    ANNOUNCE(l, cluster_starts, c);
}

/**
 * Permutes the numbers below `total` by cycle walking: a permutation of the numbers below a power
 * of two is repeated until its result is below `total`.
 */
static uint64_t shuffled(uint64_t number, uint64_t total, uint64_t seed)
{
    const int bits = 64 - __builtin_clzll(total);

    do {
        for (int round = 0; round < 4; round++) {
            number = (number * 0x9e3779b97f4a7c15 + (seed >> 8 * round)) & low_bits(bits);
            number ^= number >> (bits + 1) / 2;
        }
    } while (number >= total);
    return number;
}

/** Sets `number` to the cluster to start after `ticket` others. False if no more are to run. */
static bool choose_cluster(const launch *l, uint64_t ticket, uint64_t *number)
{
    const schedule *s = l->schedule;
    const block_order order = l->device->settings.order;

    if (ticket >= s->total)
        return false;
    if (is_sampled(l))
        return sample_next(l, number);
    if (l->sample != NULL)
        l->sample->started++;
    *number = order == ORDER_FORWARD   ? ticket
              : order == ORDER_REVERSE ? s->total - 1 - ticket
                                       : shuffled(ticket, s->total, l->team->order_seed);
    return true;
}

static void begin_turn(launch *l, turn_kind kind, size_t place)
{
    l->schedule->turn = kind;
    l->schedule->place = place;
    l->schedule->pass = (pass){.writes_before = l->writes};
}

/** Starts a cluster if there is room for one, or else a round of turns for all that wait. */
static void choose_turn(launch *l)
{
    schedule *s = l->schedule;
    uint64_t number;

    s->waiting = l->running_count;
    if (s->started == s->total ||
        (s->waiting > 0 && s->waiting * l->blocks_per_cluster >= s->room)) {
        s->stragglers = 0;
        begin_turn(l, ALL_WAITERS_TURN, s->waiting - 1);
        return;
    }

    const uint64_t ticket = l->team->started++;
    if (!choose_cluster(l, ticket, &number)) {
        s->started = s->total;
        return;
    }
    s->started = ticket + 1;
    start_cluster(l, number);
    begin_turn(l,
               ticket == 0 && l->device->settings.order != ORDER_FORWARD && !is_sampled(l)
                   ? STRAGGLERS_TURN
                   : NEWCOMERS_TURN,
               s->waiting);
}

/** False if the launch must pause first. */
static bool finish_pass(const launch *l, cluster *c, pass *p)
{
    for (; p->block < l->blocks_per_cluster; p->block++, p->warp = 0) {
        block *b = &c->blocks[p->block];

        if (l->device->settings.runs_in_lockstep)
            warps_run_in_lockstep(b);
        else
            for (; p->warp < l->warps_per_block; p->warp++)
                if (!warp_run(&b->warps[p->warp]))
                    return false;
        p->has_released_barrier |=
            barrier_release(b) || (b->has_group_barriers && group_barriers_release(b));
        p->has_released_barrier |= warpgroups_release(b);
    }
    p->has_released_barrier |= cluster_barrier_release(c);
    return true;
}

/** False if the launch must pause first. */
static bool finish_turn(launch *l)
{
    schedule *s = l->schedule;
    cluster *c = l->clusters[s->place];

    for (bool has_advanced = true; has_advanced && c->live_threads > 0;) {
        if (!finish_pass(l, c, &s->pass))
            return false;
        has_advanced = s->pass.has_released_barrier || l->writes != s->pass.writes_before;
        c->has_stalled = !has_advanced;
        s->pass = (pass){.writes_before = l->writes};
        if (s->turn == STRAGGLERS_TURN && l->has_made_atomic)
            break;
    }
    if (c->live_threads > 0) {
        ANNOUNCE(l, cluster_stalls, c);
        return true;
    }
    ANNOUNCE(l, cluster_ends, c);
    l->clusters[s->place] = l->clusters[--l->running_count];
    l->clusters[l->running_count] = c;
    l->deadline = l->steps + l->device->settings.step_limit;
    return true;
}

/** Begins the turn, if any, that follows the one just ended. Returns a deadlocked warp or NULL. */
static const warp *follow_turn(launch *l)
{
    schedule *s = l->schedule;
    const turn_kind ended = s->turn;

    s->turn = NO_TURN;
    // A straggler that has changed nothing only waits for others, and gets turns like any waiter.
    if (ended == STRAGGLERS_TURN)
        s->stragglers = l->running_count > 0 && l->has_made_atomic && l->writes > 0;
    else if (ended == NEWCOMERS_TURN && s->waiting > s->stragglers)
        begin_turn(l, ONE_WAITERS_TURN,
                   s->stragglers + (s->started - 1) % (s->waiting - s->stragglers));
    else if (ended == ALL_WAITERS_TURN && s->place > 0)
        begin_turn(l, ALL_WAITERS_TURN, s->place - 1);
    else if (ended == ALL_WAITERS_TURN && l->running_count == s->waiting)
        return deadlock_find(l, &s->watch);
    return NULL;
}

void schedule_report_deadlock(const launch *l)
{
    const schedule *s = l->schedule;

    if (s->deadlocked != NULL)
        deadlock_report(s->deadlocked, (s->total - s->started) * l->blocks_per_cluster);
}

launch_status schedule_run(launch *l, bool may_wait)
{
    schedule *s = l->schedule;

    while ((s->started < s->total || l->running_count > 0) && !l->team->has_failed) {
        if (s->turn == NO_TURN) {
            choose_turn(l);
            continue;
        }
        if (!finish_turn(l))
            return LAUNCH_IS_PAUSED;

        s->deadlocked = follow_turn(l);
        if (!may_wait)
            schedule_report_deadlock(l);
        // A loop that counts its tries is never deadlocked, and may still wait for another launch.
        if (s->deadlocked != NULL || (may_wait && s->watch.idle_rounds >= IDLE_ROUNDS_OF_A_WAIT)) {
            s->watch = (deadlock_watch){l->writes}; // Another launch may write in the meantime.
            return LAUNCH_IS_WAITING;
        }
        if (s->shows_pace)
            pace_show(&s->pace, l, (double)s->started / (double)s->total);
    }
    ANNOUNCE(l, launch_stops, l);
    return LAUNCH_HAS_ENDED;
}

static size_t room_for_blocks(const launch *l)
{
    const card_model *card = &l->device->card;

    if (l->device->settings.resident_limit > 0 && !l->config.is_cooperative)
        return (size_t)l->device->settings.resident_limit * l->blocks_per_cluster;
    return (size_t)card->sm_count *
           blocks_per_sm(card, l->warps_per_block * WARP_SIZE, l->shared_bytes, 0);
}

void schedule_create(launch *l, bool shows_pace)
{
    l->schedule = arena_allocate(&l->memory, 1, sizeof *l->schedule);
    *l->schedule = (schedule){volume(clusters_in(&l->config)), .room = room_for_blocks(l),
                              .shows_pace = shows_pace, .pace = pace_start()};
}

void schedule_free(launch *l)
{
    pace_end(&l->schedule->pace);
    for (size_t i = 0; i < l->cluster_count; i++) {
        cluster *c = l->clusters[i];

        bulk_copies_free(c);
        for (unsigned rank = 0; rank < l->blocks_per_cluster; rank++)
            free(c->blocks[rank].mbarriers);
        for (unsigned k = 0; k < l->warps_per_cluster; k++)
            warp_destroy(&c->warps[k]);
    }
}
