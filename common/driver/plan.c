#include "driver/plan.h"

#include "host/memory.h"
#include "step/backend.h"
#include "step/cuda_check.h"
#include "verify/on_device.h"
#include "verify/trial.h"

#include <math.h>

/** What a run without `--dtype` shows of a step that takes several. */
#define USUAL_TYPES (TYPE(FLOAT32) | TYPE(FLOAT64) | TYPE(BFLOAT16))

static bool is_sized_for_simulator, is_sampled;

void plan_as_for_simulator(void)
{
    is_sized_for_simulator = true;
}

bool plan_is_for_simulator(void)
{
    return (backend_is_simulated && !is_sampled) || is_sized_for_simulator;
}

void plan_estimates_for(estimate_card card)
{
    is_sampled = card != NO_ESTIMATE;
    backend_estimate_for(card);
}

static budget budget_for(const step *s)
{
    // A default array of 1 GiB is far past any L2.
    static const budget gpu = {1 << 28, 0x1p37, 0x1p32, 0x1p42};
    static const budget simulator = {1 << 14, 0x1p24, 0x1p22, 0x1p31, true};
    const budget device = plan_is_for_simulator() ? simulator : gpu;
    const budget cpu = {device.elements, 0x1p29, 0x1p26, 0x1p36, device.simulated};

    return s->runs_on == ON_CPU || (has_host_arrays(s) && !device.simulated) ? cpu : device;
}

double plan_bytes(const problem *p)
{
    double scalars = (double)output_count(p) + (double)p->second_output_count;

    for (int i = 0; i < MAX_INPUTS; i++)
        scalars += (double)p->input_counts[i];
    return scalars * (double)facts_of(p->shape.type).scalar_bytes + p->workspace_bytes;
}

static const char *memory_refusal(const step *s, const problem *p)
{
    const int piece_bits = trial_piece_bits(s, p);
    const double on_device =
        plan_bytes(p) + (piece_bits > 0 ? ldexp(REFERENCE_BYTES, piece_bits) : 0);
    // The verifier keeps a copy of each array, and a few rows of the reference.
    double on_host = on_device - p->workspace_bytes + (double)p->columns * 3 * sizeof(double);
    size_t device_free, device_total;

    CUDA_CHECK(cudaMemGetInfo(&device_free, &device_total));
    if (p->workspace_bytes > (double)device_free)
        return format("%s would take %s, and %s is free", p->workspace_name,
                      bytes_text(p->workspace_bytes), bytes_text((double)device_free));
    if (on_device > 0.98 * (double)device_free)
        return format("the arrays would take %s of device memory, and %s is free",
                      bytes_text(on_device), bytes_text((double)device_free));

    on_host += on_device; // Room for the simulator's or a CPU step's own arrays.
    if (piece_bits == 0 && (!is_sampled || s->track->time_depends_on_data) &&
        on_host > (double)host_free_bytes())
        return format("checking it would take %s of host memory, and %s is free",
                      bytes_text(on_host), bytes_text((double)host_free_bytes()));
    return "";
}

problem plan_problem(const step *s, shape at)
{
    const double most = budget_for(s).most_operations;
    problem p = s->track->describe(s, at);

    if (s->tunable.name != NULL && (at.tunable < s->tunable.least || at.tunable > s->tunable.most))
        p.refusal = format("its %s can be from %d to %d", s->tunable.name, s->tunable.least,
                           s->tunable.most);
    if (!(step_types(s) & TYPE(at.type)))
        p.refusal = format("it does not take %s", facts_of(at.type).name);
    if (!need_is_met(s->needs, BUILT_FOR))
        p.refusal =
            format("%s %s compute capability %.1f, and this is built for %.1f", s->needs.feature,
                   s->needs.is_gone_later ? "exists only in" : "came with", s->needs.arch / 10.0,
                   BUILT_FOR / 10.0);
    if (!has_text(p.refusal))
        p.refusal = memory_refusal(s, &p);
    if (!has_text(p.refusal) && p.operations > most)
        p.refusal = format("%.1e operations would take too long: the limit here is %.1e",
                           p.operations, most);
    return p;
}

/** The largest power of two that keeps within the budget and fits in memory; at least 1. */
static size_t default_batch(const step *s, shape at)
{
    const budget b = budget_for(s);
    const size_t scalars = b.elements * sizeof(float) / facts_of(at.type).scalar_bytes;

    for (at.batch = scalars; at.batch > 1; at.batch /= 2) {
        const problem p = s->track->describe(s, at);

        if (!has_text(p.refusal) && output_count(&p) <= scalars && p.input_counts[0] <= scalars &&
            p.operations <= b.operations && !has_text(memory_refusal(s, &p)))
            break;
    }
    return at.batch;
}

int plan_usual_tunable(const step *s, shape at)
{
    return s->tunable.usual_for != NULL ? s->tunable.usual_for(at.size[0], at.type)
                                        : s->tunable.usual;
}

static void add_shapes(shape_list *list, const step *s, const options *o, element_type type)
{
    const budget b = budget_for(s);
    const shape_list sizes = o->sizes.count > 0 ? o->sizes : s->track->default_sizes(s, &b);
    const size_t tunables = s->tunable.name != NULL && o->tunable_count > 0 ? o->tunable_count : 1;

    for (size_t i = 0; i < sizes.count * tunables && list->count < MAX_SHAPES; i++) {
        shape at = sizes.shapes[i / tunables];

        at.op = o->op;
        at.type = type;
        at.tunable = o->tunable_count > 0 ? o->tunables[i % tunables] : plan_usual_tunable(s, at);
        at.batch = !s->track->has_batch ? 1 : o->batch > 0 ? o->batch : default_batch(s, at);
        list->shapes[list->count++] = at;
    }
}

/** Those of `--dtype` that the step takes. If there are none, one of them, to be refused. */
static type_set types_to_run(const step *s, const options *o)
{
    const type_set own = step_types(s), usual = own & USUAL_TYPES;

    if (o->types == 0)
        return usual != 0 ? usual : own;
    return (own & o->types) != 0 ? own & o->types : o->types & -o->types;
}

shape_list plan_shapes(const step *s, const options *o)
{
    shape_list asked = {0}, reached = {0};

    for (element_type type = 0; type < TYPE_COUNT; type++)
        if (types_to_run(s, o) & TYPE(type))
            add_shapes(&asked, s, o, type);
    for (size_t i = 0; i < asked.count; i++)
        if (!has_text(plan_problem(s, asked.shapes[i]).refusal))
            reached.shapes[reached.count++] = asked.shapes[i];
    // A refusal is shown if the user chose what is refused, or if there is nothing else to show.
    return o->sizes.count > 0 || o->tunable_count > 0 || reached.count == 0 ? asked : reached;
}

shape_list plan_edges(const step *s, element_type type)
{
    const shape_list all = s->track->edge_shapes();
    shape_list edges = {0};

    for (size_t i = 0; i < all.count; i++) {
        shape at = all.shapes[i];

        at.type = type;
        at.tunable = (int[]){plan_usual_tunable(s, at), s->tunable.least, s->tunable.most}[i % 3];

        const problem p = plan_problem(s, at);
        if (!has_text(p.refusal) && p.operations <= budget_for(s).edge_operations)
            edges.shapes[edges.count++] = at;
    }
    return edges;
}
