#include "sim/observers/races/async_reports.h"

#include "sim/machine/mbarrier.h"
#include "sim/machine/warpgroup.h"
#include "sim/ops/dataflow.h"

static const char fill_cure[] =
    "Wait for the mbarrier that the copy names, with the parity of this round, before the tile is "
    "used. Each warp that uses the tile must wait itself, or pass a barrier after one that has.";

static unsigned lane_of(const async_clash *c)
{
    return thread_lane(c->access, c->piece);
}

static culprit culprit_at(launch *l, const access_record *r)
{
    return (culprit){l, &l->config.program->code[r->pc & ~IN_FLIGHT], r->thread >> THREAD_BITS,
                     r->thread % (1 << THREAD_BITS)};
}

static culprit culprit_in(const async_clash *c, const culprit *rival)
{
    culprit who = culprit_of(c->warp, c->access->in, lane_of(c));

    who.address = c->access->addresses[c->piece];
    who.rival = rival;
    return who;
}

static bool is_by_copy(const async_clash *c)
{
    return c->access->work != NULL && !c->access->in->is_matrix;
}

/** "this copy writes byte 0 of the shared array 'tile'". */
static const char *deed(const async_clash *c)
{
    return format("this %s%s %s",
                  c->access->work == NULL ? ""
                  : is_by_copy(c)         ? "copy "
                                          : "wgmma ",
                  c->access->kind == READS ? "reads" : "writes",
                  extent_place(c->extent, c->access->addresses[c->piece]));
}

static const char *line_of(const culprit *who)
{
    return mention_instruction(who->launch->device, who->in);
}

static const char *thread_of(const culprit *who)
{
    return thread_text(&who->launch->config, who->block_number, who->thread);
}

/** Advice, if the copy has started after the first phase of its `mbarrier` had ended without it. */
static const char *cure_for_uncounted(const async_work *copy)
{
    const phase_notes *notes = mbarrier_notes(copy->receiver, copy->mbarrier);

    if (copy->phase != 1 || notes->count != 1 || notes->expected_bytes > 0)
        return NULL;
    return format("The phase of the copy's mbarrier had ended before the copy started, so it has "
                  "expected too few bytes. %s",
                  mbarrier_byte_count_cure());
}

static const char *cure_for_second_copy(const async_clash *c, const async_work *first)
{
    const async_work *second = c->access->work;

    if (second->in == first->in && second->warp->block == first->warp->block &&
        (second->warp != first->warp || second->lane != first->lane))
        return "Several threads start the same copy. Let only one thread start it.";
    if (second->receiver != second->warp->block && second->phase != first->phase)
        return "That is another block's memory. Before a stage is filled again, wait until the "
               "consumers of every block that receives it have released it.";
    return "Give each copy a place of its own: check the stage and the offset, which must be a "
           "whole box further on. Before a stage is filled again, wait until its consumers have "
           "released it.";
}

/** The advice on a wrong parity, if either side has waited with one. Else `otherwise`. */
static const char *cure_of(const async_clash *c, const access_record *earlier, bool has_read,
                           const char *otherwise)
{
    const char *cure = cure_for_wrong_phase(c->log, c->warp, thread_id(c->warp, lane_of(c)), c->now,
                                            c->access->kind == READS);

    if (cure == NULL)
        cure = cure_for_wrong_phase(c->log, c->warp, earlier->thread, earlier->time, has_read);
    return cure != NULL ? cure : otherwise;
}

/** `user` is the access that has not waited for `copy`. */
static const char *cure_for_early_use(const async_clash *c, const async_work *copy,
                                      const access_record *user, const access_record *earlier)
{
    const char *cure = cure_for_uncounted(copy);

    if (has_awaited_only_others(c->log, c->warp, user->thread, copy->mbarrier))
        cure = "This warp has waited for other mbarriers, but never for the one that the copy "
               "names. Wait for that one.";
    else
        cure = cure_of(c, earlier, earlier == user, cure != NULL ? cure : fill_cure);
    if (c->warp->code[user->pc & ~IN_FLIGHT].is_matrix &&
        c->warp->code[user->pc & ~IN_FLIGHT].is_async)
        return format("%s\nIf the wgmma is not meant to read that tile, check its descriptor's "
                      "offsets and its transposition.",
                      cure);
    return cure;
}

