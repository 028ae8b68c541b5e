#include "verify/shrink.h"

#include "verify/diagnosis.h"

/** Of all the shapes that are tried, so that the search takes a moment on the simulator too. */
enum { MAX_SCALARS = 1 << 18, MAX_OPERATIONS = 1 << 23 };

typedef struct {
    const step *step;
    bool (*fails)(const problem *p, void *context);
    void *context;
    shape failing;
    double scalars, operations;
} search;

/** False too for a shape that the step refuses, or that there is no time left for. */
static bool fails_with(search *s, size_t *size, size_t value)
{
    const size_t before = *size;

    *size = value;

    const problem p = s->step->track->describe(s->step, s->failing);
    if (!has_text(p.refusal) && s->scalars + (double)p.input_counts[0] <= MAX_SCALARS &&
        s->operations + p.operations <= MAX_OPERATIONS) {
        s->scalars += (double)p.input_counts[0];
        s->operations += p.operations;
        if (s->fails(&p, s->context))
            return true;
    }
    *size = before;
    return false;
}

/** `size` is one of those of `s->failing`. */
static void shrink_size(search *s, size_t *size, size_t least)
{
    for (size_t stride = 1; least < *size;) {
        const size_t half = (*size - least + 1) / 2;
        const size_t tried = least + (stride < half ? stride : half) - 1;

        if (!fails_with(s, size, tried))
            least = tried + 1;
        stride += stride < half ? stride : 0;
    }
}

shape shrink_shape(const step *s, shape at, shape least,
                   bool (*fails)(const problem *p, void *context), void *context)
{
    search state = {s, fails, context, at};

    shrink_size(&state, &state.failing.batch, 1);
    for (int d = 0; d < s->track->dimensions; d++)
        shrink_size(&state, &state.failing.size[d], least.size[d]);
    return state.failing;
}

typedef struct {
    const step *step;
    uint64_t seed;
    const char **name;
    verdict verdict; /**< At the smallest shape that has failed so far. */
} wrong_result;

static bool is_wrong(const problem *p, void *context)
{
    wrong_result *w = context;
    trial t = trial_open(w->step, p->shape);

    *w->name = p->name;

    const verdict v = trial_verify(&t, w->seed);
    trial_close(&t);
    if (!v.passed)
        w->verdict = v;
    return !v.passed;
}

const char *shrink_failure(const step *s, shape at, const verdict *found, shape least,
                           uint64_t seed, const char **name)
{
    wrong_result w = {s, seed, name, *found};
    const shape smallest = shrink_shape(s, at, least, is_wrong, &w);

    *name = s->track->describe(s, smallest).name;

    const char *diagnosis = w.verdict.wrong_output != NULL ? diagnose(s, smallest) : "";
    return format("%s%s%s%s", w.verdict.reason, has_text(diagnosis) ? ".\n" : "", diagnosis,
                  or_empty(w.verdict.example));
}
