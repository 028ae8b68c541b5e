#include "verify/diagnosis.h"

#include "host/memory.h"
#include "verify/example.h"
#include "verify/random.h"
#include "verify/stages.h"

#include <stdlib.h>
#include <string.h>

#define FOR_RESPONSES(each, r, first)                                             \
    for (const response *each = (r)->all + (first); each < (r)->all + (r)->count; \
         each++) // NOLINT(bugprone-macro-parentheses)

/** What came, as a multiple of what was wanted, over some values. */
typedef struct {
    double factor;
    bool is_known;  /**< Some wanted value was not zero. */
    bool is_broken; /**< No one factor fits all values. */
} proportion;

static void proportion_add(proportion *p, double wanted, double came)
{
    if (!p->is_known && wanted != 0)
        *p = (proportion){came / wanted, true, p->is_broken};
    p->is_broken |= !is_close(came, p->factor * wanted);
}

static bool is_right(proportion p)
{
    return !p.is_broken && (!p.is_known || p.factor == 1);
}

static proportion proportion_of_output(const responses *r, size_t place)
{
    proportion p = {0};

    FOR_RESPONSES (each, r, 0)
        proportion_add(&p, each->wanted[place], each->came[place]);
    return p;
}

static proportion proportion_of_response(const responses *r, response one)
{
    proportion p = {0};

    for (size_t place = 0; place < place_count(&r->output); place++)
        proportion_add(&p, one.wanted[place], one.came[place]);
    return p;
}

/** A set of places in words, with a remark if it looks like a tile that was left out. Frees it. */
static const char *finish_with_set(const char *pattern, const grid *g, uint8_t *set, bool is_lost)
{
    const char *text = text_replace(pattern, "PLACES", places_text(g, set));

    if (is_lost && is_last_tile(g, set))
        text = format("%s That may be a last, partial tile or block. Do the threads and their "
                      "loops reach that far?",
                      text);
    free(set);
    return text;
}

static const char *explain_unwritten(responses *r)
{
    uint8_t *set = allocate(place_count(&r->output), 1);
    size_t count = 0;

    for (size_t place = 0; place < place_count(&r->output); place++) {
        set[place] = isnan(r->all[0].came[place]) ? INSIDE : OUTSIDE;
        count += set[place] == INSIDE;
    }
    if (count > 0 && count < place_count(&r->output))
        return finish_with_set("The output has no number at PLACES.", &r->output, set, true);
    free(set);
    return count > 0 ? "No output gets a number." : NULL;
}

static const char *factor_text(double factor)
{
    return factor == 0    ? "is always zero"
           : factor == -1 ? "has the wrong sign"
                          : format("is %s times what it should be", number_text(factor));
}

/** If the factor is a power of the job's scale, says how often the step applies that scale. */
static const char *scale_remark(const responses *r, double factor)
{
    const trial *t = r->trial;
    const operands o = trial_operands(t);

    if (t->step->track->scale_of == NULL || factor <= 0)
        return "";

    const double times = 1 + log(factor) / log(t->step->track->scale_of(&t->problem, &o));
    if (fabs(times - round(times)) > 1e-4 || times < -0.5)
        return "";
    return times < 0.5 ? " The job's scale is never applied."
                       : format(" Is the job's scale applied %.0f times?", times);
}

/** Some outputs or all are off by one and the same factor. */
static const char *explain_output_factor(responses *r)
{
    uint8_t *set = allocate(place_count(&r->output), 1);
    proportion wrong = {0};
    size_t count = 0;

    for (size_t place = 0; place < place_count(&r->output); place++) {
        const proportion p = proportion_of_output(r, place);

        set[place] = is_right(p) ? OUTSIDE : INSIDE;
        count += set[place] == INSIDE;
        wrong.is_broken |= p.is_broken;
        if (!is_right(p))
            proportion_add(&wrong, 1, p.factor);
    }
    if (count > 0 && count < place_count(&r->output) && !wrong.is_broken)
        return finish_with_set(format("At PLACES the output %s.%s The rest is right.",
                                      factor_text(wrong.factor), scale_remark(r, wrong.factor)),
                               &r->output, set, wrong.factor == 0);
    free(set);
    return count == 0 || wrong.is_broken
               ? NULL
               : format("The whole output %s.%s", factor_text(wrong.factor),
                        scale_remark(r, wrong.factor));
}

