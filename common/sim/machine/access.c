#include "sim/machine/access.h"

#include "sim/machine/addresses.h"
#include "sim/machine/bad_address.h"
#include "sim/machine/events.h"

static extent shared_extent(block *b, uint32_t address)
{
    const launch_config *config = &b->launch->config;
    const uint32_t slot = shared_slot(address), owner = address >> SHARED_RANK_SHIFT;

    b = shared_owner(b, address);
    if (slot >= config->program->shared_count || b == NULL)
        return (extent){0};

    const shared_array *array = &config->program->shared[slot];
    return (extent){
        .address =
            SHARED_WINDOW + (owner << SHARED_RANK_SHIFT) + shared_address(slot, array->offset),
        .bytes = array->is_dynamic ? config->dynamic_shared_bytes : array->bytes,
        .data = b->live_threads > 0 ? b->shared + array->offset : NULL,
        .kind = array->is_dynamic ? "the dynamic shared memory" : "the shared array",
        .symbol = array->is_dynamic ? (span){0} : array->name,
        .shared_by = b,
        .shared_offset = array->offset,
    };
}

static extent extent_near(const warp *w, uint64_t address)
{
    const launch *l = w->block->launch;
    const uint64_t window = window_of(address);

    if (window == SHARED_WINDOW)
        return shared_extent(w->block, (uint32_t)address);
    if (window == LOCAL_WINDOW)
        return (extent){window, l->stack_bytes, w->stacks, l->stack_bytes,
                        "the thread's local arrays"};
    if (window == ARGUMENT_WINDOW)
        return (extent){window, l->config.program->argument_bytes, l->config.arguments, 0,
                        "the kernel's arguments"};

    allocation *a = heap_find(l->device, address);
    if (a == NULL)
        return (extent){0};
    if (l->device->heap.uses_copies)
        heap_switch_to_copy(a);
    return extent_of(a);
}

static _Noreturn void report(const warp_access *a, unsigned lane, const extent *near)
{
    const char *verb = a->kind == READS ? "reads" : a->kind == UPDATES ? "updates" : "writes";

    ANNOUNCE(a->warp->block->launch, access_fails, a, near);
    report_bad_access(&(bad_access){a->warp, a->in, thread_lane(a, lane), verb, a->addresses[lane],
                                    a->bytes, near});
}

/** Points all lanes into `e`, if all may touch it. That is the usual case, and runs as SIMD. */
static bool resolve_all(warp_access *a, const extent *e)
{
    const uint64_t start = e->address, last = e->bytes - a->bytes, first = a->addresses[0];
    uint8_t *const data = e->data;
    uint64_t outside = 0, any_bits = 0, differing_bits = 0;

    FOR_ALL_LANES (lane) {
        const uint64_t address = a->addresses[lane], offset = address - start;

        outside |= offset | (last - offset); // One of the two is negative if it lies outside.
        any_bits |= address;
        differing_bits |= address ^ first;
        a->data[lane] = (uint8_t *)((uintptr_t)data + offset);
    }
    a->is_uniform = differing_bits == 0 && e->lane_stride == 0;
    return data != NULL && e->lane_stride == 0 && (int64_t)outside >= 0 &&
           (any_bits & (a->bytes - 1)) == 0;
}

/** Points those of the `wanted` lanes into `e` that may touch it, and returns them. */
static lanes resolve_some(warp_access *a, const extent *e, lanes wanted)
{
    FOR_LANES (lane, wanted) {
        const uint64_t address = a->addresses[lane], offset = address - e->address;

        if (e->data == NULL || e->bytes < a->bytes || offset > e->bytes - a->bytes ||
            (address & (a->bytes - 1)) != 0)
            wanted &= ~(1U << lane);
        else
            a->data[lane] = e->data + lane * e->lane_stride + offset;
    }
    return wanted;
}

SIMD_FUNCTION void access_resolve(warp_access *a)
{
    a->part_count = 0;
    for (lanes left = a->active; left != 0; a->part_count++) {
        const int lane = first_lane(left);
        extent *near = &a->parts[a->part_count].extent;

        *near = extent_near(a->warp, a->addresses[lane]);
        left &=
            ~(a->parts[a->part_count].members =
                  left == a->active && resolve_all(a, near) ? left : resolve_some(a, near, left));
        if ((left >> lane) & 1)
            report(a, lane, near);
        if (near->allocation != NULL && near->allocation->is_hollow)
            FOR_LANES (member, a->parts[a->part_count].members)
                a->data[member] = memset(a->nowhere, 0, sizeof a->nowhere);
    }
}

void access_begin(warp_access *a, warp *w, const instruction *in, lanes active, access_kind kind,
                  unsigned bytes)
{
    a->warp = w;
    a->in = in;
    a->work = NULL;
    a->kind = kind;
    a->bytes = bytes;
    a->active = active;
    a->unchanging = 0;
}

SIMD_FUNCTION void access_aim(warp_access *a, state_space space, uint32_t base_register,
                              uint64_t offset)
{
    const uint64_t window = space == SHARED ? SHARED_WINDOW : 0;
    const uint64_t mask = space == SHARED ? UINT32_MAX : UINT64_MAX;
    const uint64_t *restrict bases = a->warp->registers[base_register];

    FOR_ALL_LANES (lane)
        a->addresses[lane] = window + ((bases[lane] + offset) & mask);
    if (a->active == ALL_LANES)
        return;

    const uint64_t last_active = a->addresses[WARP_SIZE - 1 - __builtin_clz(a->active)];
    FOR_LANES (lane, ~a->active)
        a->addresses[lane] = last_active;
}

SIMD_FUNCTION void access_operand(warp_access *a, warp *w, const instruction *in, lanes active,
                                  access_kind kind, unsigned bytes)
{
    access_begin(a, w, in, active, kind, bytes);
    access_aim(a, in->space, in->a, in->offset);
    access_resolve(a);
}

void access_finish(const warp_access *a)
{
    launch *l = a->warp->block->launch;
    uint64_t *furthest = &l->furthest[a->in - a->warp->code];

    l->steps += lane_count(a->active) / 2;
    l->has_made_atomic |= a->kind == UPDATES && a->parts[0].extent.shared_by == NULL;
    if (a->addresses[0] > *furthest) { // A loop that keeps reaching new memory is not endless.
        *furthest = a->addresses[0];
        l->deadline = l->steps + l->device->settings.step_limit;
    }
    ANNOUNCE(l, memory_accessed, a);
}
