#include "sim/observers/races/async_races.h"

#include "host/memory.h"
#include "sim/machine/warpgroup.h"
#include "sim/observers/races/async_reports.h"

#include <stdlib.h>

/** A warpgroup's products end in order, so its last reader stands for the others. */
enum { COPY_READER = MAX_BLOCK_THREADS / WARPGROUP_THREADS, READERS };

/** The work that has touched a chunk, by its number. 0 stands for none. */
typedef struct {
    uint32_t filler, readers[READERS];
    /** The warps whose `wgmma` are known to follow the threads' writes to the chunk. */
    uint32_t checked_warps;
    bool is_touched_by_threads, is_written_by_threads; /**< Since it was last filled. */
} chunk;

typedef struct {
    chunk *chunks; /**< Of all its blocks, one after another. */
    work_record *works;
    size_t work_count;
} cluster_works;

struct async_races {
    const launch *launch;
    ordering *ordering;
    const clash_log *log;
    proxy_fences fences;
    cluster_works *clusters; /**< By slot. */
    size_t cluster_count, chunks_per_block;
    bool lacks_fence, has_other_swizzle; /**< Each of these is reported only once. */
};

async_races *async_races_create(const launch *l, ordering *o, const clash_log *log)
{
    if (!has_async_work(l->config.program))
        return NULL;

    async_races *self = allocate(1, sizeof *self);
    *self = (async_races){l, o, log, .chunks_per_block = l->shared_bytes / CHUNK_BYTES + 1};
    return self;
}

void async_races_free(async_races *self)
{
    for (size_t i = 0; i < self->cluster_count; i++) {
        free(self->clusters[i].chunks);
        free(self->clusters[i].works);
    }
    free(self->clusters);
    proxy_fences_free(&self->fences);
    free(self);
}

void async_races_start_cluster(async_races *self, const cluster *c)
{
    const size_t count = self->chunks_per_block * self->launch->blocks_per_cluster;

    if (c->slot == self->cluster_count)
        APPEND(self->clusters, self->cluster_count)->chunks = allocate(count, sizeof(chunk));
    memset(self->clusters[c->slot].chunks, 0, count * sizeof(chunk));
    self->clusters[c->slot].work_count = 0;
}

void async_races_pass_fence(async_races *self, const warp *w, const instruction *in, lanes active)
{
    proxy_fences_add(&self->fences, self->ordering, w, in, active);
}

static cluster_works *works_of(async_races *self, const warp *w)
{
    return &self->clusters[w->block->cluster->slot];
}

static work_record *record_of(async_races *self, const warp *w, uint32_t number)
{
    return &works_of(self, w)->works[number - 1];
}

/** The mbarrier's `init` is its last plain store, which its first arrival has moved. */
static void check_mbarrier(async_races *self, const async_work *copy, shadow *s)
{
    const epoch fresh = ordering_horizon(self->ordering, copy->warp).cluster_started;

    if (s->lines == NULL)
        return;

    const cell *c =
        shadow_cell(s, (size_t)(copy->mbarrier - copy->receiver->shared) >> s->cell_bits);
    const access_record *const candidates[] = {&c->write, &c->first_read};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const access_record *r = candidates[i];

        if (r->time >= fresh && (copy->warp->code[r->pc & ~IN_FLIGHT].flags & IS_STORE) &&
            !ordering_follows(self->ordering, copy->warp, copy->lane, r))
            report_unready_mbarrier(copy, r);
    }
}

/** The time of the work's start or wait. The lanes of a warp meet at those of a `wgmma`. */
static epoch time_of(async_races *self, const async_work *work)
{
    const epoch now = ordering_horizon(self->ordering, work->warp).now;

    for (int i = 0; work->in->is_matrix && i < WARPGROUP_WARPS; i++)
        ordering_meet_warp(self->ordering, work->warp + i);
    return now;
}

void async_races_start_work(async_races *self, const async_work *work, shadow *of_receiver)
{
    cluster_works *c = works_of(self, work->warp);
    const access_record start = {time_of(self, work), thread_id(work->warp, work->lane),
                                 (uint32_t)(work->in - work->warp->code)};

    *APPEND(c->works, c->work_count) = (work_record){*work, start};
    if (of_receiver != NULL)
        check_mbarrier(self, work, of_receiver);
}

void async_races_finish_reads(async_races *self, const async_work *work)
{
    record_of(self, work->warp, work->number)->read_at = time_of(self, work);
}

void async_races_finish_work(async_races *self, const async_work *work)
{
    work_record *r = record_of(self, work->warp, work->number);

    r->ended_at = ordering_horizon(self->ordering, work->warp).now;
    if (work->mbarrier != NULL)
        ordering_complete_copy(self->ordering, work->mbarrier, &r->start);
}

/** Whether the thread is ordered after the wait that ends the work's use of shared memory. */
static bool follows_work(async_races *self, const async_clash *c, const work_record *r)
{
    const unsigned lane = thread_lane(c->access, c->piece);

    if (r->work.mbarrier != NULL)
        return r->ended_at != 0 &&
               ordering_has_awaited(self->ordering, c->warp, r->work.mbarrier, r->ended_at);
    // A warpgroup's four warps read an operand together, so the wait of one stands for them all.
    for (int i = 0; r->read_at != 0 && i < (r->work.in->is_matrix ? WARPGROUP_WARPS : 1); i++)
        if (ordering_follows(self->ordering, c->warp, lane,
                             &(access_record){r->read_at, r->start.thread + i * WARP_SIZE}))
            return true;
    return false;
}

static bool is_filled(const chunk *ch)
{
    return ch->filler != 0 || ch->is_written_by_threads;
}