/** A hash of all the values that one output has had, or should have had. */
typedef struct {
    uint64_t hash;
    size_t place;
} signature;

static signature signature_of(const responses *r, size_t place, bool of_wanted)
{
    signature s = {0, place};

    FOR_RESPONSES (each, r, 0) {
        const double value = (of_wanted ? each->wanted : each->came)[place] + 0.0;
        uint64_t bits;

        memcpy(&bits, &value, sizeof bits);
        s.hash = random_bits(s.hash, bits);
    }
    return s;
}

static int by_hash(const void *first, const void *second)
{
    const signature *a = first, *b = second;

    return (a->hash > b->hash) - (a->hash < b->hash);
}

/** For each output, the place where its values belong. False if some belong nowhere. */
static bool find_homes(const responses *r, size_t *homes)
{
    const size_t count = place_count(&r->output);
    signature *wanted = allocate(count, sizeof *wanted);
    bool has_all = true;

    for (size_t place = 0; place < count; place++)
        wanted[place] = signature_of(r, place, true);
    qsort(wanted, count, sizeof *wanted, by_hash);
    for (size_t place = 0; place < count && has_all; place++) {
        const signature came = signature_of(r, place, false);
        const signature *home = came.hash == signature_of(r, place, true).hash
                                    ? &came
                                    : bsearch(&came, wanted, count, sizeof *wanted, by_hash);

        has_all = home != NULL;
        homes[place] = has_all ? home->place : place;
    }
    free(wanted);
    return has_all;
}

/** Whether the output is stored column by column. */
static bool is_transposition(const grid *g, const size_t *homes)
{
    for (size_t place = 0; place < place_count(g); place++) {
        const size_t element = place / g->scalars, row = element % g->rows,
                     column = element / g->rows;

        if (homes[place] != row * g->columns + column * g->scalars + place % g->scalars)
            return false;
    }
    return true;
}

/** Every output has a right value, but some have that of another place. */
static const char *explain_misplaced(responses *r)
{
    enum { EXAMPLES = 3 };
    const grid *g = &r->output;
    size_t *homes = allocate(place_count(g), sizeof *homes), moved = 0;
    bool *is_home = allocate(place_count(g), sizeof *is_home), is_permutation = true;
    const bool has_homes = find_homes(r, homes);
    const char *examples = "";

    for (size_t place = 0; has_homes && place < place_count(g); place++) {
        const size_t first = place - place % g->scalars, last = first + g->scalars - 1;
        const bool moves_whole =
            homes[first] % g->scalars == 0 && homes[last] - homes[first] == last - first;
        const char *(*text)(const grid *, size_t) = moves_whole ? element_text : place_text;

        is_permutation &= !is_home[homes[place]];
        is_home[homes[place]] = true;
        if (homes[place] != place && (place == first || !moves_whole) && moved++ < EXAMPLES)
            examples = format("%s\n  %s has what belongs at %s", examples, text(g, place),
                              text(g, homes[place]));
    }

    const char *kind = moved == 0 ? NULL
                       : is_transposition(g, homes)
                           ? "The values are right, but the output is transposed"
                       : is_permutation ? "The values are right, but they are permuted"
                                        : "Some outputs repeat the right value of another place";
    free(homes);
    free(is_home);
    return kind != NULL ? format("%s:%s", kind, examples) : NULL;
}

static const char *explain_transposed_input(responses *r)
{
    for (int input = 0; input < r->input_count && r->trial->problem.linearity == BILINEAR;
         input++) {
        double *wanted = responses_wanted_if_transposed(r, input);
        const proportion p = proportion_of_response(r, (response){0, 0, wanted, r->all[0].came});

        free(wanted);
        if (is_right(p) && !is_right(proportion_of_response(r, r->all[0])))
            return format("It reads %s transposed: column by column, and not row by row.",
                          r->inputs[input].name);
    }
    return NULL;
}

static bool mistreats(responses *r, int input, size_t place)
{
    return !is_right(proportion_of_response(r, response_to_one(r, input, place)));
}

