/**
 * @file
 * Holds the registers of a `wgmma` to their rules (PTX manual, "wgmma.fence" and
 * "wgmma.wait_group").
 *
 * Its sums must not be read, nor the registers of its A written, until a wait covers it. And a
 * `wgmma.fence` must lie between any other write of those registers and the `wgmma`.
 *
 * A `mov` counts as neither a read nor a write, since ptxas removes those that the compiler puts
 * around each `wgmma`. The compiler may also move arithmetic below a fence, so one fence is enough
 * for all that is written before the next commit.
 */
#include "sim/machine/report.h"
#include "sim/observers/observers.h"
#include "sim/ops/pending_sum.h"
#include "sim/ops/wgmma.h"

typedef struct {
    const instruction *writer; /**< The last that was no copy of a register. NULL if unset. */
    uint32_t fences_before;    /**< How many fences the warp had passed at that write. */
    const instruction *reader; /**< The last `wgmma` that has taken it as a part of A, or NULL. */
    uint32_t reader_group;
} register_state;

typedef struct {
    register_state *registers;
    uint32_t fences, groups_committed, groups_ended;
    bool has_fenced_group; /**< A fence has come since the last commit. */
} warp_state;

typedef enum { COMPUTES, COPIES, MULTIPLIES, FENCES, COMMITS, WAITS } role;

typedef struct {
    role *roles;       /**< By `pc`. */
    warp_state *warps; /**< By slot. */
    size_t warp_count;
    bool has_reported; /**< One missing wait makes many lines read too soon. */
} register_watch;

static role role_of(const instruction *in)
{
    if (opcode_is(in, "wgmma."))
        return is_wgmma_product(in)            ? MULTIPLIES
               : opcode_is(in, "wgmma.fence")  ? FENCES
               : opcode_is(in, "wgmma.commit") ? COMMITS
                                               : WAITS;
    return opcode_is(in, "mov.") && in->vector_length == 0 ? COPIES : COMPUTES;
}

static void start_launch(void *state, launch *l)
{
    register_watch *self = state;
    const program *p = l->config.program;

    self->roles = arena_allocate(&l->memory, p->code_length, sizeof *self->roles);
    for (size_t pc = 0; pc < p->code_length; pc++)
        self->roles[pc] = role_of(&p->code[pc]);
    l->is_single_stepped = true;
}

static void start_cluster(void *state, const cluster *c)
{
    register_watch *self = state;
    launch *l = c->blocks->launch;
    const size_t count = l->config.program->register_count;

    while (self->warp_count < (c->slot + 1) * l->warps_per_cluster)
        ARENA_APPEND(&l->memory, self->warps, self->warp_count)->registers =
            arena_allocate(&l->memory, count, sizeof(register_state));
    for (const warp *w = c->warps; w < c->warps + l->warps_per_cluster; w++) {
        warp_state *own = &self->warps[w->slot];

        *own = (warp_state){memset(own->registers, 0, count * sizeof(register_state))};
    }
}

/** One instruction of one warp. */
typedef struct {
    register_watch *watch;
    const warp *warp;
    warp_state *state;
    const instruction *in;
    lanes active;
} step;

/** `pattern` has one `%s`, for the line of `other`. */
static void report(const step *s, const instruction *other, const char *pattern)
{
    device *d = device_of(s->warp);

    if (!s->watch->has_reported && hazard_is_new(d, s->in->source->where, other->source->where))
        hazard(culprit_of(s->warp, s->in, first_lane(s->active)), "%s",
               text_replace(pattern, "%s", mention_instruction(d, other)));
    s->watch->has_reported = true;
}

#define EARLY_READ "use before the wait: this reads a sum that the wgmma at %s has yet to write.\n"

