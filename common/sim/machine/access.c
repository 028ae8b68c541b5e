#include "sim/machine/access.h"

#include "sim/machine/addresses.h"
#include "sim/machine/heap.h"
#include "sim/machine/report.h"

/** The array that an address was aimed at. */
typedef struct {
    uint64_t address;
    size_t bytes;
    uint8_t *data;      /**< NULL if there is none. */
    size_t lane_stride; /**< Each lane has local memory of its own at the same address. */
    const char *name;
} extent;

static extent shared_extent(const block *b, uint32_t address)
{
    const launch *l = &b->grid->launch;
    const uint32_t slot = shared_slot(address);

    if (slot >= l->program->shared_count || address >> SHARED_RANK_SHIFT != 0)
        return (extent){0};

    const shared_array *array = &l->program->shared[slot];
    return (extent){SHARED_WINDOW + shared_address(slot, array->offset),
                    array->is_dynamic ? l->dynamic_shared_bytes : array->bytes,
                    b->shared + array->offset, 0,
                    array->is_dynamic ? "the dynamic shared memory" : "a shared array"};
}

static extent extent_near(const warp *w, uint64_t address)
{
    const grid *g = w->block->grid;
    const uint64_t window = window_of(address);

    if (window == SHARED_WINDOW)
        return shared_extent(w->block, (uint32_t)address);
    if (window == LOCAL_WINDOW)
        return (extent){window, g->stack_bytes, w->stacks, g->stack_bytes,
                        "the thread's local memory"};
    if (window == ARGUMENT_WINDOW)
        return (extent){window, g->launch.program->argument_bytes, g->launch.arguments, 0,
                        "the kernel's arguments"};

    const allocation *a = heap_find(address);
    if (a == NULL)
        return (extent){0};
    return (extent){a->address, a->bytes, a->data, 0, "an allocation"};
}

static _Noreturn void report(const warp_access *a, unsigned lane, const extent *near)
{
    const uint64_t address = a->addresses[lane];
    const label what =
        label_of("this %s %u byte%s", (const char *[]){"reads", "writes", "updates"}[a->kind],
                 a->bytes, a->bytes == 1 ? "" : "s");
    const int64_t offset = (int64_t)(address - near->address);

    if (near->name == NULL && window_of(address) == SHARED_WINDOW)
        fault(a->warp, a->in, lane, cudaErrorIllegalAddress,
              "out of bounds: %s far outside every shared array.", what.chars);
    if (near->name == NULL)
        fault(a->warp, a->in, lane, cudaErrorIllegalAddress,
              "%s at %#lx, which is not device memory.", what.chars, address);
    if (near->data == NULL)
        fault(a->warp, a->in, lane, cudaErrorIllegalAddress, "%s of memory that has been freed.",
              what.chars);
    if (offset < 0 || (uint64_t)offset + a->bytes > near->bytes)
        fault(a->warp, a->in, lane, cudaErrorIllegalAddress,
              "out of bounds: %s at byte %ld of %s, which has %zu.", what.chars, offset, near->name,
              near->bytes);
    fault(a->warp, a->in, lane, cudaErrorMisalignedAddress,
          "misaligned: %s at byte %ld of %s. The address must be a multiple of %u.", what.chars,
          offset, near->name, a->bytes);
}

/** Points every lane into `e`, and returns those for which that is wrong. */
static lanes resolve_in(warp_access *a, const extent *e, lanes wanted)
{
    const uint64_t last = e->bytes - a->bytes;
    uint64_t misses = 0;

    if (e->data == NULL || e->bytes < a->bytes)
        return wanted;
    FOR_ALL_LANES (lane) {
        const uint64_t address = a->addresses[lane];

        misses |= (uint64_t)((address - e->address > last) | ((address & (a->bytes - 1)) != 0))
                  << (uint64_t)lane;
    }
    FOR_LANES (lane, wanted & ~(lanes)misses)
        a->data[lane] = e->data + lane * e->lane_stride + (a->addresses[lane] - e->address);
    return wanted & (lanes)misses;
}

void access_resolve(warp_access *a)
{
    // Nearly always, all the lanes aim at one array and this loop runs once.
    for (lanes left = a->active; left != 0;) {
        const int lane = first_lane(left);
        const extent near = extent_near(a->warp, a->addresses[lane]);

        left = resolve_in(a, &near, left);
        if (left >> lane & 1)
            report(a, lane, &near);
    }
}

void access_operand(warp_access *a, warp *w, const instruction *in, lanes active, access_kind kind,
                    unsigned bytes)
{
    const uint64_t window = in->space == SHARED ? SHARED_WINDOW : 0;
    const uint64_t mask = in->space == SHARED ? UINT32_MAX : UINT64_MAX, offset = in->offset;
    const uint64_t *bases = w->rows[in->a];

    a->warp = w;
    a->in = in;
    a->kind = kind;
    a->bytes = bytes;
    a->active = active;
    FOR_ALL_LANES (lane)
        a->addresses[lane] = window + ((bases[lane] + offset) & mask);
    access_resolve(a);
}
