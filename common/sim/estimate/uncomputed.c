#include "sim/estimate/uncomputed.h"

#include "host/memory.h"
#include "sim/machine/access.h"
#include "sim/machine/launch.h"
#include "sim/machine/sample.h"
#include "sim/ops/dataflow.h"

#include <stdlib.h>

typedef struct {
    launch_config config;
    /** With the versions that the arrays must still have, for the launch to be run again. */
    footprint touched;
    double steps;
    unsigned holders; /**< How many arrays' states point to this producer. */
} producer;

typedef struct {
    enum { UNTOUCHED, COMPUTED, UNCOMPUTED } state;
    producer *producer; /**< NULL unless the array is uncomputed and has a producer. */
} array_state;

/** The observer's state. */
typedef struct {
    bool *decides; /**< By register: whether its value may decide an address or a branch. */
    footprint touched_so_far;
    allocation *wanted;
} sample_watch;

static void free_host_flag(void *state)
{
    (void)state;
}

static bool *has_reached_host(device *d)
{
    return attachment_in(&d->attachments, sizeof(bool), free_host_flag);
}

static void drop_producer(void *kept)
{
    array_state *s = kept;

    if (s->producer != NULL && --s->producer->holders == 0) {
        footprint_free(&s->producer->touched);
        free(s->producer);
    }
    s->producer = NULL;
}

static array_state *state_of(allocation *a)
{
    return attachment_in(&a->attachments, sizeof(array_state), drop_producer);
}

static bool can_run_again(const producer *p)
{
    for (size_t i = 0; p != NULL && i < p->touched.count; i++) {
        allocation *a = array_of(&p->touched.arrays[i]);

        if (a == NULL || version_of(a) != p->touched.arrays[i].version)
            return false;
    }
    return p != NULL;
}

static void start_launch(void *state, launch *l)
{
    l->sample->may_fault_falsely = *has_reached_host(l->device);
    ((sample_watch *)state)->decides = dataflow_deciding_registers(l->config.program);
}

static void free_state(void *state)
{
    sample_watch *self = state;

    free(self->decides);
    footprint_free(&self->touched_so_far);
}

static void note_deciding_read(sample_watch *self, launch *l, allocation *a)
{
    const array_state *s = state_of(a);

    if (s->state != UNCOMPUTED)
        return;
    if (can_run_again(s->producer)) {
        self->wanted = a;
        sample_give_up(l, "its input has not been computed");
    }
    l->sample->rests_on_unknown_data = l->sample->may_fault_falsely = true;
}

static void note_access(void *state, const warp_access *a)
{
    sample_watch *self = state;

    for (int i = 0; i < a->part_count; i++) {
        allocation *array = a->parts[i].extent.allocation;

        if (array == NULL)
            continue;

        touched_array *use = footprint_entry(&self->touched_so_far, array);
        use->is_read |= !only_writes(a);
        use->is_written |= a->kind != READS;
        FOR_LANES (lane, a->kind != READS && !use->is_written_past_saved ? a->parts[i].members : 0)
            use->is_written_past_saved |= a->addresses[lane] - array->address >= use->saved_bytes;
        use->stored_bytes += a->kind == WRITES || a->kind == LANDS
                                 ? a->bytes * __builtin_popcount(a->parts[i].members)
                                 : 0;
        if (!only_writes(a) && !use->decides && has_deciding_result(a->in, self->decides)) {
            use->decides = true;
            note_deciding_read(self, a->warp->block->launch, array);
        }
    }
}

bool uncomputed_decides_alike(const footprint *earlier)
{
    for (size_t i = 0; i < earlier->count; i++) {
        const touched_array *use = &earlier->arrays[i];
        allocation *a = array_of(use);

        // The host may change its own memory unseen, so there a version means nothing.
        if (!use->decides || (a != NULL && !is_on_host(a) && version_of(a) == use->version))
            continue;
        if (a == NULL || use->saved_bytes < a->bytes || state_of(a)->state == UNCOMPUTED ||
            memcmp(a->data, use->saved, a->bytes) != 0)
            return false;
    }
    return true;
}

footprint uncomputed_take_footprint(const launch *l)
{
    sample_watch *self = state_in(l, &uncomputed_observer);
    const footprint taken = self->touched_so_far;

    for (size_t i = 0; i < taken.count; i++)
        taken.arrays[i].stored_bytes *= sample_weight(l);
    self->touched_so_far = (footprint){0};
    return taken;
}

allocation *uncomputed_wanted_array(const launch *l)
{
    return ((const sample_watch *)state_in(l, &uncomputed_observer))->wanted;
}

