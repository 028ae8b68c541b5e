#include "verify/stages.h"

#include "host/memory.h"
#include "verify/example.h"
#include "verify/scalars.h"

#include <stdlib.h>

enum { MAX_STAGES = 32 };

/** Makes `of[0][0] * a + of[0][1] * b` and `of[1][0] * a + of[1][1] * b` from a pair a, b. */
typedef struct {
    double of[2][2];
} stage;

static const stage butterfly = {{{1, 1}, {1, -1}}}, identity = {{{1, 0}, {0, 1}}};

/** The step, as stages whose first entries are all 1, and a factor for the whole. */
typedef struct {
    stage stages[MAX_STAGES];
    int count;
    double factor, scale; /**< The factor is what the step applies beyond the job's scale. */
} staged_step;

static bool is_same(const stage *a, const stage *b)
{
    for (int i = 0; i < 4; i++)
        if (!is_close(a->of[i / 2][i % 2], b->of[i / 2][i % 2]))
            return false;
    return true;
}

static staged_step read_off_stages(responses *r)
{
    const response first = response_to_one(r, 0, 0);
    const double corner = first.came[0];
    staged_step s = {.factor = corner / first.wanted[0], .scale = first.wanted[0]};

    for (size_t distance = 1; distance < r->output.columns && corner != 0; distance *= 2) {
        const double *second = response_to_one(r, 0, distance).came;

        s.stages[s.count++] = (stage){
            {{1, second[0] / corner}, {first.came[distance] / corner, second[distance] / corner}}};
    }
    return s;
}

/** Whether the stages give what the step has made of the random input. */
static bool predicts_output(const staged_step *s, const responses *r)
{
    const size_t count = place_count(&r->output);
    double *values = allocate(count, sizeof *values);
    bool agrees = s->count > 0;

    for (size_t i = 0; i < count; i++)
        values[i] = scalar_get(r->trial->problem.shape.type, r->dense_inputs[0], i);
    for (int bit = 0; bit < s->count; bit++) {
        const size_t distance = (size_t)1 << bit;

        for (size_t i = 0; i < count; i++) {
            if (i & distance)
                continue;

            const double a = values[i], b = values[i + distance];
            for (size_t half = 0; half < 2; half++)
                values[i + half * distance] =
                    s->stages[bit].of[half][0] * a + s->stages[bit].of[half][1] * b;
        }
    }
    for (size_t i = 0; i < count; i++)
        agrees &= is_close(r->all[0].came[i], s->factor * s->scale * values[i]);
    free(values);
    return agrees;
}

/** "Stage 2, whose pairs lie 4 apart,". `bits` has one bit for each stage. */
static const char *stages_text(uint32_t bits)
{
    const char *numbers = "", *distances = "";

    for (uint32_t left = bits; left != 0; left &= left - 1) {
        const char *separator = left == bits ? "" : (left & (left - 1)) == 0 ? " and " : ", ";

        numbers = format("%s%s%d", numbers, separator, __builtin_ctz(left));
        distances = format("%s%s%u", distances, separator, left & -left);
    }
    return format("Stage%s %s, whose pairs lie %s apart,", (bits & (bits - 1)) != 0 ? "s" : "",
                  numbers, distances);
}

/** "a - b", "2 b", "0". */
static const char *sum_text(const double weights[2], double sign)
{
    const char *text = "";

    for (int i = 0; i < 2; i++) {
        const double weight = sign * weights[i];

        if (weight != 0)
            text =
                format("%s%s%s%c", text,
                       has_text(text) ? (weight < 0 ? " - " : " + ") : (weight < 0 ? "-" : ""),
                       fabs(weight) == 1 ? "" : format("%s ", number_text(fabs(weight))), "ab"[i]);
    }
    return has_text(text) ? text : "0";
}

/** A sentence on the stages in `bits`, which are alike. Takes their share out of the factor. */
static const char *explain_stages(staged_step *s, uint32_t bits)
{
    const stage *wrong = &s->stages[__builtin_ctz(bits)];
    const int count = __builtin_popcount(bits);

    // To run a butterfly twice leaves a pair as it was, but doubled.
    if (is_same(wrong, &identity) && is_close(s->factor, ldexp(1, count))) {
        s->factor = 1;
        return format("%s run%s twice.", stages_text(bits), count > 1 ? "" : "s");
    }
    if (is_same(wrong, &identity))
        return format("%s %s missing.", stages_text(bits), count > 1 ? "are" : "is");

    const double sign = s->factor < 0 && count % 2 == 1 ? -1 : 1;
    s->factor *= sign;
    return format("%s turn%s a pair (a, b) into (%s, %s), and not into (a + b, a - b).",
                  stages_text(bits), count > 1 ? "" : "s", sum_text(wrong->of[0], sign),
                  sum_text(wrong->of[1], sign));
}

const char *explain_by_stages(responses *r)
{
    if (r->trial->problem.linearity != BUTTERFLIES || r->output.scalars > 1)
        return NULL;

    staged_step s = read_off_stages(r);
    const char *text = "";
    uint32_t left = 0;

    if (!predicts_output(&s, r))
        return NULL;
    for (int bit = 0; bit < s.count; bit++)
        left |= (uint32_t)!is_same(&s.stages[bit], &butterfly) << bit;
    while (left != 0) {
        uint32_t alike = left & -left;

        for (int bit = 0; bit < s.count; bit++)
            alike |= (uint32_t)is_same(&s.stages[bit], &s.stages[__builtin_ctz(left)]) << bit;
        text = format("%s%s%s", text, has_text(text) ? " " : "", explain_stages(&s, alike));
        left &= ~alike;
    }
    if (has_text(text) && !is_close(s.factor, 1))
        return format("%s Beyond that, every output is multiplied by %s.%s", text,
                      number_text(s.factor),
                      is_close(s.factor * s.scale, 1) ? " The job's scale is never applied." : "");
    return has_text(text) ? text : NULL;
}
