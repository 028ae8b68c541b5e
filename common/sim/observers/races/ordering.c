#include "sim/observers/races/ordering.h"

#include "host/memory.h"
#include "sim/observers/observers.h"

#include <search.h>
#include <stdlib.h>

/** There is one device, so the system's scope is no wider than the device's. */
enum { SCOPES = DEVICE_SCOPE + 1 };

/** The actors of a vector clock. A flag's actor stands for all strong writes to its address. */
#define THREAD_ACTOR(thread) ((uint64_t)(thread) << 2)
#define WARP_ACTOR(thread) ((uint64_t)((thread) / WARP_SIZE) << 2 | 1)
#define BLOCK_ACTOR(thread) ((uint64_t)((thread) >> THREAD_BITS) << 2 | 2)
#define FLAG_ACTOR(data) ((uint64_t)(data) << 2 | 3)

/**
 * Which accesses a warp is ordered after. Its lanes share this record, which can hide a race but
 * never invents one.
 */
typedef struct {
    vector_clock *known;
    /** What the flags that the warp has read carry, by the scope of fence needed to acquire it. */
    vector_clock *seen[SCOPES];
    vector_clock *released[SCOPES]; /**< What the warp's fences have released, by scope. */
    epoch newest_flag; /**< When the newest flag that the warp waited for was written. */
} knowledge;

typedef struct {
    knowledge knows;
    epoch all_met; /**< When all of the warp's lanes last met at a collective. */
    /** `met[a][b]` is the time up to which lane a is ordered after lane b's accesses. */
    epoch met[WARP_SIZE][WARP_SIZE];
} warp_clocks;

typedef struct {
    epoch met;
    /** The past of the warps that have arrived at each named barrier. */
    vector_clock *gathered[NAMED_BARRIERS];
} block_clocks;

typedef struct {
    epoch started;
    /** The past of the warps that have arrived at the barrier: so far, and at its last meeting. */
    vector_clock *arriving, *met;
} cluster_clocks;

typedef struct {
    const void *data; /**< Where the flag's bytes are on the host. */
    uint32_t writer;  /**< The thread that wrote the flag last. */
    /** By scope: for readers in the block of `writer`, in its cluster, and anywhere. */
    vector_clock *carried[SCOPES];
} flag;

struct ordering {
    timekeepers *timekeepers;
    era era;
    epoch now, launch_started;
    // By slot:
    warp_clocks *warps;
    block_clocks *blocks;
    cluster_clocks *clusters;
    size_t warp_count, block_count, cluster_count;
    /** The accesses that any fence has followed, by its scope. This only tells a race's cause. */
    vector_clock *fenced[SCOPES];
    void *flags;     /**< A tree for `tsearch`, of the flags that have carried something. */
    bool has_clocks; /**< False in most launches, whose barriers then have nothing to pass on. */
};

static epoch later(epoch a, epoch b)
{
    return a > b ? a : b;
}

static void forget(knowledge *k)
{
    clock_assign(&k->known, NULL);
    for (int scope = 0; scope < SCOPES; scope++) {
        clock_assign(&k->seen[scope], NULL);
        clock_assign(&k->released[scope], NULL);
    }
    k->newest_flag = 0;
}

static void learn(knowledge *k, const knowledge *from)
{
    clock_join(&k->known, from->known);
    for (int scope = 0; scope < SCOPES; scope++) {
        clock_join(&k->seen[scope], from->seen[scope]);
        clock_join(&k->released[scope], from->released[scope]);
    }
    k->newest_flag = later(k->newest_flag, from->newest_flag);
}

static void forget_meetings(cluster_clocks *c)
{
    clock_assign(&c->arriving, NULL);
    clock_assign(&c->met, NULL);
}

static void forget_groups(block_clocks *b)
{
    for (int number = 0; number < NAMED_BARRIERS; number++)
        clock_assign(&b->gathered[number], NULL);
}

static void free_flag(void *f)
{
    for (int scope = 0; scope < SCOPES; scope++)
        clock_assign(&((flag *)f)->carried[scope], NULL);
    free(f);
}

horizon ordering_horizon(ordering *self, const warp *w)
{
    return (horizon){self->now, self->launch_started,
                     self->clusters[w->block->cluster->slot].started,
                     self->blocks[w->block->slot].met, self->warps[w->slot].all_met};
}

era ordering_era(const ordering *self)
{
    return self->era;
}

static void start_launch(void *state, launch *l)
{
    ordering *self = state;

    self->timekeepers = timekeepers_of(l->device);
    self->era = timekeeper_borrow(self->timekeepers, &self->now);
    self->launch_started = self->now;
}

