#include "verify/trial.h"

#include "driver/backend.h"
#include "driver/cuda_check.h"
#include "host/memory.h"
#include "verify/comparison.h"
#include "verify/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** The host's copies of a trial's arrays. */
typedef struct {
    float *inputs[MAX_INPUTS];
    float *read_back; /**< Large enough for any of the arrays. */
} host_copies;

static trial open_on(const step *s, shape at, processor owner)
{
    trial t = {.step = s, .problem = s->track->describe(s, at)};

    for (int i = 0; i < MAX_INPUTS; i++)
        t.inputs[i] = guarded_allocate(t.problem.input_counts[i], owner);
    t.output = guarded_allocate(t.problem.rows * t.problem.columns, owner);
    t.workspace = guarded_allocate((size_t)ceil(t.problem.workspace_bytes / sizeof(float)), owner);
    return t;
}

trial trial_open(const step *s, shape at)
{
    return open_on(s, at, s->runs_on);
}

trial trial_open_on_device(const trial *t)
{
    const trial twin = open_on(t->step, t->problem.shape, ON_GPU);

    for (int i = 0; i < MAX_INPUTS && t->inputs[i].count > 0; i++)
        guarded_write(&twin.inputs[i], t->inputs[i].data);
    return twin;
}

void trial_close(trial *t)
{
    for (int i = 0; i < MAX_INPUTS; i++)
        guarded_free(&t->inputs[i]);
    guarded_free(&t->output);
    guarded_free(&t->workspace);
}

operands trial_operands(const trial *t)
{
    return (operands){
        {t->inputs[0].data, t->inputs[1].data}, t->output.data, t->workspace.data, t->exact};
}

void trial_run(const void *t)
{
    const trial *self = t;
    const operands o = trial_operands(self);

    self->step->track->run(self->step, &self->problem, &o);
}

/** Thins out the first input until no sum of its terms, in any order, can pass 2^23. */
static size_t integer_gap(const problem *p)
{
    const size_t largest_term =
        p->input_counts[1] > 0 ? LARGEST_INTEGER * LARGEST_INTEGER : LARGEST_INTEGER;

    return (p->terms * largest_term - 1) / (1 << 23) + 1;
}

static void set_up(const trial *t, const host_copies *host, uint64_t seed)
{
    for (int i = 0; i < MAX_INPUTS && t->inputs[i].count > 0; i++) {
        const uint64_t own_seed = random_bits(seed, 2 * i + t->exact);

        if (t->exact)
            random_integers(host->inputs[i], t->inputs[i].count,
                            i == 0 ? integer_gap(&t->problem) : 1, own_seed);
        else
            random_floats(host->inputs[i], t->inputs[i].count, own_seed);
        if (i == 0 && t->step->track->adapt_input != NULL)
            t->step->track->adapt_input(&t->problem, host->inputs[0], t->exact);
        guarded_write(&t->inputs[i], host->inputs[i]);
    }
    guarded_poison(&t->output);
    guarded_poison(&t->workspace);
}

static bool stayed_inside(const guarded *array, const char *name, message *reason)
{
    ptrdiff_t index;

    if (!guarded_find_damage(array, &index))
        return true;
    *reason = message_of("wrote outside the %s: to element %td, and it has %zu", name, index,
                         array->count);
    return false;
}

static bool preserved_input(const guarded *input, const float *original, float *read_back,
                            message *reason)
{
    size_t index = 0;

    guarded_read(input, read_back);
    if (memcmp((void *)read_back, (const void *)original, input->count * sizeof(float)) == 0)
        return true;
    while (index + 1 < input->count && read_back[index] == original[index])
        index++;
    *reason = message_of("changed its input: element %zu was %.9g and is %.9g", index,
                         original[index], read_back[index]);
    return false;
}

static message describe_miss(const comparison *c, const trial *t)
{
    const worst_element *w = &c->worst;
    const label place = label_of("row %zu, column %zu", w->row, w->column);

    if (guarded_is_poison(w->found))
        return message_of("never wrote %s of the output, or read it before writing it",
                          place.chars);
    if (isnan(w->found))
        return message_of("wrote NaN to %s. Reading outside an array gives NaN, and so does "
                          "reading the output before writing it",
                          place.chars);
    if (t->exact)
        return message_of("on small integers, %zu of %zu outputs are wrong: %s is %.9g, not %.9g",
                          c->different, c->compared, place.chars, w->found, w->expected);
    return message_of("on random input, the error is %.1e and may be %.1e: %s is %.9g, not %.9g",
                      c->error, t->problem.error_bound, place.chars, w->found, w->expected);
}

static void call_once(const trial *t)
{
    const operands o = trial_operands(t);

    if (t->step->track->prepare != NULL)
        t->step->track->prepare(t->step, &t->problem, &o);
    if (t->is_counted && !t->exact)
        backend_count(true);
    trial_run(t);
    if (t->is_counted)
        backend_count(false);
    if (t->step->runs_on == ON_GPU) {
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaDeviceSynchronize());
    }
}

static verdict check(const trial *t, const host_copies *host, uint64_t seed)
{
    const track *its_track = t->step->track;
    verdict v = {.error = NAN};

    set_up(t, host, seed);
    call_once(t);
    if (!stayed_inside(&t->output, "output", &v.reason) ||
        !stayed_inside(&t->workspace, "workspace", &v.reason))
        return v;
    for (int i = 0; i < MAX_INPUTS && t->inputs[i].count > 0; i++)
        if (!stayed_inside(&t->inputs[i], "input", &v.reason) ||
            (!t->problem.consumes_input &&
             !preserved_input(&t->inputs[i], host->inputs[i], host->read_back, &v.reason)))
            return v;

    guarded_read(&t->output, host->read_back);
    const operands on_host = {{host->inputs[0], host->inputs[1]}, host->read_back, NULL, t->exact};
    const comparison c = compare_with_reference(its_track, &t->problem, &on_host, seed);

    // Written so that NaN fails: it is neither equal to nor less than anything.
    v.passed = t->exact ? c.different == 0 : c.error <= t->problem.error_bound;
    if (!t->exact)
        v.error = c.error;
    if (!v.passed)
        v.reason = describe_miss(&c, t);
    return v;
}

static host_copies allocate_copies(const trial *t)
{
    size_t largest = t->output.count;
    host_copies host;

    for (int i = 0; i < MAX_INPUTS; i++) {
        host.inputs[i] = allocate(t->inputs[i].count, sizeof(float));
        if (t->inputs[i].count > largest)
            largest = t->inputs[i].count;
    }
    host.read_back = allocate(largest, sizeof(float));
    return host;
}

static void free_copies(host_copies *host)
{
    for (int i = 0; i < MAX_INPUTS; i++)
        free(host->inputs[i]);
    free(host->read_back);
}

verdict trial_verify(trial *t, uint64_t seed)
{
    host_copies host = allocate_copies(t);

    t->exact = true;
    verdict v = check(t, &host, seed);
    if (v.passed) {
        t->exact = false;
        v = check(t, &host, seed);
    }
    free_copies(&host);
    return v;
}

void trial_run_unchecked(trial *t, uint64_t seed)
{
    host_copies host = allocate_copies(t);

    t->exact = false;
    set_up(t, &host, seed);
    call_once(t);
    free_copies(&host);
}