/** Puts back what the launch's sample has changed of its own input. */
static void restore(const touched_array *use)
{
    const allocation *a = array_of(use);

    if (use->is_read && use->is_written)
        memcpy(a->data, use->saved, use->saved_bytes);
}

double uncomputed_complete(allocation *a, double affordable)
{
    producer *p = state_of(a)->producer;

    if (!can_run_again(p) || p->steps > affordable)
        return 0;
    for (size_t i = 0; i < p->touched.count; i++)
        restore(&p->touched.arrays[i]);

    launch *l = launch_create(a->device, &p->config, (const observer *[]){NULL}, NULL, NULL);
    launch_finish(l);
    launch_free(l);

    const double steps = p->steps;
    p->holders++; // So that `p` outlives the loop.
    for (size_t i = 0; i < p->touched.count; i++) {
        allocation *array = array_of(&p->touched.arrays[i]);

        if (array == NULL || state_of(array)->producer != p)
            continue;
        drop_producer(state_of(array));
        state_of(array)->state = COMPUTED;
        array_has_changed(array);
    }
    drop_producer(&(array_state){.producer = p});
    return steps;
}

static bool reads_uncomputed(const footprint *touched)
{
    for (size_t i = 0; i < touched->count; i++) {
        allocation *a = array_of(&touched->arrays[i]);

        if (a != NULL && touched->arrays[i].is_read && state_of(a)->state == UNCOMPUTED)
            return true;
    }
    return false;
}

/**
 * Whether an array of the launch is freed, or an input is overwritten beyond its saved start or
 * lies on the host, where it may change unseen.
 */
static bool loses_its_input(const footprint *touched)
{
    for (const touched_array *use = touched->arrays;
         use != NULL && use < touched->arrays + touched->count; use++)
        if (array_of(use) == NULL ||
            (use->is_read && (is_on_host(array_of(use)) || use->is_written_past_saved)))
            return true;
    return false;
}

static producer *new_producer(const launch_config *config, double steps)
{
    const size_t argument_bytes = config->program->argument_bytes;
    producer *p = allocate(1, sizeof *p + argument_bytes);

    *p = (producer){*config, .steps = steps};
    p->config.arguments = memcpy(p + 1, config->arguments, argument_bytes);
    return p;
}

void uncomputed_note_launch(const launch_config *config, footprint touched, double steps)
{
    const bool is_whole = steps == 0, has_computed_input = !reads_uncomputed(&touched);
    const bool is_producer = !is_whole && has_computed_input && !config->is_cooperative &&
                             steps <= MAX_PRODUCER_STEPS && !loses_its_input(&touched);
    producer *p = is_producer ? new_producer(config, steps) : NULL;

    for (size_t i = 0; i < touched.count; i++) {
        allocation *a = array_of(&touched.arrays[i]);

        if (a == NULL || !touched.arrays[i].is_written)
            continue;

        // Values that an earlier launch has left uncomputed stay so, unless all are overwritten.
        array_state *s = state_of(a);
        const bool keeps_unknown_values =
            s->state == UNCOMPUTED && touched.arrays[i].stored_bytes < 0.9 * (double)a->bytes;

        drop_producer(s);
        s->producer = keeps_unknown_values ? NULL : p;
        if (s->producer != NULL)
            p->holders++;
        s->state = is_whole && has_computed_input && !keeps_unknown_values ? COMPUTED : UNCOMPUTED;
        *has_reached_host(a->device) |= s->state == UNCOMPUTED && is_on_host(a);
        array_has_changed(a);
        touched.arrays[i].version = version_of(a);
    }
    if (p != NULL && p->holders > 0) {
        p->touched = touched;
        return;
    }
    footprint_free(&touched);
    free(p);
}

void uncomputed_note_transfer(allocation *to, allocation *from, size_t bytes)
{
    const bool is_uncomputed = from != NULL && state_of(from)->state == UNCOMPUTED;

    if (is_uncomputed && (to == NULL || is_on_host(to)))
        *has_reached_host(from->device) = true;
    if (to == NULL)
        return;

    array_state *s = state_of(to);
    drop_producer(s);
    array_has_changed(to);
    if (is_uncomputed || s->state != UNCOMPUTED || bytes == to->bytes)
        s->state = is_uncomputed ? UNCOMPUTED : COMPUTED;
}

bool has_computed_values(allocation *a)
{
    return a->kind != DEVICE_MEMORY || state_of(a)->state == COMPUTED;
}

bool uncomputed_has_reached_host(device *d)
{
    return *has_reached_host(d);
}

const observer uncomputed_observer = {
    .state_bytes = sizeof(sample_watch),
    .free_state = free_state,
    .launch_starts = start_launch,
    .memory_accessed = note_access,
};