void report_unfinished_fill(const async_clash *c, const work_record *copy)
{
    const culprit rival = culprit_at(c->warp->block->launch, &copy->start);
    const access_record user = {c->now, thread_id(c->warp, lane_of(c)),
                                (uint32_t)(c->access->in - c->warp->code)};
    const bool refills = is_by_copy(c) && c->access->kind != READS;

    pipeline_hazard(culprit_in(c, &rival),
                    "use before the wait: %s, which the copy at %s may still be filling.\n%s",
                    deed(c), line_of(&rival),
                    refills ? cure_of(c, &copy->start, false, cure_for_second_copy(c, &copy->work))
                            : cure_for_early_use(c, &copy->work, &user, &copy->start));
}

static const char *cure_for_product(const async_clash *c, const work_record *product)
{
    const warp *first = product->work.warp;

    if (is_by_copy(c))
        return "The stage is released too soon. A wgmma reads its tiles until a wgmma.wait_group "
               "covers it, and wait_group N leaves the newest N groups running. So commit and wait "
               "first, and only then arrive at the stage's empty barrier or call __syncthreads(). "
               "The copy's thread must wait for that release from every consumer, also from those "
               "of the other blocks if the copy is a multicast.";
    if (c->warp < first || c->warp >= first + WARPGROUP_WARPS)
        return "That is another warpgroup, and a wgmma.wait_group covers only a warpgroup's own "
               "work. Put a barrier for both between its wait and this write, or give each "
               "warpgroup a buffer of its own.";
    return "A wgmma reads its tiles until a wgmma.wait_group covers it, and wait_group N leaves "
           "the "
           "newest N groups running. Commit and wait before this write.";
}

static const char *cure_for_copy(const work_record *copy)
{
    const async_work *work = &copy->work;

    if (work->receiver != NULL)
        return "The copy is over when its mbarrier's phase has ended. Let the receiver wait for "
               "that, and then tell this block.";
    if (copy->read_at != 0)
        return "That thread has waited for its copy, but this one has not waited for that thread. "
               "Put a barrier between its cp.async.bulk.wait_group and this write.";
    if (work->group == work->warp->bulk_groups_committed[work->lane])
        return "That thread has not committed the copy, and a wait covers only committed groups. "
               "It must run cp.async.bulk.commit_group, and then cp.async.bulk.wait_group.read. If "
               "other threads write the buffer, a barrier must follow the wait.";
    return "Before the buffer is written again, that very thread must wait for the copy with "
           "cp.async.bulk.wait_group.read N, which leaves its newest N groups running. If other "
           "threads write the buffer, a barrier must follow the wait.";
}

/** The reader has come before the tile's first copy, so it is the reader that has not waited. */
static void report_early_reader(const async_clash *c, const access_record *read)
{
    const culprit copy = culprit_in(c, NULL);
    culprit reader = culprit_at(copy.launch, read);

    reader.rival = &copy;
    pipeline_hazard(reader,
                    "use before the wait: this reads %s, which the copy at %s has yet to fill.\n%s",
                    extent_place(c->extent, copy.address), line_of(&copy),
                    cure_for_early_use(c, c->access->work, read, read));
}

void report_unfinished_read(const async_clash *c, const work_record *reader, bool was_filled)
{
    const culprit rival = culprit_at(c->warp->block->launch, &reader->start);
    const bool is_product = rival.in->is_matrix;

    if (!was_filled && c->access->work != NULL)
        report_early_reader(c, &reader->start);
    else
        pipeline_hazard(
            culprit_in(c, &rival),
            "race: %s, which the %s that %s has started at %s may still be reading.\n%s", deed(c),
            is_product ? "wgmma" : "copy", thread_of(&rival), line_of(&rival),
            !was_filled
                ? "It has started before this write. Each thread that writes the tile must "
                  "run fence.proxy.async after its writes. Then a barrier must follow, and "
                  "only then may the tile be used."
                : cure_of(c, &reader->start, is_product,
                          is_product ? cure_for_product(c, reader) : cure_for_copy(reader)));
}

