#include "sim/api/probing.h"

#include "sim/machine/access.h"
#include "sim/machine/events.h"
#include "sim/machine/launch.h"
#include "sim/machine/report.h"
#include "sim/machine/sample.h"
#include "sim/observers/observers.h"
#include "sim/ops/dataflow.h"

#include <stdlib.h>

/** How far one cluster has gone into an array. */
typedef struct {
    uint64_t number; /**< Of the cluster's first block. */
    size_t end;
} cluster_reach;

/** One launch's reads of an array, or its writes. */
typedef struct {
    size_t start, end;
    cluster_reach
        *clusters; /**< Those that have made such an access, in the order of the sample. */
    size_t count;
} launch_reach;

/** The observer's state. Its arrays are in the order of the probe's. */
typedef struct {
    bool *decides;
    launch_reach read[SIM_MAX_PROBED_ARRAYS], written[SIM_MAX_PROBED_ARRAYS];
    uint64_t last_busy_cluster;
    bool has_read;
} reaches;

/** Finds or adds the allocation's entry. NULL if there is no room. */
static sim_probed_array *entry_of(sim_probe *probe, const allocation *a)
{
    sim_probed_array *entry = probe->arrays;

    while (entry < probe->arrays + probe->array_count && entry->address != a->address)
        entry++;
    if (entry == probe->arrays + SIM_MAX_PROBED_ARRAYS)
        return NULL;
    probe->array_count += entry == probe->arrays + probe->array_count;
    entry->address = a->address;
    entry->bytes = a->bytes;
    entry->is_hollow = a->is_hollow;
    if (entry->name == NULL)
        entry->name =
            a->role != NULL ? a->role : format("the array allocated%s", at_site(a->made_at));
    return entry;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/** Whether a load from the array gives what it would in a real run. */
static bool holds_true_values(const sim_probed_array *array, const launch_reach *written)
{
    return (array->is_input || !array->is_hollow) &&
           written->end + array->written.end + array->filled.end == 0;
}

static void note_end(launch_reach *reach, size_t end, const warp *w)
{
    const uint64_t number = w->block->cluster->blocks->number;

    if (reach->count == 0 || end < reach->start)
        reach->start = end;
    if (reach->count == 0 || reach->clusters[reach->count - 1].number != number)
        ARENA_APPEND(&w->block->launch->memory, reach->clusters, reach->count)->number = number;
    reach->clusters[reach->count - 1].end = larger(reach->clusters[reach->count - 1].end, end);
    reach->end = larger(reach->end, end);
}

static void note_access(void *state, const warp_access *a)
{
    reaches *self = state;
    launch *l = a->warp->block->launch;
    sim_probe *probe = l->device->settings.probe;
    const uint64_t started = l->sample->started;

    for (int i = 0; i < a->part_count; i++) {
        const extent *e = &a->parts[i].extent;
        size_t end = 0;

        if (e->allocation == NULL)
            continue;

        const sim_probed_array *array = entry_of(probe, e->allocation);
        if (array == NULL)
            sample_give_up(l, "it has too many arrays");

        const size_t index = array - probe->arrays;
        FOR_LANES (lane, a->parts[i].members)
            end = larger(end, a->addresses[lane] - e->address + a->bytes);
        if (a->kind != READS)
            note_end(&self->written[index], end, a->warp);
        if (!only_writes(a))
            note_end(&self->read[index], end, a->warp);
        // A strong load may wait for a block that the sample leaves out.
        if (!only_writes(a) && has_deciding_result(a->in, self->decides) &&
            ((a->in->flags & IS_ORDERED) || !holds_true_values(array, &self->written[index])))
            sample_give_up(l, "its path depends on values that were not computed");
        self->has_read |= a->kind == READS && is_global(e);
        l->sample->busy += is_global(e) && self->last_busy_cluster != started;
        self->last_busy_cluster = is_global(e) ? started : self->last_busy_cluster;
    }
}

static void start_launch(void *state, launch *l)
{
    ((reaches *)state)->decides = dataflow_deciding_registers(l->config.program);
}

static void free_state(void *state)
{
    free(((reaches *)state)->decides);
}

static const observer reach_observer = {
    .state_bytes = sizeof(reaches),
    .free_state = free_state,
    .launch_starts = start_launch,
    .memory_accessed = note_access,
};

/** Whether the launch's last cluster is among them, and none reaches further than a later one. */
static bool is_ordered(const launch_reach *reach, const launch *l)
{
    bool holds = reach->clusters->number + l->blocks_per_cluster == volume(l->config.grid_size);

    for (const cluster_reach *a = reach->clusters; a < reach->clusters + reach->count; a++)
        for (const cluster_reach *b = reach->clusters; b < reach->clusters + reach->count; b++)
            holds &= a->number >= b->number || a->end <= b->end;
    return holds;
}

static void add_reach(sim_reach *total, const launch_reach *more, const launch *l, bool is_whole)
{
    const unsigned asked = l->device->settings.probe->blocks;

    total->end = larger(total->end, more->end);
    total->latest_start = larger(total->latest_start, more->start);
    if (more->count > 0 && (total->earliest_end == 0 || more->end < total->earliest_end))
        total->earliest_end = more->end;
    if (more->count == 0 || is_whole)
        return;
    total->is_unsure |= more->count < asked - asked / 4;
    total->is_unordered |= !is_ordered(more, l);
}

static void add_launch(sim_probe *probe, const launch *l)
{
    const reaches *found = state_in(l, &reach_observer);
    const uint64_t total = volume(clusters_in(&l->config));
    const bool is_whole = total <= probe->blocks && l->sample->started == total;

    probe->has_given_up |= l->sample->failure != NULL || l->steps >= probe->steps_left;
    probe->has_short_sample |= !is_whole && l->sample->busy < probe->blocks;
    probe->steps_left -= probe->has_given_up ? probe->steps_left : l->steps;
    for (size_t i = 0; i < probe->array_count; i++) {
        sim_probed_array *array = &probe->arrays[i];

        add_reach(&array->read, &found->read[i], l, is_whole);
        add_reach(found->has_read ? &array->written : &array->filled, &found->written[i], l,
                  is_whole);
    }
}

void probing_run(device *d, const launch_config *config)
{
    static const observer *const observers[] = {&reach_observer, &ordering_observer,
                                                &races_observer, NULL};
    sim_probe *probe = d->settings.probe;

    probe->has_given_up |= probe->has_misled_host;
    if (!probe->has_given_up) {
        sample s = {0};
        launch *l = launch_create(d, config, observers, NULL, &s);

        launch_finish(l);
        add_launch(probe, l);
        launch_free(l);
    }
    probe->has_misled_host |= d->heap.on_host != NULL && d->sticky_error == SIM_SUCCESS;
}

void probing_note_transfer(device *d, uint64_t start, size_t bytes, bool writes)
{
    sim_probe *probe = d->settings.probe;
    const allocation *a = heap_find(d, start);

    probe->has_misled_host |= writes && (a == NULL || is_on_host(a));
    if (a == NULL)
        return;

    sim_probed_array *array = entry_of(probe, a);
    if (array == NULL) {
        probe->has_given_up = true;
        return;
    }

    sim_reach *reach = writes ? &array->filled : &array->read;
    reach->end = larger(reach->end, start - a->address + bytes);
    array->copied_end = larger(array->copied_end, writes ? 0 : start - a->address + bytes);
}
