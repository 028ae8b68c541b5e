#include "sim/machine/bulk_copy.h"

#include "host/memory.h"
#include "sim/machine/addresses.h"
#include "sim/machine/events.h"
#include "sim/machine/report.h"
#include "sim/machine/rules.h"
#include "sim/ptx/float_format.h"

#include <stdlib.h>

enum { TF32_DROPPED_BITS = 13 };

static cluster *cluster_of(const bulk_copy *copy)
{
    return copy->work.warp->block->cluster;
}

bulk_copy *bulk_copy_create(warp *w, const instruction *in, unsigned lane)
{
    cluster *c = w->block->cluster;
    bulk_copy *copy = allocate(1, sizeof *copy);

    copy->work = async_work_of(w, in, lane, w->bulk_groups_committed[lane]);
    c->copies = grow(c->copies, c->copy_count, sizeof(bulk_copy *));
    return c->copies[c->copy_count++] = copy;
}

void bulk_copy_add_piece(bulk_copy *copy, uint64_t to, uint64_t from, unsigned bytes)
{
    copy_piece *piece = APPEND(copy->pieces, copy->piece_count);

    *piece = (copy_piece){to, from, bytes};
    for (unsigned i = 0; from == 0 && i < CHUNK_BYTES; i += sizeof copy->fill)
        memcpy(piece->data + i, &copy->fill, sizeof copy->fill);
}

/** Up to 32 pieces that can be the lanes of one access. */
typedef struct {
    copy_piece *pieces;
    unsigned count;
} batch;

/** The batch after `last`, or the first one if `last` is all zeros. After the end it is empty. */
static batch next_batch(const bulk_copy *copy, batch last)
{
    const size_t done = last.pieces != NULL ? last.pieces + last.count - copy->pieces : 0;
    batch b = {done < copy->piece_count ? &copy->pieces[done] : NULL};

    while (b.count < WARP_SIZE && done + b.count < copy->piece_count &&
           b.pieces[b.count].bytes == b.pieces->bytes &&
           (b.pieces[b.count].from == 0) == (b.pieces->from == 0))
        b.count++;
    return b;
}

#define FOR_BATCHES(b, copy) \
    for (batch b = next_batch(copy, (batch){0}); b.count > 0; b = next_batch(copy, b))

/** Resolves the batch's sources if `kind` is `READS`, and else its destinations. */
static void resolve(warp_access *a, const bulk_copy *copy, batch b, access_kind kind)
{
    const async_work *work = &copy->work;

    access_begin(a, work->warp, work->in, (lanes)low_bits(b.count), kind, b.pieces->bytes);
    a->work = work;
    FOR_ALL_LANES (lane) {
        const copy_piece *piece = &b.pieces[(unsigned)lane < b.count ? lane : 0];

        a->addresses[lane] = kind == READS ? piece->from : piece->to;
    }
    access_resolve(a);
}

static bool reads_shared_memory(const bulk_copy *copy)
{
    return copy->work.in->source_space == SHARED;
}

static void read_source(bulk_copy *copy)
{
    warp_access a;

    if (copy->has_read)
        return;
    copy->has_read = true;
    FOR_BATCHES (b, copy) {
        if (b.pieces->from == 0)
            continue;
        resolve(&a, copy, b, READS);
        FOR_LANES (lane, a.active)
            memcpy(b.pieces[lane].data, a.data[lane], a.bytes);
    }
}

void bulk_copy_start(bulk_copy *copy)
{
    launch *l = copy->work.warp->block->launch;
    const instruction *in = copy->work.in;
    warp_access a;

    ANNOUNCE(l, async_work_starts, &copy->work);
    FOR_BATCHES (b, copy) {
        if (b.pieces->from != 0 && !copy->work.repeats_multicast) {
            resolve(&a, copy, b, READS);
            require_spaces(&a, spaces_reached_through(in->source_space));
            access_finish(&a);
        }
        resolve(&a, copy, b, copy->reduces ? UPDATES : RESERVES);
        require_spaces(&a, 1U << in->space);
        // Reductions need no order among themselves, so one to global memory reserves nothing.
        if (!copy->reduces || copy->work.receiver != NULL)
            access_finish(&a);
    }
    if (!reads_shared_memory(copy))
        read_source(copy);
    l->writes++; // A thread that waits for this copy can now go on.
}

bulk_copy *bulk_copy_counted_by(const cluster *c, const uint8_t *mbarrier)
{
    for (size_t i = 0; i < c->copy_count; i++)
        if (c->copies[i]->work.mbarrier == mbarrier)
            return c->copies[i];
    return NULL;
}

