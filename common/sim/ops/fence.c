/**
 * @file
 * Fences, and the other instructions that change no value: prefetches and `griddepcontrol`.
 *
 * Every access takes effect at once, and a launch is over before the next one starts. So these
 * matter only to the observers.
 */
#include "sim/machine/events.h"
#include "sim/machine/rules.h"
#include "sim/ops/decoder.h"

void do_nothing(warp *w, const instruction *in, lanes active)
{
    (void)w, (void)in, (void)active;
}

static void fence(warp *w, const instruction *in, lanes active)
{
    ANNOUNCE(w->block->launch, fence_passed, w, in, active);
    w->has_polled = true;
}

static void decode_fence(decoder *d)
{
    take(d, "sc");
    take(d, "gl");
    take(d, "mbarrier_init");
    take_one_of(d, "sync_restrict::shared::cta sync_restrict::shared::cluster");
    take_ordering(d);
    if (!(d->in->flags & (ACQUIRES | RELEASES)))
        d->in->flags |= ACQUIRES | RELEASES;
}

static void proxy_fence(warp *w, const instruction *in, lanes active)
{
    ANNOUNCE(w->block->launch, proxy_fence_passed, w, in, active);
}

/** `fence.proxy.async`. Its `allowed_spaces` are those whose accesses it orders. */
static void decode_proxy_fence(decoder *d)
{
    require(d, take(d, "proxy") && take(d, "async"));
    d->in->allowed_spaces = spaces_reached_through(take_space(d));
}

/** A copy reads its tensor map anew each time here, so no cache of maps can be stale. */
static void decode_tensor_map_fence(decoder *d)
{
    require(d, take(d, "proxy") && take(d, "tensormap::generic"));
    take_one_of(d, "cta cluster gpu sys");
    if (take_one_of(d, "release acquire") == 1) {
        take_address(d);
        take_literal(d);
    }
}

static void decode_prefetch(decoder *d)
{
    take_space(d);
    take_one_of(d, "L1 L2 tensormap");
    take_cache_hints(d);
    take_address(d);
}

static void make_policy(warp *w, const instruction *in, lanes active)
{
    FOR_LANES (lane, active)
        w->registers[in->d][lane] = 0;
}

/** A policy only tells L2 what to keep, so any value will do for one. */
static void decode_policy(decoder *d)
{
    require(d, take(d, "fractional"));
    for (int i = 0; i < 2; i++)
        take_one_of(d, "L2::evict_normal L2::evict_first L2::evict_last L2::evict_unchanged");
    d->in->type = take_type(d);
    d->in->d = take_destination(d);
    if (peek_operand(d) != NULL)
        take_source(d, (ptx_type){F32, 32});
}

static void await_predecessor(warp *w, const instruction *in, lanes active)
{
    (void)in;
    ANNOUNCE(w->block->launch, predecessor_awaited, w, active);
}

static void decode_launch_overlap(decoder *d)
{
    if (take(d, "wait"))
        d->in->execute = await_predecessor;
    else
        require(d, take(d, "launch_dependents"));
}

const opcode fence_opcodes[] = {
    {"membar", decode_fence, fence},
    {"fence", decode_fence, fence},
    {"fence", decode_proxy_fence, proxy_fence},
    {"fence", decode_tensor_map_fence, do_nothing},
    {"prefetch", decode_prefetch, do_nothing},
    {"createpolicy", decode_policy, make_policy},
    {"griddepcontrol", decode_launch_overlap, do_nothing},
    {0},
};