static void free_state(void *state)
{
    ordering *self = state;

    timekeeper_return(self->timekeepers, self->era, self->now);
    while (self->warp_count > 0)
        forget(&self->warps[--self->warp_count].knows);
    while (self->block_count > 0)
        forget_groups(&self->blocks[--self->block_count]);
    while (self->cluster_count > 0)
        forget_meetings(&self->clusters[--self->cluster_count]);
    for (int scope = 0; scope < SCOPES; scope++)
        clock_assign(&self->fenced[scope], NULL);
    tdestroy(self->flags, free_flag);
    free(self->warps), free(self->blocks), free(self->clusters);
}

static void start_cluster(void *state, const cluster *c)
{
    ordering *self = state;
    const launch *l = c->blocks->launch;

    if (c->slot == self->cluster_count)
        (void)APPEND(self->clusters, self->cluster_count);
    while (self->block_count < self->cluster_count * l->blocks_per_cluster)
        (void)APPEND(self->blocks, self->block_count);
    while (self->warp_count < self->cluster_count * l->warps_per_cluster)
        (void)APPEND(self->warps, self->warp_count);

    // The times that earlier clusters have left in these slots need no clearing: they are older
    // than all that this cluster does.
    self->clusters[c->slot].started = ++self->now;
    forget_meetings(&self->clusters[c->slot]);
    for (size_t i = 0; self->has_clocks && i < l->warps_per_cluster; i++)
        forget(&self->warps[c->warps[i].slot].knows);
    for (unsigned rank = 0; self->has_clocks && rank < l->blocks_per_cluster; rank++)
        forget_groups(&self->blocks[c->blocks[rank].slot]);
}

static void lanes_meet(void *state, const warp *w, lanes group, lanes mask)
{
    ordering *self = state;

    (void)mask;
    self->now++;
    if (group == w->live) {
        self->warps[w->slot].all_met = self->now;
        return;
    }

    epoch seen[WARP_SIZE] = {0};
    FOR_LANES (lane, group) {
        FOR_ALL_LANES (other)
            seen[other] = later(seen[other], self->warps[w->slot].met[lane][other]);
        seen[lane] = self->now;
    }
    FOR_LANES (lane, group)
        memcpy(self->warps[w->slot].met[lane], seen, sizeof seen);
}

static void block_meets(void *state, const warp *leader)
{
    ordering *self = state;
    const block *b = leader->block;
    warp_clocks *const first = &self->warps[b->warps->slot], *const end =
                                                                 first + b->launch->warps_per_block;

    self->blocks[b->slot].met = ++self->now;
    if (!self->has_clocks)
        return;
    for (const warp_clocks *other = first + 1; other < end; other++)
        learn(&first->knows, &other->knows);
    clock_join(&first->knows.known, first->knows.seen[BLOCK_SCOPE]); // A barrier is a fence too.
    for (warp_clocks *other = first + 1; other < end; other++)
        learn(&other->knows, &first->knows);
}

/** Adds to `c` the accesses of their own block that precede the present one of the `active` lanes.
 */
static void add_local_past(const ordering *self, vector_clock **c, const warp *w, lanes active)
{
    const warp_clocks *clocks = &self->warps[w->slot];
    const uint32_t first = thread_id(w, 0);
    const bool is_whole = (w->live & ~active) == 0;

    clock_advance(c, BLOCK_ACTOR(first), self->blocks[w->block->slot].met);
    clock_advance(c, WARP_ACTOR(first), is_whole ? self->now : clocks->all_met);
    FOR_LANES (lane, is_whole ? 0 : active) {
        clock_advance(c, THREAD_ACTOR(first + lane), self->now);
        FOR_LANES (other, ~active)
            if (clocks->met[lane][other] > clocks->all_met)
                clock_advance(c, THREAD_ACTOR(first + other), clocks->met[lane][other]);
    }
}

/** Adds to `c` all accesses that are certain to precede the present one of the `active` lanes. */
static void add_past(ordering *self, vector_clock **c, const warp *w, lanes active)
{
    self->has_clocks = true;
    self->now++;
    clock_join(c, self->warps[w->slot].knows.known);
    add_local_past(self, c, w, active);
}

/** Like add_past(), for a fence or an access that releases. */
static void release_past(ordering *self, vector_clock **c, const warp *w, const instruction *in,
                         lanes active)
{
    add_past(self, c, w, active);
    add_local_past(self, &self->fenced[in->scope < DEVICE_SCOPE ? in->scope : DEVICE_SCOPE], w,
                   active);
}

