#include "verify/shrink.h"

/** Of all the shapes that are tried, so that the search takes a moment on the simulator too. */
enum { MAX_SCALARS = 1 << 18, MAX_OPERATIONS = 1 << 23 };

typedef struct {
    const step *step;
    uint64_t seed;
    const char **name;
    shape failing;
    verdict verdict;
    double scalars, operations;
} search;

/** False too for a shape that the step refuses, or that there is no time left for. */
static bool fails_with(search *s, size_t *size, size_t value)
{
    const size_t before = *size;

    *size = value;

    const problem p = s->step->track->describe(s->step, s->failing);
    verdict v = {.passed = true};
    if (!has_text(p.refusal) && s->scalars + (double)p.input_counts[0] <= MAX_SCALARS &&
        s->operations + p.operations <= MAX_OPERATIONS) {
        trial t = trial_open(s->step, s->failing);

        *s->name = p.name;
        s->scalars += (double)p.input_counts[0];
        s->operations += p.operations;
        v = trial_verify(&t, s->seed);
        trial_close(&t);
    }
    if (v.passed)
        *size = before;
    else
        s->verdict = v;
    return !v.passed;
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

const char *shrink_failure(const step *s, shape at, const verdict *found, shape least,
                           uint64_t seed, const char **name)
{
    search state = {s, seed, name, at, *found};

    shrink_size(&state, &state.failing.batch, 1);
    for (int d = 0; d < s->track->dimensions; d++)
        shrink_size(&state, &state.failing.size[d], least.size[d]);
    *name = s->track->describe(s, state.failing).name;
    return format("%s%s", state.verdict.reason, or_empty(state.verdict.example));
}