void report_unordered_thread(const async_clash *c, const access_record *earlier, bool was_filled)
{
    const culprit rival = culprit_at(c->warp->block->launch, earlier);
    const bool has_read = !(rival.in->flags & (IS_STORE | IS_ATOMIC));

    if (has_read && !was_filled)
        report_early_reader(c, earlier);
    else
        pipeline_hazard(
            culprit_in(c, &rival), "race: %s, which %s %s at %s.\n%s", deed(c), thread_of(&rival),
            has_read ? "read" : "wrote", line_of(&rival),
            cure_of(c, earlier, has_read,
                    has_read
                        ? "The stage is filled again too soon. Every thread that reads it must "
                          "be done first: put __syncthreads() between the two, or let the "
                          "readers arrive at an mbarrier for which this thread waits. If one "
                          "lane arrives for its warp, a __syncwarp() must come before that."
                        : "Nothing decides which comes first. Each thread that writes the tile "
                          "must run fence.proxy.async after its writes. Then a barrier must "
                          "follow, and only then this instruction."));
}

void report_missing_proxy_fence(const async_clash *c, const access_record *write,
                                fence_finding found)
{
    const culprit rival = culprit_at(c->warp->block->launch, write);
    const char *space = c->extent->shared_by != NULL ? "shared" : "global";

    if (!hazard_is_new(device_of(c->warp), c->access->in->source->where, rival.in->source->where))
        return;
    hazard(
        culprit_in(c, &rival),
        "no proxy fence: %s, which %s wrote at %s.\nTMA and wgmma reach memory by a path of their "
        "own, the asynchronous proxy, and a barrier alone does not order that with a thread's "
        "writes. %s",
        deed(c), thread_of(&rival), line_of(&rival),
        opcode_is(rival.in, "mbarrier.")
            ? "But that write was to an mbarrier, so this instruction reads outside its tile. "
              "Check "
              "its address, or its descriptor's offsets and its transposition."
        : found == FENCE_IS_FOR_OTHER_SPACE
            ? format("The fence after the write is not for %s memory. Use fence.proxy.async "
                     "without a state space.",
                     space)
        : opcode_is(rival.in, "cp.")
            ? "A cp.async writes as late as its wait. So let each thread run fence.proxy.async "
              "after that wait, and before the barrier."
        : found == FENCE_IS_TOO_LATE
            ? "The writer's fence.proxy.async comes after the barrier, so this may come sooner. "
              "Put it before the barrier."
            : "Let each thread that writes run fence.proxy.async after its last write, and "
              "before the barrier.");
}

static const char *swizzle_text(unsigned bytes)
{
    return bytes == 0 ? "no swizzle" : format("the swizzle of %u bytes", bytes);
}

void report_other_swizzle(const async_clash *c, const work_record *copy)
{
    device *d = device_of(c->warp);
    const culprit rival = culprit_at(c->warp->block->launch, &copy->start);
    const char *cause = format(
        "this wgmma reads a tile with %s, which the copy at %s has written with %s.\nThe "
        "descriptor "
        "and the tensor map must have the same. Bits 62 and 63 of a descriptor are 1, 2 or 3 for "
        "128, 64 or 32 bytes, and 0 for none.",
        swizzle_text(c->access->work->swizzle_bytes), line_of(&rival),
        swizzle_text(copy->work.swizzle_bytes));

    if (copy->work.swizzle_bytes == 0) // The tensor may have been swizzled beforehand.
        report_note(d, c->access->in->source->where, "%s", cause);
    else if (hazard_is_new(d, c->access->in->source->where, rival.in->source->where))
        hazard(culprit_in(c, &rival), "wrong layout: %s", cause);
}

void report_unready_mbarrier(const async_work *copy, const access_record *init)
{
    const culprit rival = culprit_at(copy->warp->block->launch, init);
    culprit who = culprit_of(copy->warp, copy->in, copy->lane);

    who.rival = &rival;
    pipeline_hazard(who,
                    "race: this copy counts its bytes in an mbarrier that %s initialises at %s.\n"
                    "Nothing decides which comes first. Put %s between the two.",
                    thread_of(&rival), line_of(&rival),
                    rival.block_number == who.block_number ? "__syncthreads()"
                                                           : "a cluster.sync()");
}
