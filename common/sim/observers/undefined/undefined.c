/**
 * @file
 * Finds uses of values that nothing has written, and of those that a shuffle got from no lane.
 *
 * contents.h knows which bytes of memory are defined, and taint.h which registers. This file
 * connects the two at each load and store. An undefined value may rest in shared or local
 * memory on its way. To store it anywhere else is a use, since that is how a result leaves a
 * kernel.
 */
#include "host/memory.h"
#include "sim/machine/addresses.h"
#include "sim/observers/observers.h"
#include "sim/observers/undefined/taint.h"

#include <stdlib.h>

typedef struct {
    taints taints;
    contents *shared_contents; /**< Of the blocks' shared memory, by slot. */
    size_t block_count;
    contents *local_contents; /**< Of the warps' local memory, by slot. */
    size_t warp_count;
    taint being_copied; /**< What the asynchronous copy that is starting has read. */
} undefined_values;

/** The lanes of an access that aim at one array. */
typedef struct {
    const warp_access *access;
    const extent *extent;
    lanes members;
    contents *contents; /**< NULL if the array is always defined. */
} part;

/** A warp's local contents take the lanes in turn, a row each, so that they can grow at the end. */
enum { ROW_BYTES = 32 };

static size_t local_offset(unsigned lane, size_t stack_offset)
{
    return (stack_offset / ROW_BYTES * WARP_SIZE + lane) * ROW_BYTES + stack_offset % ROW_BYTES;
}

/** The size of the local contents of a warp whose stacks have `stack_bytes` each. */
static size_t local_bytes(size_t stack_bytes)
{
    return (stack_bytes + ROW_BYTES - 1) / ROW_BYTES * ROW_BYTES * WARP_SIZE;
}

static size_t offset_of(const part *p, unsigned lane)
{
    if (p->extent->lane_stride != 0)
        return local_offset(lane, p->access->addresses[lane] - LOCAL_WINDOW);
    return p->extent->shared_offset + p->access->addresses[lane] - p->extent->address;
}

static unsigned element_count(const warp_access *a)
{
    if (a->in->is_matrix)
        return a->bytes * 8 / a->in->type.bits;
    return a->in->is_plain_access && a->in->vector_length > 1 ? a->in->vector_length : 1;
}

/** The usual case, and a quick one: every element starts with a defined byte. */
static bool is_plainly_defined(const part *p)
{
    const warp_access *a = p->access;
    const unsigned step = a->bytes / element_count(a);
    byte_state all = DEFINED;

    if (is_all_defined(p->contents) || p->contents->states == NULL)
        return is_all_defined(p->contents);
    FOR_LANES (lane, a->is_uniform ? p->members & -p->members : p->members)
        for (unsigned i = 0; i < a->bytes; i += step)
            all &= p->contents->states[offset_of(p, lane) + i];
    return all == DEFINED;
}

static taint read_element(undefined_values *self, const part *p, unsigned start, unsigned bytes)
{
    taint t = {0};

    FOR_LANES (lane, p->members) {
        const byte_state state = contents_state(p->contents, offset_of(p, lane) + start, bytes);

        if (state == DEFINED)
            continue;
        if (t.undefined == 0)
            t.origin = state != UNWRITTEN
                           ? state
                           : origin_of_read(&self->taints.origins, p->access, lane, p->extent,
                                            p->access->addresses[lane] + start);
        t.undefined |= 1U << lane;
    }
    return t;
}

static bool is_texture_fetch(const instruction *in)
{
    return in->is_uncounted && in->vector_length > 0;
}

static void read_part(undefined_values *self, const part *p)
{
    const warp_access *a = p->access;
    const instruction *in = a->in;
    const unsigned bytes = a->bytes / element_count(a);

    for (unsigned i = 0; i < element_count(a); i++) {
        const taint t = in->is_plain_access && (in->unused_results >> i & 1)
                            ? (taint){0}
                            : read_element(self, p, i * bytes, bytes);

        if (t.undefined == 0)
            continue;
        if (in->is_matrix)
            taint_matrix(&self->taints, a->warp, in, t.origin);
        else if (in->is_plain_access || (in->flags & REPLACES))
            taint_add(&self->taints, a->warp, in->is_plain_access ? in->vector[i] : in->d, t);
        else if (in->flags & IS_ATOMIC)
            origin_use(&self->taints.origins, t.origin, in);
        else if (in->flags & IS_STORE)
            self->being_copied = t;
        for (uint32_t channel = 0; is_texture_fetch(in) && channel < in->vector_length; channel++)
            taint_add(&self->taints, a->warp, in->vector[channel], t);
    }
}

