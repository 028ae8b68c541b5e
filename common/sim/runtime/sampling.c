#include "sim/runtime/sampling.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/progress.h"
#include "sim/estimate/history.h"
#include "sim/estimate/model.h"
#include "sim/estimate/traffic.h"
#include "sim/estimate/uncomputed.h"
#include "sim/machine/grid.h"
#include "sim/machine/report.h"
#include "sim/machine/sample.h"
#include "sim/observers/observers.h"
#include "sim/sim.h"

#include <math.h>

/** The steps that the samples of one kernel at one size may take together: about two minutes. */
#define MAX_EFFORT_FOR_ONE_SHAPE 0x1p32

/** A loop that waits for uncomputed values to converge would never end. */
enum { MAX_LAUNCHES = 100000 };

enum { SMALL_COPY_BYTES = 1 << 24 };

/** A copy to the host of up to this size may be of counts, which size or steer what follows. */
enum { COUNTS_BYTES = 1 << 12 };

/** A launch of which only a part was run. One with the same arguments and data need not be run. */
typedef struct {
    launch launch;
    sim_launch result;
    footprint touched;
    double sample_effort, full_effort;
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

/** What earlier samples of that kernel at that size say about a launch. */
typedef struct {
    const precedent *same;   /**< One that stands for it, or NULL. */
    const precedent *latest; /**< NULL if there is none. */
    double effort;           /**< Of them all. */
} precedent_search;

static precedent_search find_precedents(const launch *l)
{
    precedent_search found = {0};

    for (size_t i = 0; i < precedent_count && found.same == NULL; i++) {
        const precedent *p = &precedents[i];

        if (!has_same_shape(&p->launch, l))
            continue;
        found.latest = p;
        found.effort += p->sample_effort;
        if (memcmp(p->launch.arguments, l->arguments, l->program->argument_bytes) == 0 &&
            uncomputed_decides_alike(&p->touched))
            found.same = p;
    }
    return found;
}

static double full_effort_of(const launch *l)
{
    return l->sample->failure != NULL ? INFINITY
                                      : fmax(1, (double)l->sample->effort * sample_weight(l));
}

static void add_precedent(const launch *l, const sim_launch *result, const footprint *touched)
{
    const size_t bytes = l->program->argument_bytes;
    precedent *p = APPEND(precedents, precedent_count);

    *p = (precedent){*l, *result, footprint_copy(touched), (double)l->sample->effort,
                     full_effort_of(l)};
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
        allocation *wanted = uncomputed_wanted_array();
        if (error != cudaSuccess)
            return error;
        into->launches[into->launch_count - 1].estimate = e;
        if (wanted == NULL)
            return cudaSuccess;
        into->launch_count--;
        if ((error = uncomputed_complete(wanted, &(double){MAX_PRODUCER_EFFORT})) != cudaSuccess)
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

static cudaError_t add_sampled_launch(launch l, int blocks_per_sm, bool keeps_precedent)
{
    sim_profile *into = sim_settings.profile;
    sample s;

    l.sample = &s;
    progress("Sampling launch %zu", into->launch_count + 1);

    const cudaError_t error = take_sample(&l, blocks_per_sm);
    footprint touched = uncomputed_take_footprint(&l);
    progress_clear();
    if (error != cudaSuccess) {
        footprint_free(&touched);
        return error;
    }
    if (!sample_is_whole(&l)) {
        report_note("only a sample of %s's blocks is run, so from here on results are not "
                    "computed. If the program checks them it will fail, and that means nothing.",
                    l.name);
        if (keeps_precedent)
            add_precedent(&l, &into->launches[into->launch_count - 1], &touched);
    }
    uncomputed_note_launch(&l, touched, sample_is_whole(&l) ? 0 : full_effort_of(&l));
    return cudaSuccess;
}

/** For a launch that has no sample: it may have written any array that an argument points into. */
static footprint footprint_of_arguments(const launch *l)
{
    footprint guessed = {0};

    for (size_t at = 0; at + sizeof(uint64_t) <= l->program->argument_bytes;
         at += sizeof(uint64_t)) {
        uint64_t word;

        memcpy(&word, l->arguments + at, sizeof word);
        if (heap_find(word) != NULL && heap_find(word)->data != NULL)
            footprint_entry(&guessed, heap_find(word))->is_written = true;
    }
    return guessed;
}

/** Adds a launch that is not run at all: `like` stands for it, or else it gets no estimate. */
static void add_skipped_launch(const launch *l, const precedent *like, bool is_same)
{
    sim_profile *into = sim_settings.profile;

    if (into->launch_count >= MAX_LAUNCHES)
        fail(EXIT_FAILED,
             "stopped at %s, after %d launches. A sample computes no results, so a loop that waits "
             "for them to converge never ends. For an estimate, give it a fixed number of rounds",
             l->name, MAX_LAUNCHES);

    sim_launch *added = APPEND(into->launches, into->launch_count);
    *added = like->result;
    if (!is_same) {
        added->counts = (counts){.of[LAUNCHES] = 1};
        added->estimate = (sim_estimate){
            .failure =
                "its arguments or its data are new, and the samples of this kernel have used "
                "up their time. Estimate fewer rounds"};
    }
    uncomputed_note_launch(l, is_same ? footprint_renew(&like->touched) : footprint_of_arguments(l),
                           is_same ? like->full_effort : INFINITY);
}

cudaError_t sampling_run(launch l, int blocks_per_sm)
{
    const precedent_search earlier = find_precedents(&l);
    const bool follows_unknown_values = uncomputed_has_reached_host();
    sim_profile *asked_for = sim_settings.profile, unasked = {0};
    sim_profile *into = sim_settings.profile = asked_for != NULL ? asked_for : &unasked;
    cudaError_t error = cudaSuccess;

    if (earlier.latest != NULL &&
        (earlier.same != NULL || earlier.effort > MAX_EFFORT_FOR_ONE_SHAPE))
        add_skipped_launch(&l, earlier.latest, earlier.same != NULL);
    else
        error = add_sampled_launch(l, blocks_per_sm, asked_for != NULL);
    if (error == cudaSuccess)
        into->launches[into->launch_count - 1].estimate.follows_unknown_values =
            follows_unknown_values;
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
    static double effort_for_the_host = MAX_PRODUCER_EFFORT;

    if (from != NULL && (to == NULL || is_on_host(to)) && bytes <= COUNTS_BYTES)
        lasting_error = uncomputed_complete(from, &effort_for_the_host);
    if (is_on_device && sim_settings.profile != NULL)
        *APPEND(sim_settings.profile->transfers, sim_settings.profile->transfer_count) =
            (double)bytes * (1 + is_copy);
    uncomputed_note_transfer(to, from, bytes);
    return !is_pointless;
}
