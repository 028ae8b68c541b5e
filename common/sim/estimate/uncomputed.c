#include "sim/estimate/uncomputed.h"

#include "host/memory.h"
#include "sim/machine/access.h"
#include "sim/machine/sample.h"
#include "sim/ops/dataflow.h"

#include <stdlib.h>

enum { MAX_FILLER_EFFORT = 1 << 29 };

typedef struct filler {
    launch launch;
    enum { WAITING, COMPLETED, OVERTAKEN } state;
    struct filler *next;
} filler;

typedef struct {
    enum { UNTOUCHED, COMPUTED, UNCOMPUTED } state;
    filler *filler;
    uint64_t last_written; /**< The number of that launch. */
} array_state;

static filler *fillers, *wanted;
static bool has_reached_host;

// About the launch at hand:
static uint64_t launch_number;
static bool *decides; /**< By register. */
static allocation **written;
static size_t written_count;
static bool has_read, has_read_uncomputed;

/** A filler cannot be run again once one of its arrays has been changed or freed. */
static void drop_filler(void *kept)
{
    array_state *s = kept;

    if (s->filler != NULL && s->filler->state == WAITING)
        s->filler->state = OVERTAKEN;
    s->filler = NULL;
}

static array_state *state_of(allocation *a)
{
    array_state *s = heap_attachment(a, sizeof *s, drop_filler);

    if (s->filler != NULL && s->filler->state == COMPLETED)
        *s = (array_state){COMPUTED};
    return s;
}

static bool has_deciding_result(const instruction *in)
{
    FOR_OPERANDS (o, in)
        if (o->is_written && o->reg != SINK_REGISTER && decides[o->reg])
            return true;
    return false;
}

/** What is stored on the chip may be loaded again, and decide something then. */
static void find_deciding_registers(const grid *g)
{
    const program *p = g->launch.program;
    bool is_loaded_again[2] = {false}, has_changed = true;

    decides = allocate(p->register_count, sizeof *decides);
    while (has_changed) {
        has_changed = false;
        for (const instruction *in = p->code + p->code_length; in-- > p->code;) {
            const bool is_on_chip = in->space == SHARED || in->space == LOCAL;
            bool *again = &is_loaded_again[in->space == SHARED];
            const bool matters = has_deciding_result(in) || (is_on_chip && *again);

            has_changed |= is_on_chip && matters && !*again;
            *again |= is_on_chip && matters;
            has_changed |= !decides[in->guard];
            decides[in->guard] = true;
            FOR_OPERANDS (o, in)
                if (!o->is_written && (matters || o->kind == OPERAND_ADDRESS) && !decides[o->reg])
                    has_changed = decides[o->reg] = true;
        }
    }
}

static void start_launch(const grid *g)
{
    launch_number++;
    wanted = NULL;
    written_count = 0;
    has_read = has_read_uncomputed = false;
    g->launch.sample->may_fault_falsely = has_reached_host;
    find_deciding_registers(g);
}

static void end_launch(const grid *g)
{
    (void)g;
    free(decides);
}

static void note_read(const warp_access *a, const array_state *s)
{
    grid *g = a->warp->block->grid;

    has_read = true;
    has_read_uncomputed |= s->state == UNCOMPUTED;
    if (s->state != UNCOMPUTED || !has_deciding_result(a->in))
        return;
    if (s->filler != NULL && s->filler->state == WAITING) {
        wanted = s->filler;
        sample_give_up(g, "its input has not been filled");
    }
    g->launch.sample->rests_on_unknown_data = g->launch.sample->may_fault_falsely = true;
}

static void note_access(const warp_access *a)
{
    for (int i = 0; i < a->part_count; i++) {
        if (!is_global(&a->parts[i].extent))
            continue;

        array_state *s = state_of(a->parts[i].extent.allocation);
        if (a->kind != WRITES)
            note_read(a, s);
        if (a->kind != READS && s->last_written != launch_number) {
            s->last_written = launch_number;
            *APPEND(written, written_count) = a->parts[i].extent.allocation;
        }
    }
}

const launch *uncomputed_wanted_filler(void)
{
    if (wanted == NULL)
        return NULL;
    wanted->state = COMPLETED;
    return &wanted->launch;
}

static filler *new_filler(const launch *l)
{
    static const observer *const none[] = {NULL};
    const size_t argument_bytes = l->program->argument_bytes;
    filler *f = allocate(1, sizeof *f + argument_bytes);

    *f = (filler){*l, WAITING, fillers};
    f->launch.arguments = memcpy(f + 1, l->arguments, argument_bytes);
    f->launch.observers = none;
    f->launch.sample = NULL;
    return fillers = f;
}

void uncomputed_note_launch(const launch *l)
{
    const bool is_whole = sample_is_whole(l);
    const double effort = (double)l->sample->effort * sample_weight(l);
    const bool is_filler = !is_whole && !has_read && l->sample->failure == NULL &&
                           l->grid_barrier == 0 && effort <= MAX_FILLER_EFFORT;
    filler *f = is_filler ? new_filler(l) : NULL;

    for (size_t i = 0; i < written_count; i++) {
        if (written[i]->data == NULL) // The kernel has freed it.
            continue;

        array_state *s = state_of(written[i]);
        drop_filler(s);
        s->filler = f;
        s->state =
            !is_whole || has_read_uncomputed || s->state == UNCOMPUTED ? UNCOMPUTED : COMPUTED;
        has_reached_host |= s->state == UNCOMPUTED && is_on_host(written[i]);
    }
}

void uncomputed_note_transfer(allocation *to, allocation *from, size_t bytes)
{
    const bool is_uncomputed = from != NULL && state_of(from)->state == UNCOMPUTED;

    has_reached_host |= is_uncomputed && (to == NULL || is_on_host(to));
    if (to == NULL)
        return;

    array_state *s = state_of(to);
    drop_filler(s);
    if (is_uncomputed || s->state != UNCOMPUTED || bytes == to->bytes)
        s->state = is_uncomputed ? UNCOMPUTED : COMPUTED;
}

bool has_computed_values(allocation *a)
{
    return a->kind != DEVICE_MEMORY || state_of(a)->state == COMPUTED;
}

bool uncomputed_has_reached_host(void)
{
    return has_reached_host;
}

const observer uncomputed_observer = {
    .launch_starts = start_launch,
    .launch_ends = end_launch,
    .memory_accessed = note_access,
};
