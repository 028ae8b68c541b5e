#include "sim/estimate/sharing.h"

#include "host/memory.h"
#include "sim/machine/access.h"
#include "sim/machine/launch.h"
#include "sim/machine/sample.h"

#include <stdlib.h>

enum { LOADS_OF_A_BLOCK = 4, MOST_STEPS = 1 << 16 };

typedef struct {
    size_t pc;
    uint64_t address; /**< Of its first piece. */
} load;

typedef struct {
    load loads[LOADS_OF_A_BLOCK * MAX_CLUSTER_BLOCKS];
    size_t count;
    uint32_t last_work;
} first_loads;

static void note_access(void *state, const warp_access *a)
{
    first_loads *self = state;
    launch *l = a->warp->block->launch;

    if (a->work == NULL || a->work->number == self->last_work || a->kind != READS ||
        !is_global(&a->parts[0].extent))
        return;
    self->last_work = a->work->number;
    self->loads[self->count++] = (load){a->in - a->warp->code, a->addresses[0]};
    if (self->count == (size_t)LOADS_OF_A_BLOCK * l->blocks_per_cluster)
        sample_give_up(l, "it has made its first loads");
}

static const observer first_loads_observer = {.state_bytes = sizeof(first_loads),
                                              .memory_accessed = note_access};

static int compare_loads(const void *first, const void *second)
{
    const load *a = first, *b = second;

    return a->pc != b->pc ? (a->pc > b->pc) - (a->pc < b->pc)
                          : (a->address > b->address) - (a->address < b->address);
}

static load *first_loads_of_all(const launch *l, size_t *count)
{
    static const observer *const observers[] = {&first_loads_observer, NULL};
    load *all = NULL;

    for (uint64_t number = 0; number < volume(clusters_in(&l->config)); number++) {
        sample one = {.is_one_cluster = true, .first = number, .may_fault_falsely = true};
        launch *start = launch_create(l->device, &l->config, observers, NULL, &one);
        const first_loads *seen = state_in(start, &first_loads_observer);

        launch_advance(start, MOST_STEPS);
        for (size_t i = 0; i < seen->count; i++)
            *APPEND(all, *count) = seen->loads[i];
        launch_free(start);
    }
    return all;
}

void sharing_measure(launch *l)
{
    const program *p = l->config.program;
    const uint64_t resident = (uint64_t)l->config.blocks_per_sm * l->device->card.sm_count;
    size_t count = 0;

    if (!has_async_work(p) || volume(l->config.grid_size) > resident || sample_weight(l) <= 1)
        return;

    load *all = first_loads_of_all(l, &count);
    l->sample->sharers = arena_allocate(&l->memory, p->code_length, sizeof(double));
    if (count > 0)
        qsort(all, count, sizeof *all, compare_loads);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t tiles = 1;

        while (++end < count && all[end].pc == all[first].pc)
            tiles += all[end].address != all[end - 1].address;
        l->sample->sharers[all[first].pc] = (double)(end - first) / (double)tiles;
    }
    free(all);
}
