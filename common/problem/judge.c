#include "problem/judge.h"

#include "problem/values.h"
#include "tracks/stated.h"
#include "verify/example.h"
#include "verify/parallel.h"

#include <string.h>

#define MOST_REFERENCE_OPERATIONS 0x1p31

typedef struct {
    const job_layout *layout;
    judged_jobs jobs;
    double error_slack;
} judging;

/** What was found in one row. */
typedef struct {
    double error;
    const job_field *wrong_field; /**< NULL if the row is right. */
    size_t wrong_index;
    double allowed; /**< By how much that scalar may be off. */
    size_t row;
    const char *complaint; /**< From the problem's `judge`. */
    bool was_computed;
} finding;

static bool is_rounded(const job_field *f)
{
    return f->type.kind == FLOAT_SCALAR && !f->is_exact;
}

static double allowed_error(const job_field *f)
{
    return f->error > 0 ? f->error : the_stated.error;
}

static double typical_size(const job_field *f, const void *right, size_t first, size_t end)
{
    double squares = 0;

    for (size_t i = first; i < end; i++) {
        const double value = scalar_get(f->type.float_type, right, i);

        if (isnan(value))
            problem_mistake(f->file, f->line,
                            format("'compute' gives NaN for %s[%zu]", f->name, i));
        squares += isinf(value) ? 0 : value * value;
    }
    return fmax(f->typical, sqrt(squares / (double)(end - first)));
}

/** The first wrong scalar of an output's row, or `end` if there is none. */
static size_t first_wrong(const judging *j, const job_field *f, size_t first, size_t end,
                          finding *row)
{
    const char *found = values_in(j->layout, f, j->jobs.found);
    const char *right = values_in(j->layout, f, j->jobs.right);
    const size_t offset = first * f->type.bytes;
    size_t i = first;

    if (!row->was_computed) {
        while (i < end &&
               (f->type.kind != FLOAT_SCALAR || !isnan(scalar_get(f->type.float_type, found, i))))
            i++;
        return i;
    }
    if (!is_rounded(f)) {
        if (memcmp(found + offset, right + offset, end * f->type.bytes - offset) == 0)
            return end;
        while (i < end && value_at(f->type, found, i) == value_at(f->type, right, i))
            i++;
        return i;
    }

    const double typical = typical_size(f, right, first, end);
    for (; i < end; i++) {
        const double a = scalar_get(f->type.float_type, found, i);
        const double b = scalar_get(f->type.float_type, right, i);
        const double error = a == b ? 0 : fabs(a - b) / (fabs(b) + typical);

        if (!(error <= allowed_error(f) * j->error_slack)) { // Written so that NaN fails.
            row->allowed = allowed_error(f) * j->error_slack * (fabs(b) + typical);
            break;
        }
        row->error = error > row->error ? error : row->error;
    }
    return i;
}

static finding judge_row(const judging *j, size_t row, bool is_computed)
{
    const job_layout *l = j->layout;
    finding result = {.was_computed = is_computed};

    if (is_computed && the_reference.compute != NULL)
        the_reference.compute(j->jobs.right, row);
    for (const job_field *f = l->fields; f < l->fields + l->field_count; f++) {
        const size_t length = scalars_in_field(f) / l->work.rows, end = (row + 1) * length;

        if (!is_output(f) || f->is_judged || length == 0)
            continue;
        result.wrong_index = first_wrong(j, f, row * length, end, &result);
        if (result.wrong_index < end) {
            result.wrong_field = f;
            return result;
        }
    }
    if (is_computed && the_reference.judge != NULL)
        result.complaint = the_reference.judge(j->jobs.found, j->jobs.right, row);
    result.row = row;
    return result;
}

