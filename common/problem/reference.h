/**
 * @file
 * What a problem's `reference.c` uses to list its arrays, make its input and say what is right.
 *
 * All functions of a `reference.c` are plain C, and get jobs whose arrays are on the host.
 * docs/problems.md works through an example.
 */
#ifndef PROBLEM_REFERENCE_H
#define PROBLEM_REFERENCE_H

#include "host/text.h"
#include "problem/step.h"
#include "verify/random.h"
#include "verify/scalars.h"

typedef enum {
    INPUT_ARRAY,     /**< An answer must leave it as it is. */
    OUTPUT_ARRAY,    /**< It holds rubbish at the start. */
    IN_OUT_ARRAY,    /**< An answer replaces the input in it by the output. */
    WORKSPACE_ARRAY, /**< It holds rubbish at the start, and may hold anything at the end. */
    SCALAR_ARGUMENT, /**< A number in the job, which is listed only to be shown with a wrong result.
                      */
} array_role;

/** How to read the elements of an array. An element of a `float2` is two such scalars. */
typedef struct {
    const char *name;
    size_t bytes;
    enum { SIGNED_SCALAR, UNSIGNED_SCALAR, FLOAT_SCALAR } kind;
    element_type float_type;
} scalar_type;

/** One field of a job. The `ADD_` macros fill in the fields before `error`, and take the others. */
typedef struct {
    array_role role;
    const char *name, *file;
    int line;
    const void *field;
    scalar_type type;
    size_t element_bytes, count;

    /**
     * A float of an output may be off by `error` times the sum of its own right size and a typical
     * size. 0 stands for the `error` of goals.txt. Integers must be exact.
     */
    double error;
    /** The typical size is the root mean square of the row's right values, or this if it is larger.
     */
    double typical;
    bool is_exact;  /**< Its floats must equal the right ones. */
    bool is_judged; /**< Only the problem's `judge` looks at this output. */
} job_field;

void problem_add_field(job_field added);

// clang-format off
#define SCALAR_TYPE(value) _Generic((value),                                      \
    float: (scalar_type){"float32", 4, FLOAT_SCALAR, FLOAT32},                    \
    double: (scalar_type){"float64", 8, FLOAT_SCALAR, FLOAT64},                   \
    float2: (scalar_type){"complex64", 4, FLOAT_SCALAR, FLOAT32},                 \
    double2: (scalar_type){"complex128", 8, FLOAT_SCALAR, FLOAT64},               \
    float4: (scalar_type){"float32", 4, FLOAT_SCALAR, FLOAT32},                   \
    __half: (scalar_type){"float16", 2, FLOAT_SCALAR, FLOAT16},                   \
    __nv_bfloat16: (scalar_type){"bfloat16", 2, FLOAT_SCALAR, BFLOAT16},          \
    int8_t: (scalar_type){"int8", 1, SIGNED_SCALAR},                              \
    int16_t: (scalar_type){"int16", 2, SIGNED_SCALAR},                            \
    int32_t: (scalar_type){"int32", 4, SIGNED_SCALAR},                            \
    long: (scalar_type){"int64", 8, SIGNED_SCALAR},                               \
    long long: (scalar_type){"int64", 8, SIGNED_SCALAR},                          \
    uint16_t: (scalar_type){"uint16", 2, UNSIGNED_SCALAR},                        \
    uint32_t: (scalar_type){"uint32", 4, UNSIGNED_SCALAR},                        \
    unsigned long: (scalar_type){"uint64", 8, UNSIGNED_SCALAR},                   \
    unsigned long long: (scalar_type){"uint64", 8, UNSIGNED_SCALAR},              \
    default: (scalar_type){"uint8", 1, UNSIGNED_SCALAR})
// clang-format on

#define ADD_FIELD(role, field, element, ...)                                  \
    problem_add_field((job_field){role, #field, __FILE__, __LINE__, &(field), \
                                  SCALAR_TYPE(element), sizeof(element), __VA_ARGS__})

/**
 * @name Listing a job's fields
 * Each takes a pointer of the job and its number of elements, as in `ADD_INPUT(job->x, n)`. The
 * pointer's type gives the array's. An array of any other type than those above is taken as bytes.
 * @{
 */
