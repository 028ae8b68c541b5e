#include "problem/arrays.h"

#include "host/memory.h"
#include "problem/judge.h"
#include "problem/values.h"
#include "step/backend.h"
#include "verify/guarded.h"

#include <stdlib.h>
#include <string.h>

typedef struct kept_arrays {
    job_layout layout;  /**< Its job has only the scalars, as `describe` has set them. */
    guarded *on_device; /**< One for each field. */
    problem_job *given, *device_job;
    int kind;
    uint64_t seed;
} kept_arrays;

#define FOR_FIELDS(f, a)                                   \
    for (const job_field *f = (a)->layout.fields;          \
         f < (a)->layout.fields + (a)->layout.field_count; \
         f++) // NOLINT(bugprone-macro-parentheses)

static guarded *device_array(const kept_arrays *a, const job_field *f)
{
    return &a->on_device[f - a->layout.fields];
}

static problem_job *copy_of(const problem_job *job)
{
    return memcpy(allocate(1, the_reference.job_bytes), job, the_reference.job_bytes);
}

static void *point(const kept_arrays *a, const job_field *f, problem_job *job, void *array)
{
    return *(void **)field_in(&a->layout, f, job) = array;
}

static void *host_array(const job_field *f)
{
    return allocate_huge_pages(bytes_in_field(f) + 1); // A field may have no elements.
}

static kept_arrays *open_arrays(const problem *p)
{
    kept_arrays *a = allocate(1, sizeof *a);

    a->layout = layout_describe(p->shape.size);
    a->on_device = allocate(a->layout.field_count, sizeof *a->on_device);
    a->given = copy_of(a->layout.job);
    a->device_job = copy_of(a->layout.job);
    FOR_FIELDS (f, a) {
        if (f->role == SCALAR_ARGUMENT)
            continue;
        *device_array(a, f) = guarded_allocate(scalars_in_field(f), f->type.bytes, ON_GPU);
        backend_name_array(point(a, f, a->device_job, device_array(a, f)->data), f->name);
    }
    return a;
}

static void close_arrays(kept_arrays *a)
{
    FOR_FIELDS (f, a) {
        guarded_free(device_array(a, f));
        if (is_read(f))
            free(values_in(&a->layout, f, a->layout.job));
    }
    free(a->on_device);
    free(a->given);
    free(a->device_job);
    layout_free(&a->layout);
    free(a);
}

static void fill_arrays(kept_arrays *a, int kind, uint64_t seed, bool poisons)
{
    const job_layout *l = &a->layout;
    const uint64_t own_seed = random_bits(seed, kind);

    a->kind = kind;
    a->seed = seed;
    FOR_FIELDS (f, a) // Only now, since a probe has no room for them, and never fills its arrays.
        if (is_read(f) && values_in(l, f, l->job) == NULL)
            point(a, f, l->job, host_array(f));
    memcpy(a->given, l->job, the_reference.job_bytes);
    FOR_FIELDS (f, a)
        if (is_read(f))
            values_randomise(f->type, values_in(l, f, a->given), scalars_in_field(f),
                             random_bits(own_seed, 1 + f - l->fields));
    if (the_reference.adapt_input != NULL) {
        reference_enter("adapt_input");
        the_reference.adapt_input(a->given, kind, &(random_stream){random_bits(own_seed, 0)});
        reference_leave();
    }

    memcpy(a->device_job, a->given, the_reference.job_bytes);
    FOR_FIELDS (f, a) {
        if (f->role != SCALAR_ARGUMENT)
            point(a, f, a->device_job, device_array(a, f)->data);
        if (is_read(f) && f->count > 0)
            guarded_write(device_array(a, f), values_in(l, f, a->given));
        else if (poisons)
            guarded_poison(device_array(a, f));
    }
    CUDA_CHECK(cudaDeviceSynchronize()); // The answer's own streams would not wait for all this.
}

static void *read_back(const kept_arrays *a, const job_field *f)
{
    void *values = host_array(f);

    if (f->count > 0)
        guarded_read(device_array(a, f), values);
    return values;
}

/** What the answer has done to an array that it had no right to do. NULL if nothing. */
static const char *damage_to(const kept_arrays *a, const job_field *f)
{
    ptrdiff_t index;

    if (guarded_find_damage(device_array(a, f), &index))
        return format("it wrote outside %s: to element %td, and that array has %zu", f->name, index,
                      scalars_in_field(f));
    if (f->role != INPUT_ARRAY)
        return NULL;

    const char *before = values_in(&a->layout, f, a->given);
    char *after = read_back(a, f);
    size_t i = memcmp(before, after, bytes_in_field(f)) == 0 ? bytes_in_field(f) : 0;
    while (i < bytes_in_field(f) && before[i] == after[i])
        i++;
    free(after);
    return i < bytes_in_field(f)
               ? format("it changed %s[%zu], which is an input", f->name, i / f->element_bytes)
               : NULL;
}

static verdict judge_arrays(kept_arrays *a, double error_slack)
{
    const job_layout *l = &a->layout;

    FOR_FIELDS (f, a) {
        const char *damage = damage_to(a, f);

        if (damage != NULL)
            return (verdict){false, NAN, damage};
    }

    problem_job *found = copy_of(a->given), *right = copy_of(a->given);
    FOR_FIELDS (f, a) {
        if (!is_output(f))
            continue;
        point(a, f, found, read_back(a, f));
        if (is_read(f))
            memcpy(point(a, f, right, host_array(f)), values_in(l, f, a->given), bytes_in_field(f));
        else
            point(a, f, right, allocate(bytes_in_field(f) + 1, 1));
    }

    verdict v = judge_outputs(l, (judged_jobs){a->given, found, right, a->device_job}, error_slack,
                              a->seed);
    if (!v.passed && has_text(the_reference.inputs[a->kind]))
        v.reason = format("on %s, %s", the_reference.inputs[a->kind], v.reason);
    FOR_FIELDS (f, a) {
        if (is_output(f)) {
            free(values_in(l, f, found));
            free(values_in(l, f, right));
        }
    }
    free(found);
    free(right);
    return v;
}

static size_t list_arrays(const kept_arrays *a, whole_array *into, size_t room)
{
    size_t count = 0;

    FOR_FIELDS (f, a)
        if ((is_read(f) || is_output(f)) && !f->is_judged && f->count > 0 && count < room)
            into[count++] = (whole_array){device_array(a, f)->data, f->name, is_output(f)};
    return count;
}

const problem_job *job_on_device(const kept_arrays *a)
{
    return a->device_job;
}

const array_keeper problem_keeper = {open_arrays, fill_arrays, judge_arrays, list_arrays,
                                     close_arrays};