static const char *describe_miss(const judging *j, const finding *miss)
{
    const job_field *f = miss->wrong_field;
    const void *found = values_in(j->layout, f, j->jobs.found);
    const size_t i = miss->wrong_index, scalars = f->element_bytes / f->type.bytes;
    const char *place =
        scalars == 1 ? format("%s[%zu]", f->name, i)
                     : format("%s of %s[%zu]",
                              f->type.kind != FLOAT_SCALAR ? format("byte %zu", i % scalars)
                                                           : format("the %c", "xyzw"[i % scalars]),
                              f->name, i / scalars);
    const bool is_poison = value_is_poison(f->type, found, i);

    if (is_poison && f->type.kind == FLOAT_SCALAR)
        return format("it never wrote %s, or read an output or the workspace before writing it",
                      place);
    if (isnan(value_at(f->type, found, i)))
        return format(
            "%s is NaN. That comes from 0 / 0, from infinity minus or over infinity, and from "
            "reading an output or the workspace before writing it",
            place);
    return format("%s is %s, not %s%s", place, value_text(f->type, found, i, 9),
                  value_text(f->type, values_in(j->layout, f, j->jobs.right), i, 9),
                  is_poison       ? ". An output starts with all bits set, so was it never written?"
                  : is_rounded(f) ? format(", and may be off by only %.2g", miss->allowed)
                                  : "");
}

static void show_field(FILE *to, const char *label, const job_field *f, const void *values,
                       size_t around)
{
    enum { EXCERPT = 16, WHOLE = 32 };
    const size_t count = scalars_in_field(f), shown = count <= WHOLE ? WHOLE : EXCERPT;
    const size_t first = around / shown * shown,
                 end = first + shown < count ? first + shown : count;

    fprintf(to, "\n%-7s%-15s%s", label, f->name, first > 0 ? " ..." : "");
    for (size_t i = first; i < end; i++)
        fprintf(to, " %s", value_text(f->type, values, i, 6));
    if (count > shown)
        fprintf(to, "%s (%zu to %zu of %zu)", end < count ? " ..." : "", first, end - 1, count);
}

/** The inputs and outputs in numbers, as example.h describes. */
static const char *example_of(const judging *j, const finding *miss)
{
    const job_layout *l = j->layout;
    const size_t wrong_count = miss->wrong_field != NULL ? scalars_in_field(miss->wrong_field) : 0;
    text_builder text;
    FILE *to = text_begin(&text);

    for (int of_outputs = 0; of_outputs < 2; of_outputs++) {
        for (const job_field *f = l->fields; f < l->fields + l->field_count; f++) {
            const size_t around = scalars_in_field(f) == wrong_count ? miss->wrong_index
                                  : miss->complaint != NULL && is_output(f)
                                      ? miss->row * (scalars_in_field(f) / l->work.rows)
                                      : 0;

            if (!of_outputs && (is_read(f) || f->role == SCALAR_ARGUMENT))
                show_field(to, "input", f, values_in(l, f, j->jobs.given), around);
            if (of_outputs && is_output(f) && the_reference.compute != NULL && miss->was_computed)
                show_field(to, "wanted", f, values_in(l, f, j->jobs.right), around);
            if (of_outputs && is_output(f))
                show_field(to, "came", f, values_in(l, f, j->jobs.found), around);
        }
    }
    return text_end(&text);
}

verdict judge_outputs(const job_layout *l, judged_jobs jobs, double error_slack, uint64_t seed)
{
    const judging j = {l, jobs, error_slack};
    const size_t rows = l->work.rows;
    const uint64_t one_in = (uint64_t)ceil(l->work.operations / MOST_REFERENCE_OPERATIONS);
    size_t wrong_row = rows;
    finding miss = {0};
    double error = 0;

    reference_enter(the_reference.judge != NULL ? "compute' or 'judge" : "compute");
#pragma omp parallel for schedule(guided) \
    reduction(max                         \
              : error) if (l->work.operations >= WORTH_THREADS)
    for (size_t row = 0; row < rows; row++) {
        const finding found =
            judge_row(&j, row, row == 0 || row == rows - 1 || random_bits(seed, row) % one_in == 0);

        error = found.error > error ? found.error : error;
        if (found.wrong_field == NULL && found.complaint == NULL)
            continue;
#pragma omp critical
        if (row < wrong_row) {
            wrong_row = row;
            miss = found;
        }
    }
    reference_leave();
    if (wrong_row == rows)
        return (verdict){true, error};
    if (miss.wrong_field == NULL)
        return (verdict){false, NAN, miss.complaint, example_of(&j, &miss)};
    return (verdict){false, NAN, describe_miss(&j, &miss), example_of(&j, &miss),
                     (const char *)values_in(l, miss.wrong_field, jobs.on_device) +
                         miss.wrong_index * miss.wrong_field->type.bytes};
}