#define ADD_INPUT(pointer, count) ADD_FIELD(INPUT_ARRAY, pointer, *(pointer), count)
#define ADD_OUTPUT(pointer, ...) ADD_FIELD(OUTPUT_ARRAY, pointer, *(pointer), __VA_ARGS__)
#define ADD_IN_OUT(pointer, ...) ADD_FIELD(IN_OUT_ARRAY, pointer, *(pointer), __VA_ARGS__)
#define ADD_WORKSPACE(pointer, bytes) ADD_FIELD(WORKSPACE_ARRAY, pointer, (uint8_t)0, bytes)
#define ADD_SCALAR(number) ADD_FIELD(SCALAR_ARGUMENT, number, number, 1)
/** @} */

/** How much work a job is. Any field may be left out. */
typedef struct {
    /** Into how many equal and independent parts every output splits. Default: 1. */
    size_t rows;
    /** About how many operations the reference takes. Default: the elements of the largest array.
     */
    double operations;
    /** The bytes that any answer must read and write. Default: all inputs and outputs, once. */
    double moved_bytes;
    double flops; /**< If given, `./course run` shows the rate. */
} problem_work;

/** A sequence of random numbers, which depends only on the seed of the input. */
typedef struct {
    uint64_t seed, drawn;
} random_stream;

static inline uint64_t draw_bits(random_stream *r)
{
    return random_bits(r->seed, r->drawn++);
}

/** A whole number from 0 to `end - 1`. */
static inline uint64_t draw_below(random_stream *r, uint64_t end)
{
    return draw_bits(r) % end;
}

static inline double draw_between(random_stream *r, double low, double high)
{
    return low + (high - low) * (double)(draw_bits(r) >> 11) * 0x1p-53;
}

static inline double from_half(__half x)
{
    return scalar_get(FLOAT16, &x, 0);
}

static inline __half to_half(double x)
{
    __half rounded;

    scalar_set(FLOAT16, &rounded, 0, x);
    return rounded;
}

enum { MAX_INPUT_KINDS = 8 };

typedef struct {
    const char *file;
    int line;
    size_t job_bytes;
    void (*call)(const problem_step *answer, const problem_job *job);

    /** What the numbers of a shape mean, such as `{"rows", "columns"}`. */
    const char *sizes[3];
    /** Sets the job's sizes and other scalars, and lists its fields with the `ADD_` macros. */
    problem_work (*describe)(problem_job *job, const size_t *size);
    /**
     * The kinds of input, each in words that can follow "on": "keys with many ties". Every shape is
     * tried with each kind. The first is the usual one, which is counted and timed.
     */
    const char *inputs[MAX_INPUT_KINDS];
    /**
     * Makes input of one of those kinds, and may change scalars that no array's length depends on.
     * The arrays start with random floats from -1 to 1, or with random bits. May be NULL.
     */
    void (*adapt_input)(problem_job *job, int kind, random_stream *r);
    /**
     * Writes one row of each output, which starts as zeros. Several threads call it at once. It may
     * be NULL if `judge` needs no right answer to compare with.
     */
    void (*compute)(const problem_job *job, size_t row);
    /**
     * Returns what is wrong with a row of the outputs that have `is_judged`, or NULL if nothing is.
     * `found` has the answer's outputs, and `right` those of `compute`. Both have the inputs.
     */
    const char *(*judge)(const problem_job *found, const problem_job *right, size_t row);
    /** An answer's time does not depend on what `adapt_input` makes, so an estimate may use zeros.
     */
    bool time_ignores_values;
} problem_reference;

extern const problem_reference the_reference;

/** Closes a `reference.c`. Takes the fields of ::problem_reference from `sizes` on. */
#define PROBLEM(...)                                                                               \
    static void call_answer(const problem_step *answer, const problem_job *job)                    \
    {                                                                                              \
        answer->run(*job);                                                                         \
    }                                                                                              \
    const problem_reference the_reference = {__FILE__, __LINE__, sizeof(problem_job), call_answer, \
                                             __VA_ARGS__};

#endif
