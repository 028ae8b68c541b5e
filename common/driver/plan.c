#include "driver/plan.h"

#include "driver/backend.h"
#include "driver/cuda_check.h"
#include "host/memory.h"

#include <math.h>

static bool is_sized_for_simulator;

void plan_as_for_simulator(void)
{
    is_sized_for_simulator = true;
}

static budget budget_for(const step *s)
{
    // A default array of 1 GiB is far past any L2.
    static const budget gpu = {1 << 28, 0x1p37, 0x1p32, 0x1p42};
    static const budget simulator = {1 << 14, 0x1p24, 0x1p22, 0x1p31, true};
    const budget device = backend_is_simulated || is_sized_for_simulator ? simulator : gpu;

    return s->runs_on == ON_GPU
               ? device
               : (budget){device.elements, 0x1p29, 0x1p26, 0x1p36, device.simulated};
}

double plan_bytes(const problem *p)
{
    double elements = (double)p->rows * (double)p->columns;

    for (int i = 0; i < MAX_INPUTS; i++)
        elements += (double)p->input_counts[i];
    return elements * sizeof(float) + p->workspace_bytes;
}

static message memory_refusal(const problem *p)
{
    const double on_device = plan_bytes(p);
    // The verifier keeps a copy of each array, and a few float64 rows.
    double on_host = on_device - p->workspace_bytes + (double)p->columns * sizeof(double);
    size_t device_free, device_total;

    CUDA_CHECK(cudaMemGetInfo(&device_free, &device_total));
    if (p->workspace_bytes > (double)device_free)
        return message_of("%s would take %s, and %s is free", p->workspace_name,
                          bytes_text(p->workspace_bytes).chars,
                          bytes_text((double)device_free).chars);
    if (on_device > 0.98 * (double)device_free)
        return message_of("the arrays would take %s of device memory, and %s is free",
                          bytes_text(on_device).chars, bytes_text((double)device_free).chars);

    on_host += on_device; // Room for the simulator's or a CPU step's own arrays.
    if (on_host > (double)host_free_bytes())
        return message_of("checking it would take %s of host memory, and %s is free",
                          bytes_text(on_host).chars, bytes_text((double)host_free_bytes()).chars);
    return (message){0};
}

static bool is_refused(const problem *p)
{
    return p->refusal.chars[0] != '\0';
}

problem plan_problem(const step *s, shape at)
{
    const double most = budget_for(s).most_operations;
    problem p = s->track->describe(s, at);

    if (s->knob.name != NULL && (at.knob < s->knob.least || at.knob > s->knob.most))
        p.refusal =
            message_of("its %s can be from %d to %d", s->knob.name, s->knob.least, s->knob.most);
    if (!is_refused(&p))
        p.refusal = memory_refusal(&p);
    if (!is_refused(&p) && p.operations > most)
        p.refusal = message_of("%.1e operations would take too long: the limit here is %.1e",
                               p.operations, most);
    return p;
}

/** The largest power of two that keeps within the budget and fits in memory; at least 1. */
static size_t default_batch(const step *s, shape at)
{
    const budget b = budget_for(s);

    for (at.batch = b.elements; at.batch > 1; at.batch /= 2) {
        const problem p = s->track->describe(s, at);

        if (!is_refused(&p) && p.rows * p.columns <= b.elements && p.operations <= b.operations &&
            memory_refusal(&p).chars[0] == '\0')
            break;
    }
    return at.batch;
}

shape_list plan_shapes(const step *s, const options *o)
{
    const budget b = budget_for(s);
    const shape_list sizes = o->sizes.count > 0 ? o->sizes : s->track->default_sizes(&b);
    const size_t knobs = s->knob.name != NULL && o->knob_count > 0 ? o->knob_count : 1;
    shape_list asked = {0}, reached = {0};

    for (size_t i = 0; i < sizes.count * knobs && i < MAX_SHAPES; i++) {
        shape at = sizes.shapes[i / knobs];

        at.op = o->op;
        at.knob = o->knob_count > 0 ? o->knobs[i % knobs] : s->knob.usual;
        at.batch = !s->track->has_batch ? 1 : o->batch > 0 ? o->batch : default_batch(s, at);
        asked.shapes[asked.count++] = at;

        const problem p = plan_problem(s, at);
        if (!is_refused(&p))
            reached.shapes[reached.count++] = at;
    }
    // A refusal is shown if the user chose what is refused, or if there is nothing else to show.
    return o->sizes.count > 0 || o->knob_count > 0 || reached.count == 0 ? asked : reached;
}

shape_list plan_edges(const step *s)
{
    const shape_list all = s->track->edge_shapes();
    shape_list edges = {0};

    for (size_t i = 0; i < all.count; i++) {
        shape at = all.shapes[i];

        at.knob = (int[]){s->knob.usual, s->knob.least, s->knob.most}[i % 3];

        const problem p = plan_problem(s, at);
        if (!is_refused(&p) && p.operations <= budget_for(s).edge_operations)
            edges.shapes[edges.count++] = at;
    }
    return edges;
}