static void write_piece(const bulk_copy *copy, const copy_piece *piece, uint8_t *to)
{
    const unsigned element_bytes = copy->update.type.bits / 8;

    if (!copy->reduces && !(copy->rounds_to_tf32 && piece->from != 0)) {
        memcpy(to, piece->data, piece->bytes);
        return;
    }
    for (unsigned i = 0; i < piece->bytes; i += element_bytes) {
        uint64_t old = 0, value = 0;

        memcpy(&old, to + i, element_bytes);
        memcpy(&value, piece->data + i, element_bytes);
        value = copy->reduces ? atomic_result(copy->update, old, value, 0)
                              : float_encode(as_f32(value), TF32, 0) & ~low_bits(TF32_DROPPED_BITS);
        memcpy(to + i, &value, element_bytes);
    }
}

static void remove_copy(bulk_copy *copy)
{
    cluster *c = cluster_of(copy);
    size_t kept = 0;

    for (size_t i = 0; i < c->copy_count; i++)
        if (c->copies[i] != copy)
            c->copies[kept++] = c->copies[i];
    c->copy_count = kept;
    free(copy->pieces);
    free(copy);
}

void bulk_copy_land(bulk_copy *copy)
{
    launch *l = copy->work.warp->block->launch;
    const bool updates_global = copy->reduces && copy->work.receiver == NULL;
    const bool needs_lock = updates_global && l->team->is_parallel;
    warp_access a;

    if (!copy->has_read)
        ANNOUNCE(l, async_work_has_read, &copy->work);
    read_source(copy);
    FOR_BATCHES (b, copy) {
        resolve(&a, copy, b, updates_global ? UPDATES : LANDS);
        access_finish(&a);
        if (needs_lock)
            os_lock(l->device->mutex);
        FOR_LANES (lane, a.active)
            write_piece(copy, &b.pieces[lane], a.data[lane]);
        if (needs_lock)
            os_unlock(l->device->mutex);
    }
    ANNOUNCE(l, async_work_ends, &copy->work);
    l->writes++;
    remove_copy(copy);
}

void bulk_copies_wait(const warp *w, lanes active, unsigned groups_left, bool only_reads)
{
    const cluster *c = w->block->cluster;

    for (size_t i = 0; i < c->copy_count;) {
        bulk_copy *copy = c->copies[i];
        const async_work *work = &copy->work;
        const bool is_due = work->warp == w && work->receiver == NULL &&
                            (active >> work->lane & 1) &&
                            work->group + groups_left < w->bulk_groups_committed[work->lane];

        if (is_due && !only_reads) {
            bulk_copy_land(copy);
            continue;
        }
        if (is_due && !copy->has_read) {
            read_source(copy);
            ANNOUNCE(w->block->launch, async_work_has_read, work);
        }
        i++;
    }
}

static void report_unfinished(const bulk_copy *copy, const block *ending)
{
    const async_work *work = &copy->work;
    const culprit who = culprit_of(work->warp, work->in, work->lane);

    if (work->receiver == ending)
        pipeline_hazard(who, "the block ends while this copy is still writing its shared memory, "
                             "which another block may get next.\nWait for the copy's mbarrier, or "
                             "start no copy for a tile that nothing will use.");
    else if (work->receiver != NULL)
        pipeline_hazard(who, "the block ends while this copy is still reading its shared memory.\n"
                             "Let the receiver wait for the copy's mbarrier, and end the kernel "
                             "with a cluster.sync().");
    else
        pipeline_hazard(
            who,
            "the block ends while this copy may still be reading its shared memory, which another "
            "block may get next.\nBefore it ends, the thread that has started the copy must %s"
            "cp.async.bulk.wait_group.read 0.",
            work->group == work->warp->bulk_groups_committed[work->lane]
                ? "commit it with cp.async.bulk.commit_group, and then run "
                : "run ");
}

void bulk_copies_end_block(const block *b)
{
    const cluster *c = b->cluster;

    for (size_t i = 0; i < c->copy_count;) {
        bulk_copy *copy = c->copies[i];
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a copy that has landed has left this list.
        const bool is_own = copy->work.warp->block == b;

        if (copy->work.receiver == b || (is_own && !copy->has_read)) {
            report_unfinished(copy, b);
            read_source(copy);
        }
        if (copy->work.receiver == b || (is_own && copy->work.receiver == NULL))
            bulk_copy_land(copy);
        else
            i++;
    }
}

void bulk_copies_free(cluster *c)
{
    for (size_t i = 0; i < c->copy_count; i++) {
        free(c->copies[i]->pieces);
        free(c->copies[i]);
    }
    free(c->copies);
}