/** The places of an input at which a single 1 goes wrong. Free the set after use. */
static uint8_t *mistreated_places(responses *r, int input)
{
    enum { MAX_BORDERS = 2 };
    const size_t count = place_count(&r->inputs[input]);
    uint8_t *set = allocate(count, 1);

    FOR_RESPONSES (each, r, DENSE_RESPONSES)
        if (each->input == input)
            set[each->place] = is_right(proportion_of_response(r, *each)) ? OUTSIDE : INSIDE;
    // Where the sample leaves a gap between a right place and a wrong one, halving finds the
    // border.
    for (size_t place = 1, last = 0, borders = 0; place < count; place++) {
        if (set[place] == NOT_TRIED)
            continue;
        if (set[place] != set[last] && borders++ < MAX_BORDERS)
            for (size_t low = last, high = place; high - low > 1;) {
                const size_t middle = (low + high) / 2;

                set[middle] = mistreats(r, input, middle) ? INSIDE : OUTSIDE;
                *(set[middle] == set[low] ? &low : &high) = middle;
            }
        last = place;
    }
    return set;
}

/** Some elements of an input are lost, or count more than once. */
static const char *explain_input_factor(responses *r)
{
    for (int input = 0; input < r->input_count; input++) {
        uint8_t *set = mistreated_places(r, input);
        proportion wrong = {0};

        FOR_RESPONSES (each, r, DENSE_RESPONSES) {
            const proportion p = proportion_of_response(r, *each);

            if (each->input == input && !is_right(p)) {
                wrong.is_broken |= p.is_broken;
                proportion_add(&wrong, 1, p.factor);
            }
        }
        if (wrong.is_known && !wrong.is_broken)
            return finish_with_set(
                format("If %s is all zeros but for a 1 at PLACES, that 1 %s.",
                       r->inputs[input].name,
                       wrong.factor == 0    ? "never reaches the output"
                       : wrong.factor == -1 ? "counts with the wrong sign"
                                            : format("counts %s times", number_text(wrong.factor))),
                &r->inputs[input], set, wrong.factor == 0);
        free(set);
    }
    return NULL;
}

/** Another place of the same input, at which a 1 should give what came of `wrong`. Or NULL. */
static const response *look_alike(const responses *r, const response *wrong)
{
    FOR_RESPONSES (each, r, DENSE_RESPONSES)
        if (each->input == wrong->input &&
            is_right(proportion_of_response(r, (response){0, 0, each->wanted, wrong->came})))
            return each;
    return NULL;
}

/** For a mistake of no known kind: the first place at which a single 1 goes wrong, and how. */
static const char *show_simplest_input(responses *r)
{
    const response *first = NULL;

    FOR_RESPONSES (each, r, DENSE_RESPONSES)
        if (!is_right(proportion_of_response(r, *each)) &&
            (first == NULL || (each->input == first->input && each->place < first->place)))
            first = each;
    if (first == NULL)
        return NULL;

    const grid *input = &r->inputs[first->input];
    const char *start = format("If %s is all zeros but for a 1 at %s,", input->name,
                               place_text(input, first->place));
    const response *alike = look_alike(r, first);
    if (alike != NULL)
        return format("%s the output is what a 1 at %s should give.", start,
                      place_text(input, alike->place));

    uint8_t *set = allocate(place_count(&r->output), 1);
    size_t example = 0;
    for (size_t place = place_count(&r->output); place-- > 0;) {
        set[place] = first->came[place] == first->wanted[place] ? OUTSIDE : INSIDE;
        example = set[place] == INSIDE ? place : example;
    }
    return finish_with_set(format("%s the output is wrong at PLACES: %s is %s, not %s.", start,
                                  place_text(&r->output, example),
                                  number_text(first->came[example]),
                                  number_text(first->wanted[example])),
                           &r->output, set, false);
}

const char *diagnose(const step *s, shape at)
{
    static const char *(*const rules[])(responses *) = {
        explain_unwritten,        explain_by_stages,    explain_output_factor, explain_misplaced,
        explain_transposed_input, explain_input_factor, show_simplest_input};
    const problem p = s->track->describe(s, at);
    const char *found = NULL;

    if (!responses_suit(&p))
        return "";

    trial t = trial_open(s, at);
    responses r = responses_collect(&t);
    for (size_t i = 0; i < COUNT_OF(rules) && found == NULL; i++)
        found = rules[i](&r);
    responses_free(&r);
    trial_close(&t);
    return or_empty(found);
}
