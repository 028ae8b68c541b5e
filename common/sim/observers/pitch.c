/**
 * @file
 * Finds a kernel that takes the rows of a pitched allocation to be closer together than they are.
 *
 * Such a kernel stays inside the allocation, and strays into the *padding* between the rows. To
 * touch the padding is legal, as a kernel does that clears whole rows. But such a kernel goes as
 * far in its last row as in the others. With a wrong distance, the kernel ends short of that.
 */
#include "sim/machine/access.h"
#include "sim/machine/provenance.h"
#include "sim/machine/report.h"
#include "sim/observers/observers.h"

typedef struct {
    const allocation *allocation;
    size_t end;        /**< The offset after the highest byte that was touched. */
    size_t end_column; /**< The same within a row, over all rows. */
    culprit *strays;   /**< For each instruction, the first thread that was in the padding. */
    size_t stray_count;
} footprint;

typedef struct {
    footprint *footprints;
    size_t footprint_count;
} pitched_uses;

static footprint *footprint_in(pitched_uses *self, launch *l, const allocation *a)
{
    for (size_t i = 0; i < self->footprint_count; i++)
        if (self->footprints[i].allocation == a)
            return &self->footprints[i];

    footprint *added = ARENA_APPEND(&l->memory, self->footprints, self->footprint_count);
    *added = (footprint){a};
    return added;
}

static void add_stray(footprint *f, const warp_access *a, unsigned lane)
{
    culprit who = culprit_of(a->warp, a->in, thread_lane(a, lane));

    for (size_t i = 0; i < f->stray_count; i++)
        if (f->strays[i].in == a->in)
            return;
    who.address = a->addresses[lane];
    *ARENA_APPEND(&who.launch->memory, f->strays, f->stray_count) = who;
    ANNOUNCE(who.launch, thread_suspected, &who);
}

static void note_access(void *state, const warp_access *a)
{
    for (int i = 0; i < a->part_count; i++) {
        const allocation *array = a->parts[i].extent.allocation;

        if (array == NULL || array->pitch == array->row_bytes)
            continue;

        footprint *f = footprint_in(state, a->warp->block->launch, array);
        FOR_LANES (lane, a->parts[i].members) {
            const size_t offset = a->addresses[lane] - array->address;
            const size_t column = offset % array->pitch;

            if (offset + a->bytes > f->end)
                f->end = offset + a->bytes;
            if (column + a->bytes > f->end_column)
                f->end_column = column + a->bytes;
            if (column >= array->row_bytes)
                add_stray(f, a, lane);
        }
    }
}

static bool is_given_pitch(const launch *l, size_t pitch)
{
    for (size_t element_bytes = 1; element_bytes <= 16; element_bytes *= 2)
        if (has_argument_of_value(&l->config, pitch / element_bytes))
            return true;
    return false;
}

static void judge(const launch *l, const footprint *f)
{
    const allocation *a = f->allocation;
    const culprit who = f->strays[0];
    const size_t offset = who.address - a->address;
    const bool is_rectangle = (f->end - 1) % a->pitch + 1 == f->end_column;

    if (f->end >= a->bytes - a->pitch + a->row_bytes)
        return;
    if (is_rectangle) {
        if (f->end_column == a->pitch && !is_given_pitch(l, a->pitch))
            report_note(
                l->device, who.in->source->where,
                "this touches the padding between the rows of an allocation, and the launch "
                "ends in row %zu of %zu.%s",
                (f->end - 1) / a->pitch, a->bytes / a->pitch, allocation_history(a));
        return;
    }

    const bool is_new = hazard_is_new(l->device, who.in->source->where, (location){0});
    // What the other lines have read in the padding is undefined, by the same mistake.
    for (size_t i = 1; i < f->stray_count; i++)
        hazard_is_new(l->device, f->strays[i].in->source->where, (location){0});
    if (is_new)
        hazard(who,
               "wrong pitch: this touches byte %zu of row %zu, which is padding, and the launch "
               "never reaches the end of the last row.%s",
               offset % a->pitch, offset / a->pitch, allocation_history(a));
}

static void stop_launch(void *state, const launch *l)
{
    const pitched_uses *self = state;

    // A launch that a fault has cut short has not shown how far it would go.
    for (size_t i = 0; l->running_count == 0 && i < self->footprint_count; i++)
        if (self->footprints[i].stray_count > 0)
            judge(l, &self->footprints[i]);
}

const observer pitch_observer = {
    .state_bytes = sizeof(pitched_uses),
    .launch_stops = stop_launch,
    .memory_accessed = note_access,
};
