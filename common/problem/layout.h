/**
 * @file
 * The fields of a problem's job at one shape, as its `reference.c` lists them.
 */
#ifndef PROBLEM_LAYOUT_H
#define PROBLEM_LAYOUT_H

#include "problem/reference.h"

typedef struct {
    problem_job *job; /**< Has its scalars, and no arrays yet. */
    job_field *fields;
    size_t field_count;
    problem_work work; /**< With the defaults filled in. */
} job_layout;

/** Ends the program, naming the line of `reference.c`, if the fields that it lists make no sense.
 */
job_layout layout_describe(const size_t *size);

void layout_free(job_layout *l);

static inline bool is_read(const job_field *f)
{
    return f->role == INPUT_ARRAY || f->role == IN_OUT_ARRAY;
}

static inline bool is_output(const job_field *f)
{
    return f->role == OUTPUT_ARRAY || f->role == IN_OUT_ARRAY;
}

static inline size_t bytes_in_field(const job_field *f)
{
    return f->count * f->element_bytes;
}

static inline size_t scalars_in_field(const job_field *f)
{
    return bytes_in_field(f) / f->type.bytes;
}

/** Where `job`, which is any copy of the layout's job, has the field. */
static inline void *field_in(const job_layout *l, const job_field *f, const problem_job *job)
{
    return (char *)job + ((const char *)f->field - (const char *)l->job);
}

/** The field's values in `job`: the array that it points to, or the scalar itself. */
static inline void *values_in(const job_layout *l, const job_field *f, const problem_job *job)
{
    return f->role == SCALAR_ARGUMENT ? field_in(l, f, job) : *(void **)field_in(l, f, job);
}

/** Ends the program with a message about a line of the problem's files, for which no answer is to
 * blame. */
__attribute__((noreturn)) void problem_mistake(const char *file, int line, const char *mistake);

/**
 * Until reference_leave(), a crash is blamed on that function of `reference.c`. Without this it
 * would be taken for a crash of the answer.
 */
void reference_enter(const char *function);
void reference_leave(void);

#endif
