/**
 * @file
 * Makes a track of the problem's reference and stated shapes, with which it is linked.
 */
#include "host/fail.h"
#include "problem/arrays.h"
#include "problem/layout.h"
#include "problem/rehearsal.h"
#include "problem/shapes.h"
#include "tracks/baselines.h"
#include "tracks/stated.h"
#include "verify/on_device.h"

/** Only a program for the GPU has it, and only if the problem has a `baseline.cu`. */
GPU_ONLY extern const problem_step problem_baseline;

static shape_list default_sizes(const step *s, const budget *b)
{
    const size_t *size = b->simulated ? the_stated.counted : the_stated.timed;

    (void)s;
    return (shape_list){{{.size = {size[0], size[1], size[2]}}}, 1};
}

static problem describe(const step *s, shape at)
{
    problem p = {.shape = at, .name = "", .refusal = problem_refusal(&at), .type_name = ""};

    (void)s;
    for (int d = 0; d < problem_track.dimensions; d++)
        p.name = format("%s%s%zu", p.name, d > 0 ? "x" : "", at.size[d]);
    if (has_text(p.refusal))
        return p;

    // The driver only budgets with these counts, which it takes to be of the track's float32.
    job_layout l = layout_describe(at.size);
    size_t largest_input = 0;
    for (const job_field *f = l.fields; f < l.fields + l.field_count; f++) {
        if (is_read(f) && bytes_in_field(f) >= largest_input) {
            largest_input = bytes_in_field(f);
            p.type_name = f->type.name;
        }
        p.input_counts[0] += is_read(f) ? bytes_in_field(f) / sizeof(float) : 0;
        p.columns += is_output(f) ? bytes_in_field(f) / sizeof(float) : 0;
        p.workspace_bytes += f->role == WORKSPACE_ARRAY ? (double)bytes_in_field(f) : 0;
    }
    p.rows = 1;
    p.workspace_name = "the workspace";
    p.operations = l.work.operations;
    p.moved_bytes = l.work.moved_bytes;
    p.work = l.work.flops;
    p.unit = p.work > 0 ? "GFLOP/s" : NULL;
    layout_free(&l);
    return p;
}

static void run(const step *s, const problem *p, const operands *o)
{
    (void)p;
    the_reference.call(s->details, job_on_device(o->kept));
}

/**
 * A copy that reads and writes as many bytes in all as any answer must. An H200 can take half as
 * long again for a copy of an odd length, which would flatter the answer. So a large copy is cut to
 * whole MiB, and its time is scaled up.
 */
static timing time_moving_the_bytes(const problem *p, const operands *o)
{
    enum { FLOATS_IN_MIB = 1 << 18 };
    const size_t floats = (size_t)ceil(p->moved_bytes / 2 / sizeof(float));
    const size_t copied = floats > FLOATS_IN_MIB ? floats - floats % FLOATS_IN_MIB : floats;
    void *from, *to;

    (void)o;
    CUDA_CHECK(cudaMalloc(&from, copied * sizeof(float)));
    CUDA_CHECK(cudaMalloc(&to, copied * sizeof(float)));
    device_fill(&(recipe){FLOAT32, 1, 0, 1}, from, copied);
    CUDA_CHECK(cudaDeviceSynchronize());

    timing t = time_copy(&(problem){.input_counts = {copied}}, &(operands){{from}, to});
    t.median_us *= (double)floats / (double)copied;
    CUDA_CHECK(cudaFree(from));
    CUDA_CHECK(cudaFree(to));
    return t;
}

static void run_baseline(const void *arrays)
{
    the_reference.call(&problem_baseline, job_on_device(arrays));
}

/** The library is verified like an answer, so that its time is one for the same problem. */
static timing time_library(const problem *p, const operands *o)
{
    (void)p;
    problem_keeper.fill(o->kept, 0, o->seed, true);
    run_baseline(o->kept);
    CUDA_CHECK(cudaDeviceSynchronize());

    const verdict v = problem_keeper.judge(o->kept, 1);
    if (!v.passed)
        fail(EXIT_FAILED, "the baseline %s is wrong: %s", problem_baseline.title, v.reason);
    return time_on_gpu(run_baseline, o->kept);
}

track problem_track;

static int count_texts(const char *const *texts, int most)
{
    int count = 0;

    while (count < most && texts[count] != NULL)
        count++;
    return count;
}

/** Runs after the grader's constructor, which takes over fail(), and before the step registers. */
__attribute__((constructor(102))) static void derive_the_track(void)
{
    const problem_reference *r = &the_reference;
    const int dimensions = count_texts(r->sizes, MAX_DIMENSIONS);
    const char *form = r->sizes[0];

    for (int d = 0; d < MAX_DIMENSIONS; d++)
        if ((the_stated.counted[d] > 0) != (d < dimensions))
            problem_mistake(r->file, r->line,
                            "'sizes' must name each number of the shapes in goals.txt");
    if (r->describe == NULL)
        problem_mistake(r->file, r->line, "PROBLEM names no 'describe'");
    if (r->inputs[1] != NULL && r->adapt_input == NULL)
        problem_mistake(r->file, r->line,
                        "PROBLEM names several 'inputs', and no 'adapt_input' to make them");
    rehearse_reference();
    for (int d = 1; d < dimensions; d++)
        form = format("%s x %s", form, r->sizes[d]);
    problem_track = (track){
        .name = "own",
        .size_form = form,
        .dimensions = dimensions,
        .time_depends_on_data = !r->time_ignores_values,
        .baseline = {"copy", time_moving_the_bytes},
        .library = {&problem_baseline != NULL ? problem_baseline.title : NULL, time_library},
        .counters = COUNTER(LAUNCHES) | COUNTER(GLOBAL_SECTORS) | COUNTER(SHARED_WAVEFRONTS) |
                    COUNTER(BANK_CONFLICTS) | ATOMICS_BY_SPACE,
        .default_sizes = default_sizes,
        .edge_shapes = problem_edge_shapes,
        .fit = problem_fit,
        .describe = describe,
        .run = run,
        .keeper = &problem_keeper,
        .input_kinds = count_texts(r->inputs, MAX_INPUT_KINDS),
    };
}
