#include "sim/runtime/sampling.h"

#include "host/fail.h"
#include "host/memory.h"
#include "sim/estimate/history.h"
#include "sim/estimate/model.h"
#include "sim/estimate/traffic.h"
#include "sim/estimate/uncomputed.h"
#include "sim/machine/grid.h"
#include "sim/machine/report.h"
#include "sim/machine/sample.h"
#include "sim/observers/observers.h"
#include "sim/sim.h"

/** After so many samples of one kernel at one size, other arguments are taken to change nothing. */
enum { MAX_VARIANTS = 64 };

/** A loop that waits for uncomputed values to converge would never end. */
enum { MAX_LAUNCHES = 100000 };

enum { SMALL_COPY_BYTES = 1 << 24 };

/** A launch of which only a part was run. Its like need not be run at all. */
typedef struct {
    launch launch;
    sim_launch result;
} precedent;

static precedent *precedents;
static size_t precedent_count;

static bool has_same_shape(const launch *a, const launch *b)
{
    return a->program == b->program && a->dynamic_shared_bytes == b->dynamic_shared_bytes &&
           memcmp(&a->grid_size, &b->grid_size, sizeof(dim3)) == 0 &&
           memcmp(&a->block_size, &b->block_size, sizeof(dim3)) == 0 &&
           memcmp(&a->cluster_size, &b->cluster_size, sizeof(dim3)) == 0;
}

static const precedent *find_precedent(const launch *l)
{
    size_t variants = 0;

    for (const precedent *p = precedents; p < precedents + precedent_count; p++)
        if (has_same_shape(&p->launch, l) &&
            (++variants == MAX_VARIANTS ||
             memcmp(p->launch.arguments, l->arguments, l->program->argument_bytes) == 0))
            return p;
    return NULL;
}

static void add_precedent(const launch *l, const sim_launch *result)
{
    const size_t bytes = l->program->argument_bytes;
    precedent *p = APPEND(precedents, precedent_count);

    *p = (precedent){*l, *result};
    p->launch.arguments = memcpy(allocate(1, bytes + 1), l->arguments, bytes);
}

static cudaError_t take_sample(launch *l, int blocks_per_sm)
{
    static const observer *const observers[] = {&uncomputed_observer, &counters_observer,
                                                &traffic_observer, &history_observer, NULL};
    sim_profile *into = sim_settings.profile;

    l->observers = observers;
    for (;;) {
        *l->sample = (sample){0};
        model_begin(l, blocks_per_sm);

        cudaError_t error = grid_run(l);
        if (error != cudaSuccess)
            l->sample->failure = "it has a fault";

        const sim_estimate e = model_conclude(l, blocks_per_sm);
        const launch *filler = uncomputed_wanted_filler();
        if (error != cudaSuccess)
            return error;
        into->launches[into->launch_count - 1].estimate = e;
        if (filler == NULL)
            return cudaSuccess;
        into->launch_count--;
        if ((error = grid_run(filler)) != cudaSuccess)
            return error;
    }
}

cudaError_t sampling_run_whole(launch l, int blocks_per_sm)
{
    sim_profile *into = sim_settings.profile;
    sample s = {.takes_all = true};

    l.sample = &s;
    model_begin(&l, blocks_per_sm);

    const cudaError_t error = grid_run(&l);
    if (error != cudaSuccess)
        s.failure = "it has a fault";

    const sim_estimate e = model_conclude(&l, blocks_per_sm);
    if (error == cudaSuccess)
        into->launches[into->launch_count - 1].estimate = e;
    return error;
}

cudaError_t sampling_run(launch l, int blocks_per_sm)
{
    const precedent *known = find_precedent(&l);
    sim_profile *asked_for = sim_settings.profile, unasked = {0};
    sim_profile *into = sim_settings.profile = asked_for != NULL ? asked_for : &unasked;
    cudaError_t error = cudaSuccess;
    sample s;

    l.sample = &s;
    if (known != NULL && into->launch_count >= MAX_LAUNCHES)
        fail(EXIT_FAILED,
             "stopped at %s, after %d launches. A sample computes no results, so a loop that waits "
             "for them to converge never ends. For an estimate, give it a fixed number of rounds",
             l.name, MAX_LAUNCHES);
    if (known != NULL) {
        *APPEND(into->launches, into->launch_count) = known->result;
    } else if ((error = take_sample(&l, blocks_per_sm)) == cudaSuccess) {
        uncomputed_note_launch(&l);
        if (!sample_is_whole(&l)) {
            report_note(
                "only a sample of %s's blocks is run, so from here on results are not "
                "computed. If the program checks them it will fail, and that means nothing.",
                l.name);
            if (asked_for != NULL)
                add_precedent(&l, &into->launches[into->launch_count - 1]);
        }
    }
    sim_profile_free(&unasked);
    sim_settings.profile = asked_for;
    return error;
}

bool sampling_note_transfer(allocation *to, allocation *from, size_t bytes, bool is_copy)
{
    const bool is_on_device =
        to != NULL && !is_on_host(to) && (!is_copy || (from != NULL && !is_on_host(from)));
    const bool is_pointless = is_on_device && is_copy && bytes > SMALL_COPY_BYTES &&
                              !has_computed_values(from) && !has_computed_values(to);

    if (is_on_device && sim_settings.profile != NULL)
        *APPEND(sim_settings.profile->transfers, sim_settings.profile->transfer_count) =
            (double)bytes * (1 + is_copy);
    uncomputed_note_transfer(to, from, bytes);
    return !is_pointless;
}