static void group_gathers(void *state, const warp *w, const instruction *in, unsigned number,
                          lanes active)
{
    ordering *self = state;

    (void)in;
    add_past(self, &self->blocks[w->block->slot].gathered[number], w, active);
}

static void group_meets(void *state, const warp *const *waiters, unsigned count, unsigned number)
{
    ordering *self = state;
    vector_clock **gathered = &self->blocks[waiters[0]->block->slot].gathered[number];

    for (unsigned i = 0; i < count; i++)
        clock_join(&self->warps[waiters[i]->slot].knows.known, *gathered);
    clock_assign(gathered, NULL);
}

static void warp_arrives(void *state, const warp *w, const instruction *in, lanes active)
{
    ordering *self = state;
    vector_clock **arriving = &self->clusters[w->block->cluster->slot].arriving;

    clock_join(arriving, self->warps[w->slot].knows.released[CLUSTER_SCOPE]);
    if (in->flags & RELEASES)
        add_past(self, arriving, w, active);
}

static void cluster_meets(void *state, const cluster *c)
{
    ordering *self = state;
    const launch *l = c->blocks->launch;
    cluster_clocks *clocks = &self->clusters[c->slot];

    for (const warp *w = c->warps; w < c->warps + l->warps_per_cluster; w++)
        if (w->live == 0)
            add_past(self, &clocks->arriving, w, ALL_LANES);
    clock_assign(&clocks->met, clocks->arriving);
}

static void warp_leaves(void *state, const warp *w)
{
    ordering *self = state;

    clock_join(&self->warps[w->slot].knows.known, self->clusters[w->block->cluster->slot].met);
}

static void pass_fence(void *state, const warp *w, const instruction *in, lanes active)
{
    ordering *self = state;
    knowledge *k = &self->warps[w->slot].knows;
    vector_clock *past = NULL;

    for (memory_scope s = 0; (in->flags & ACQUIRES) && s <= in->scope && s <= DEVICE_SCOPE; s++)
        clock_join(&k->known, k->seen[s]);
    if (in->flags & RELEASES)
        release_past(self, &past, w, in, active);
    for (memory_scope s = 0; s <= in->scope && s <= DEVICE_SCOPE; s++)
        clock_join(&k->released[s], past);
    clock_assign(&past, NULL);
}

static int compare_flags(const void *a, const void *b)
{
    const char *first = ((const flag *)a)->data, *second = ((const flag *)b)->data;

    return (first > second) - (first < second);
}

static flag *find_flag(ordering *self, const void *data)
{
    flag **found = tfind(&(flag){data}, &self->flags, compare_flags);

    return found != NULL ? *found : NULL;
}

static flag *find_or_add_flag(ordering *self, const void *data)
{
    flag *f = find_flag(self, data);

    if (f != NULL)
        return f;
    f = allocate(1, sizeof *f);
    f->data = data;
    tsearch(f, &self->flags, compare_flags);
    return f;
}

void ordering_read_flag(ordering *self, const warp_access *a, unsigned lane,
                        const access_record *written)
{
    knowledge *k = &self->warps[a->warp->slot].knows;
    const flag *f = find_flag(self, a->data[lane]);

    if (a->in->steers) {
        self->has_clocks = true;
        k->newest_flag = later(k->newest_flag, written->time);
        clock_advance(&k->known, FLAG_ACTOR(a->data[lane]), ++self->now);
    }
    if (f == NULL)
        return;

    const memory_scope needed = scope_between(a->warp, f->writer);
    for (int s = needed; a->in->scope >= needed && s < SCOPES; s++)
        clock_join(a->in->flags & ACQUIRES ? &k->known : &k->seen[needed], f->carried[s]);
}

void ordering_write_flag(ordering *self, const warp_access *a, unsigned lane, bool continues)
{
    const knowledge *k = &self->warps[a->warp->slot].knows;
    flag *f = find_flag(self, a->data[lane]);
    vector_clock *past = NULL;

    if (a->in->flags & RELEASES)
        release_past(self, &past, a->warp, a->in, a->is_uniform ? a->active : 1U << lane);
    if (f == NULL && past == NULL && k->released[BLOCK_SCOPE] == NULL)
        return;
    if (f == NULL)
        f = find_or_add_flag(self, a->data[lane]);
    for (memory_scope s = 0; s <= DEVICE_SCOPE; s++) {
        if (!continues || s < scope_between(a->warp, f->writer))
            clock_assign(&f->carried[s], NULL);
        if (s <= a->in->scope) {
            clock_join(&f->carried[s], k->released[s]);
            clock_join(&f->carried[s], past);
        }
    }
    f->writer = thread_id(a->warp, lane);
    clock_assign(&past, NULL);
}