static void check_read(const step *s, uint32_t reg)
{
    const uint64_t *values = s->warp->registers[reg];
    const instruction *writer = s->state->registers[reg].writer;

    if (!holds_pending_sum(values) || writer == NULL || !is_wgmma_product(writer))
        return;
    if (s->in->space == LOCAL)
        report(s, writer,
               EARLY_READ
               "The compiler keeps the sums in local memory, and not in registers. Index "
               "their array only with constants: put #pragma unroll before each loop "
               "over it, and inline each function that takes it.");
    else if (pending_age(values, s->warp->product_groups_committed) == 0)
        report(s, writer,
               EARLY_READ "That wgmma has not been committed, and a wait covers only committed "
                          "groups. Run wgmma.commit_group, and then wgmma.wait_group 0.");
    else
        report(s, writer,
               EARLY_READ
               "Run wgmma.wait_group 0 first: wait_group N leaves the newest N groups "
               "running. If that wait is there, the compiler has moved this above it. "
               "Then put asm volatile(\"\" : \"+f\"(sum) :: \"memory\") for each sum after "
               "the wait.");
}

static void check_write(const step *s, uint32_t reg)
{
    const register_state *r = &s->state->registers[reg];

    if (r->reader != NULL && r->reader_group >= s->state->groups_ended)
        report(
            s, r->reader,
            "write before the wait: this changes a register of A that the wgmma at %s may still "
            "be reading.\nWait for that wgmma first, or keep two sets of registers for A and use "
            "them in turn.");
}

static void compute(const step *s)
{
    FOR_OPERANDS (o, s->in)
        if (!o->is_written && o->is_writable)
            check_read(s, o->reg);
    FOR_OPERANDS (o, s->in) {
        if (o->is_written) {
            check_write(s, o->reg);
            s->state->registers[o->reg] = (register_state){s->in, s->state->fences};
        }
    }
}

static void copy(const step *s)
{
    const register_state from = s->state->registers[s->in->a];
    register_state *to = &s->state->registers[s->in->d];

    if (s->in->source->operands[1].is_writable)
        *to = (register_state){from.writer, from.fences_before};
    else // A constant can be put into its register at any time before.
        *to = (register_state){s->in, 0};
}

static void multiply(const step *s)
{
    const instruction *in = s->in;
    warp_state *own = s->state;
    const bool adds = s->warp->registers[in->c][0] & 1;

    for (uint32_t i = 0; i < in->vector_length; i++) {
        register_state *r = &own->registers[in->vector[i]];
        const bool is_sum = i < wgmma_sum_count(in);
        const bool is_fresh =
            r->writer != NULL && !is_wgmma_product(r->writer) && r->fences_before == own->fences;

        if (is_sum && adds && r->writer == NULL)
            report(s, in,
                   "uninitialised: this wgmma adds to sums that nothing has set.\nSet them to 0 "
                   "first, or give the first wgmma a scale-d of 0.");
        if (own->fences == 0)
            report(
                s, in,
                "no wgmma.fence: this is the warpgroup's first wgmma, and no fence has come before "
                "it.\nRun wgmma.fence after the registers of the sums and of A have been set.");
        if (is_fresh && !own->has_fenced_group)
            report(s, r->writer,
                   "no wgmma.fence: this wgmma uses a register that was written at %s.\nRun "
                   "wgmma.fence between the two.");
        if (is_sum) {
            *r = (register_state){in};
        } else {
            check_read(s, in->vector[i]);
            r->reader = in;
            r->reader_group = own->groups_committed;
        }
    }
}

static void follow_step(void *state, const warp *w, const instruction *in, lanes active,
                        lanes enabled)
{
    register_watch *self = state;
    warp_state *own = &self->warps[w->slot];
    const step s = {self, w, own, in, enabled};
    const role what = self->roles[in - w->code];

    (void)active;
    // The lanes of a warp may reach a wgmma instruction one after another, and lane 0 speaks for
    // all.
    if (enabled == 0 || (what >= MULTIPLIES && !(enabled & 1)))
        return;
    switch (what) {
    case COMPUTES: compute(&s); break;
    case COPIES: copy(&s); break;
    case MULTIPLIES: multiply(&s); break;
    case FENCES:
        own->fences++;
        own->has_fenced_group = true;
        break;
    case COMMITS:
        own->groups_committed++;
        own->has_fenced_group = false;
        break;
    case WAITS:
        if (own->groups_ended + in->mode < own->groups_committed)
            own->groups_ended = own->groups_committed - in->mode;
    }
}

const observer wgmma_registers_observer = {
    .applies_to = has_wgmma,
    .state_bytes = sizeof(register_watch),
    .launch_starts = start_launch,
    .cluster_starts = start_cluster,
    .warp_steps = follow_step,
};