static taint stored_element(undefined_values *self, const part *p, unsigned element)
{
    const warp_access *a = p->access;

    if (self->being_copied.undefined != 0)
        return self->being_copied;
    if (a->in->is_plain_access)
        return taint_of(&self->taints, a->warp, a->in->vector[element]);
    if (!a->in->is_matrix || !a->warp->is_traced || a->in->type.bits < 16)
        return (taint){0};

    taint t = taint_of_sources(&self->taints, a->warp, a->in);
    FOR_LANES (lane, t.undefined & p->members) {
        uint64_t value = 0;

        memcpy(&value, a->data[lane] + element * a->in->type.bits / 8, a->in->type.bits / 8);
        t.undefined &= ~((lanes)!is_fill_nan(value, a->in->type.bits) << lane);
    }
    return t;
}

/** Neighbouring lanes mostly write neighbouring bytes, which are then set in one piece. */
static void define(const part *p)
{
    size_t start = offset_of(p, first_lane(p->members)), end = start;

    FOR_LANES (lane, p->members) {
        if (offset_of(p, lane) != end) {
            contents_set(p->contents, start, end - start, DEFINED);
            start = offset_of(p, lane);
        }
        end = offset_of(p, lane) + p->access->bytes;
    }
    contents_set(p->contents, start, end - start, DEFINED);
}

static void write_part(undefined_values *self, const part *p)
{
    const warp_access *a = p->access;
    const unsigned bytes = a->bytes / element_count(a);
    taint whole = {p->members}; // One undefined element among others may be a struct's padding.
    taint computed = {0}; // An undefined value that was not read from memory is never padding.
    const bool may_rest = p->extent->allocation == NULL && p->contents != NULL;

    self->taints.origins.has_written_shared |= p->extent->shared_by != NULL;
    if (!is_all_defined(p->contents))
        define(p);
    for (unsigned i = 0; i < element_count(a); i++) {
        const taint t = stored_element(self, p, i);

        whole = (taint){whole.undefined & t.undefined, t.origin};
        if ((t.undefined & p->members) != 0 && !origin_is_read(&self->taints.origins, t.origin))
            computed = t;
        FOR_LANES (lane, may_rest ? t.undefined & p->members : 0)
            contents_set(p->contents, offset_of(p, lane) + (size_t)i * bytes, bytes, t.origin);
    }
    whole = computed.undefined != 0 ? computed : whole;
    if (whole.undefined != 0 && !may_rest && a->in->space != PARAMETER)
        origin_use(&self->taints.origins, whole.origin, a->in);
}

static contents *contents_behind(undefined_values *self, const warp_access *a, const extent *e)
{
    if (e->shared_by != NULL)
        return &self->shared_contents[e->shared_by->slot];
    if (e->lane_stride != 0 && a->in->space != PARAMETER)
        return &self->local_contents[a->warp->slot];
    return contents_of(e->allocation);
}

SIMD_FUNCTION static void follow_access(void *state, const warp_access *a)
{
    undefined_values *self = state;

    for (int i = 0; i < a->part_count && a->kind != LANDS; i++) {
        const extent *e = &a->parts[i].extent;
        const part p = {a, e, a->parts[i].members, contents_behind(self, a, e)};

        if ((a->kind == READS || a->kind == UPDATES) && !is_plainly_defined(&p))
            read_part(self, &p);
        if (a->kind != READS)
            write_part(self, &p);
    }
    if (a->kind != READS)
        self->being_copied = (taint){0};
}

static void pass_barrier(void *state, const warp *leader)
{
    undefined_values *self = state;

    self->taints.origins.last_barrier = instruction_at(leader, first_lane(leader->at_barrier));
}