void ordering_complete_copy(ordering *self, const void *mbarrier, const access_record *start)
{
    flag *f = find_or_add_flag(self, mbarrier);

    self->has_clocks = true;
    for (memory_scope s = 0; s <= CLUSTER_SCOPE; s++)
        clock_advance(&f->carried[s], THREAD_ACTOR(start->thread), start->time + 1);
}

bool ordering_covers(const vector_clock *c, const access_record *r)
{
    return c != NULL && (r->time < clock_time(c, WARP_ACTOR(r->thread)) ||
                         r->time < clock_time(c, BLOCK_ACTOR(r->thread)) ||
                         r->time < clock_time(c, THREAD_ACTOR(r->thread)));
}

bool ordering_follows(ordering *self, const warp *w, unsigned lane, const access_record *earlier)
{
    const warp_clocks *clocks = &self->warps[w->slot];
    const uint32_t apart = thread_id(w, lane) ^ earlier->thread;

    if (apart == 0 ||
        (apart >> THREAD_BITS == 0 && earlier->time < self->blocks[w->block->slot].met) ||
        (apart < WARP_SIZE &&
         earlier->time < later(clocks->all_met, clocks->met[lane][earlier->thread % WARP_SIZE])) ||
        ordering_covers(clocks->knows.known, earlier))
        return true;
    for (int scope = 0; scope < SCOPES; scope++)
        if (ordering_covers(clocks->knows.seen[scope], earlier))
            return true;
    return false;
}

bool ordering_has_awaited(ordering *self, const warp *w, const void *data, epoch time)
{
    const knowledge *k = &self->warps[w->slot].knows;
    epoch awaited = clock_time(k->known, FLAG_ACTOR(data));

    for (int scope = 0; scope < SCOPES && awaited <= time; scope++)
        awaited = clock_time(k->seen[scope], FLAG_ACTOR(data));
    return time < awaited;
}

vector_clock *ordering_past(ordering *self, const warp *w, lanes active)
{
    vector_clock *past = NULL;

    add_past(self, &past, w, active);
    return past;
}

void ordering_meet_warp(ordering *self, const warp *w)
{
    lanes_meet(self, w, w->live, w->live);
}

order ordering_of(ordering *self, const warp_access *a, unsigned lane, const access_record *earlier)
{
    const warp *w = a->warp;
    const warp_clocks *clocks = &self->warps[w->slot];
    const knowledge *k = &clocks->knows;

    if (thread_id(w, 0) / WARP_SIZE == earlier->thread / WARP_SIZE &&
        earlier->time < clocks->met[thread_lane(a, lane)][earlier->thread % WARP_SIZE])
        return ORDERED;
    if (ordering_covers(k->known, earlier) ||
        ((w->code[earlier->pc].flags & IS_ORDERED) &&
         earlier->time < clock_time(k->known, FLAG_ACTOR(a->data[lane]))))
        return ORDERED;

    // A reader's fence only drops stale lines from L1, so only a load that L1 may serve needs it.
    const bool may_be_stale = a->kind == READS && !(a->in->flags & (IS_ORDERED | SKIPS_L1));
    for (int scope = 0; scope < SCOPES; scope++)
        if (ordering_covers(k->seen[scope], earlier))
            return may_be_stale ? NOT_ACQUIRED : ORDERED;
    if (k->newest_flag < earlier->time)
        return UNORDERED;
    for (int scope = DEVICE_SCOPE; scope >= 0; scope--)
        if (ordering_covers(self->fenced[scope], earlier))
            return scope >= (int)scope_between(w, earlier->thread) ? NOT_CARRIED
                                                                   : FENCED_TOO_NARROWLY;
    return NOT_FENCED;
}

const observer ordering_observer = {
    .state_bytes = sizeof(ordering),
    .free_state = free_state,
    .launch_starts = start_launch,
    .cluster_starts = start_cluster,
    .fence_passed = pass_fence,
    .lanes_meet = lanes_meet,
    .block_meets = block_meets,
    .group_gathers = group_gathers,
    .group_meets = group_meets,
    .warp_arrives = warp_arrives,
    .cluster_meets = cluster_meets,
    .warp_leaves = warp_leaves,
};