/** The last filler and readers that an access has been checked against. Most chunks share them. */
typedef struct {
    uint32_t filler, readers[READERS];
} checked_works;

static void check_against_works(async_races *self, const async_clash *c, const chunk *ch,
                                checked_works *checked)
{
    const warp_access *a = c->access;

    for (int i = 0; a->kind != READS && i < READERS; i++) {
        if (ch->readers[i] == 0 || ch->readers[i] == checked->readers[i])
            continue;

        const work_record *reader = record_of(self, c->warp, checked->readers[i] = ch->readers[i]);
        if (!follows_work(self, c, reader))
            report_unfinished_read(c, reader, is_filled(ch));
    }
    if (ch->filler != 0 && ch->filler != checked->filler) {
        const work_record *copy = record_of(self, c->warp, checked->filler = ch->filler);
        const bool both_reduce = a->kind == UPDATES && (copy->work.in->flags & IS_ATOMIC);

        if (!both_reduce && !follows_work(self, c, copy))
            report_unfinished_fill(c, copy);
        if (a->work != NULL && a->in->is_matrix && copy->work.in->vector_length > 0 &&
            copy->work.swizzle_bytes != a->work->swizzle_bytes && !ch->is_written_by_threads &&
            !self->has_other_swizzle) {
            self->has_other_swizzle = true;
            report_other_swizzle(c, copy);
        }
    }
}

static void check_fence(async_races *self, const async_clash *c, const access_record *write)
{
    if (self->lacks_fence || self->launch->has_pipeline_hazard)
        return;

    const fence_finding found = proxy_fences_find(&self->fences, self->ordering, write,
                                                  c->extent->shared_by != NULL ? SHARED : GLOBAL,
                                                  c->warp, thread_lane(c->access, c->piece));
    self->lacks_fence = found != FENCE_IS_BETWEEN;
    if (self->lacks_fence)
        report_missing_proxy_fence(c, write, found);
}

/** Checks asynchronous work against the threads' accesses to the chunk at `offset`. */
static void check_against_threads(async_races *self, const async_clash *c, const chunk *ch,
                                  shadow *s, size_t offset)
{
    const epoch fresh = ordering_horizon(self->ordering, c->warp).cluster_started;
    const bool writes = c->access->kind != READS;
    cell *cells = shadow_cell(s, offset >> s->cell_bits);

    for (cell *at = cells; at < cells + (CHUNK_BYTES >> s->cell_bits); at++) {
        const access_record *const earlier[] = {&at->write, &at->first_read, &at->last_read};

        for (size_t i = 0; i < (writes ? COUNT_OF(earlier) : 1); i++) {
            if (earlier[i]->time < fresh)
                continue;
            if ((earlier[i]->pc & IN_FLIGHT) ||
                !ordering_follows(self->ordering, c->warp, thread_lane(c->access, c->piece),
                                  earlier[i]))
                report_unordered_thread(c, earlier[i], is_filled(ch));
            else if (earlier[i] == &at->write)
                check_fence(self, c, earlier[i]);
        }
        if (writes) // Whatever follows the copy follows these accesses too.
            *at = (cell){0};
    }
}

static void record(chunk *ch, const warp_access *a)
{
    if (a->work == NULL) {
        ch->is_touched_by_threads = true;
        ch->is_written_by_threads |= a->kind != READS;
        ch->checked_warps &= a->kind == READS ? UINT32_MAX : 0;
    } else if (a->kind == READS) {
        ch->readers[a->in->is_matrix ? a->warp->index / WARPGROUP_WARPS : COPY_READER] =
            a->work->number;
    } else {
        *ch = (chunk){a->work->number};
    }
}

void async_races_check(async_races *self, const warp_access *a, const extent *e, lanes these,
                       shadow *s)
{
    const size_t rank = e->shared_by - e->shared_by->cluster->blocks;
    chunk *chunks = &works_of(self, a->warp)->chunks[rank * self->chunks_per_block];
    const uint64_t origin = e->address - e->shared_offset;
    const unsigned warp_count = a->work != NULL ? a->work->warp_count : 1;
    async_clash c = {self->log, a, e, .now = ordering_horizon(self->ordering, a->warp).now};

    if (a->kind == LANDS)
        return;
    for (c.warp = a->warp; c.warp < a->warp + warp_count; c.warp++) {
        const uint32_t own_bit = a->work != NULL && a->in->is_matrix ? 1U << c.warp->index : 0;
        checked_works checked = {0};

        FOR_LANES (piece, these) {
            const size_t index = (a->addresses[piece] - origin) / CHUNK_BYTES;
            chunk *ch = &chunks[index];

            c.piece = piece;
            if (a->work != NULL && ch->filler == a->work->number)
                continue; // A chunk at a tensor's edge comes in several pieces.
            if (a->work ==
                NULL) // A thread may have waited for its own copy, and its neighbour not.
                checked.readers[COPY_READER] = 0;
            check_against_works(self, &c, ch, &checked);
            if (a->work != NULL && !(ch->checked_warps & own_bit) &&
                (a->kind == READS ? ch->is_written_by_threads : ch->is_touched_by_threads))
                check_against_threads(self, &c, ch, s, index * CHUNK_BYTES);
            ch->checked_warps |= own_bit;
            record(ch, a);
        }
    }
}

void async_races_check_fence(async_races *self, const warp_access *a, const extent *e,
                             unsigned piece, const access_record *write)
{
    if (!a->warp->code[write->pc & ~IN_FLIGHT].is_async &&
        ordering_follows(self->ordering, a->warp, a->work->lane, write))
        check_fence(self, &(async_clash){self->log, a, e, a->warp, piece}, write);
}