static void start_cluster(void *state, const cluster *c)
{
    undefined_values *self = state;
    const launch *l = c->blocks->launch;

    while (self->block_count < (c->slot + 1) * l->blocks_per_cluster)
        APPEND(self->shared_contents, self->block_count)->bytes = l->shared_bytes;
    for (const block *b = c->blocks; b < c->blocks + l->blocks_per_cluster; b++) {
        contents_clear(&self->shared_contents[b->slot]);
        contents_set(&self->shared_contents[b->slot], 0, l->config.program->reserved_shared_bytes,
                     DEFINED);
    }
    while (self->warp_count < (c->slot + 1) * l->warps_per_cluster)
        APPEND(self->local_contents, self->warp_count)->bytes =
            local_bytes(l->config.program->routines[0].frame_bytes);
    for (unsigned i = 0; i < l->warps_per_cluster && l->stack_bytes > 0; i++)
        contents_clear(&self->local_contents[c->warps[i].slot]);
}

static void set_local(contents *c, unsigned lane, size_t start, size_t end, byte_state state)
{
    for (size_t next; start < end; start = next) {
        next = (start / ROW_BYTES + 1) * ROW_BYTES;
        contents_set(c, local_offset(lane, start), (next < end ? next : end) - start, state);
    }
}

static void follow_stack(void *state, const warp *w, unsigned lane, uint32_t start, uint32_t filled)
{
    undefined_values *self = state;
    contents *c = &self->local_contents[w->slot];
    const size_t top = w->registers[STACK_TOP_REGISTER][lane];

    contents_extend(c, local_bytes(top));
    set_local(c, lane, start + filled, top, UNWRITTEN);
    set_local(c, lane, start, start + filled, DEFINED);
}

/** To print a value is to use it. An argument that nothing has stored is a fault of the format. */
static void follow_printing(void *state, const printed_argument *p)
{
    undefined_values *self = state;

    if (!p->is_present || window_of(p->address) != LOCAL_WINDOW)
        return;

    const byte_state found =
        contents_state(&self->local_contents[p->warp->slot],
                       local_offset(p->lane, p->address - LOCAL_WINDOW), p->bytes);
    if (found != DEFINED && found != UNWRITTEN)
        origin_use(&self->taints.origins, found, p->site);
}

static void follow_result(void *state, const warp *w, const instruction *in, lanes these,
                          const char *cause)
{
    undefined_values *self = state;
    // Where an operand was undefined already, that is the cause to report.
    const lanes fresh = these & ~taint_of(&self->taints, w, in->d).undefined;

    if (fresh != 0)
        taint_add(&self->taints, w, in->d,
                  (taint){fresh, origin_of_result(&self->taints.origins, w, in, first_lane(fresh),
                                                  cause)});
}

static void follow_instruction(void *state, const warp *w, const instruction *in, lanes active,
                               lanes enabled)
{
    undefined_values *self = state;

    taint_instruction(&self->taints, w, in, active, enabled);
}

static void follow_collective(void *state, const warp *w, lanes group, lanes mask)
{
    undefined_values *self = state;

    taint_collective(&self->taints, w, group, mask);
}

static void stop_launch(void *state, const launch *l)
{
    undefined_values *self = state;

    (void)l;
    origins_report(&self->taints.origins);
}

static void free_state(void *state)
{
    undefined_values *self = state;

    for (size_t i = 0; i < self->block_count; i++)
        contents_clear(&self->shared_contents[i]);
    free(self->shared_contents);
    for (size_t i = 0; i < self->warp_count; i++)
        contents_clear(&self->local_contents[i]);
    free(self->local_contents);
    taints_free(&self->taints);
}

const observer undefined_observer = {
    .state_bytes = sizeof(undefined_values),
    .free_state = free_state,
    .launch_stops = stop_launch,
    .cluster_starts = start_cluster,
    .instruction_starts = follow_instruction,
    .block_meets = pass_barrier,
    .memory_accessed = follow_access,
    .stack_grows = follow_stack,
    .argument_printed = follow_printing,
    .result_unspecified = follow_result,
    .lanes_meet = follow_collective,
};
