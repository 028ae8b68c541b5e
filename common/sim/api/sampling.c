#include "sim/api/sampling.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/progress.h"
#include "sim/estimate/history.h"
#include "sim/estimate/model.h"
#include "sim/estimate/sharing.h"
#include "sim/estimate/traffic.h"
#include "sim/estimate/uncomputed.h"
#include "sim/machine/launch.h"
#include "sim/machine/report.h"
#include "sim/machine/sample.h"
#include "sim/observers/observers.h"

#include <math.h>
#include <stdlib.h>

/** The steps that the samples of one kernel at one size may take together: about two minutes. */
#define MAX_STEPS_FOR_ONE_SHAPE 0x1p32

/** A loop that waits for uncomputed values to converge would never end. */
enum { MAX_LAUNCHES = 100000 };

enum { SMALL_COPY_BYTES = 1 << 24 };

/** A copy to the host of up to this size may be of counts, which size or steer what follows. */
enum { COUNTS_BYTES = 1 << 12 };

/** A sampled launch. A later one with the same arguments and deciding data reuses its estimate. */
typedef struct {
    launch_config config;
    sim_launch result;
    footprint touched;
    double sample_steps, full_steps;
} precedent;

/** What a device remembers of its samples. */
typedef struct {
    precedent *precedents;
    size_t precedent_count;
    double steps_for_the_host; /**< Spent on computing values that the host has copied back. */
} past_samples;

static void free_past_samples(void *state)
{
    past_samples *past = state;

    for (size_t i = 0; i < past->precedent_count; i++) {
        footprint_free(&past->precedents[i].touched);
        free(past->precedents[i].config.arguments);
    }
    free(past->precedents);
}

static past_samples *past_samples_of(device *d)
{
    return attachment_in(&d->attachments, sizeof(past_samples), free_past_samples);
}

static bool has_same_shape(const launch_config *a, const launch_config *b)
{
    return a->program == b->program && a->dynamic_shared_bytes == b->dynamic_shared_bytes &&
           memcmp(&a->grid_size, &b->grid_size, sizeof(sim_dim3)) == 0 &&
           memcmp(&a->block_size, &b->block_size, sizeof(sim_dim3)) == 0 &&
           memcmp(&a->cluster_size, &b->cluster_size, sizeof(sim_dim3)) == 0;
}

/** What earlier samples of that kernel at that size say about a launch. */
typedef struct {
    const precedent *same;   /**< One whose estimate the launch can reuse, or NULL. */
    const precedent *latest; /**< NULL if there is none. */
    double steps;            /**< The steps that their samples took together. */
} precedent_search;

static precedent_search find_precedents(const past_samples *past, const launch_config *config)
{
    precedent_search found = {0};

    for (size_t i = 0; i < past->precedent_count && found.same == NULL; i++) {
        const precedent *p = &past->precedents[i];

        if (!has_same_shape(&p->config, config))
            continue;
        found.latest = p;
        found.steps += p->sample_steps;
        if (memcmp(p->config.arguments, config->arguments, config->program->argument_bytes) == 0 &&
            uncomputed_decides_alike(&p->touched))
            found.same = p;
    }
    return found;
}

static double full_steps_of(const launch *l)
{
    return l->sample->failure != NULL ? INFINITY : fmax(1, (double)l->steps * sample_weight(l));
}

static void add_precedent(const launch *l, const sim_launch *result, const footprint *touched)
{
    const size_t bytes = l->config.program->argument_bytes;
    past_samples *past = past_samples_of(l->device);
    precedent *p = APPEND(past->precedents, past->precedent_count);

    *p = (precedent){l->config, *result, footprint_copy(touched), (double)l->steps,
                     full_steps_of(l)};
    p->config.arguments = memcpy(allocate(bytes, 1), l->config.arguments, bytes);
}

/**
 * Runs a sample. If that needs values that an earlier sample has left uncomputed, computes those
 * and tries again. Returns the launch that has ended, or NULL after a fault.
 */
static launch *take_sample(device *d, const launch_config *config, sample *s)
{
    static const observer *const observers[] = {&uncomputed_observer, &counters_observer,
                                                &traffic_observer, &history_observer, NULL};

    while (d->sticky_error == SIM_SUCCESS) {
        *s = (sample){0};

        launch *l = launch_create(d, config, observers, NULL, s);
        launch_finish(l);

        allocation *wanted = uncomputed_wanted_array(l);
        if (wanted == NULL && d->sticky_error == SIM_SUCCESS)
            return l;
        launch_free(l);
        if (wanted != NULL) {
            d->settings.profile->launch_count--;
            uncomputed_complete(wanted, MAX_PRODUCER_STEPS);
        }
    }
    return NULL;
}

static void add_sampled_launch(device *d, const launch_config *config, bool keeps_precedent)
{
    sim_profile *into = d->settings.profile;
    sample s;

    progress("Sampling launch %zu", into->launch_count + 1);

    launch *l = take_sample(d, config, &s);
    progress_clear();
    if (l == NULL)
        return;

    sim_launch *added = &into->launches[into->launch_count - 1];
    const footprint touched = uncomputed_take_footprint(l);
    sharing_measure(l);
    added->estimate = model_estimate(l);
    if (!sample_is_whole(l)) {
        report_note(d, (location){0},
                    "only a sample of %s's blocks is run, so from here on results are not "
                    "computed. If the program checks them it will fail, and that means nothing.",
                    config->name);
        if (keeps_precedent)
            add_precedent(l, added, &touched);
    }
    uncomputed_note_launch(config, touched, sample_is_whole(l) ? 0 : full_steps_of(l));
    launch_free(l);
}

/** For a launch that has no sample: it may have written any array that an argument points into. */
static footprint footprint_of_arguments(device *d, const launch_config *config)
{
    footprint guessed = {0};

    for (size_t at = 0; at + sizeof(uint64_t) <= config->program->argument_bytes;
         at += sizeof(uint64_t)) {
        uint64_t word;

        memcpy(&word, config->arguments + at, sizeof word);
        if (heap_find(d, word) != NULL && heap_find(d, word)->data != NULL)
            footprint_entry(&guessed, heap_find(d, word))->is_written = true;
    }
    return guessed;
}

/** Adds a launch without running it. With `is_same` it gets the estimate of `like`, else none. */
static void add_skipped_launch(device *d, const launch_config *config, const precedent *like,
                               bool is_same)
{
    sim_profile *into = d->settings.profile;

    if (into->launch_count >= MAX_LAUNCHES)
        fail(EXIT_FAILED,
             "stopped at %s, after %d launches. A sample computes no results, so a loop that waits "
             "for them to converge never ends. For an estimate, give it a fixed number of rounds",
             config->name, MAX_LAUNCHES);

    sim_launch *added = APPEND(into->launches, into->launch_count);
    *added = like->result;
    if (!is_same) {
        added->counts = (counts){.of[LAUNCHES] = 1};
        added->estimate = (sim_estimate){
            .failure =
                "its arguments or its data are new, and the samples of this kernel have used "
                "up their time. Estimate fewer rounds"};
    }
    uncomputed_note_launch(
        config, is_same ? footprint_renew(&like->touched) : footprint_of_arguments(d, config),
        is_same ? like->full_steps : INFINITY);
}

void sampling_run(device *d, const launch_config *config)
{
    const precedent_search earlier = find_precedents(past_samples_of(d), config);
    const bool follows_unknown_values = uncomputed_has_reached_host(d);
    sim_profile *asked_for = d->settings.profile, unasked = {0};
    sim_profile *into = d->settings.profile = asked_for != NULL ? asked_for : &unasked;

    if (earlier.latest != NULL && (earlier.same != NULL || earlier.steps > MAX_STEPS_FOR_ONE_SHAPE))
        add_skipped_launch(d, config, earlier.latest, earlier.same != NULL);
    else
        add_sampled_launch(d, config, asked_for != NULL);
    if (d->sticky_error == SIM_SUCCESS)
        into->launches[into->launch_count - 1].estimate.follows_unknown_values =
            follows_unknown_values;
    sim_profile_free(&unasked);
    d->settings.profile = asked_for;
}

bool sampling_note_transfer(device *d, allocation *to, allocation *from, size_t bytes, bool is_copy)
{
    const bool is_on_device =
        to != NULL && !is_on_host(to) && (!is_copy || (from != NULL && !is_on_host(from)));
    const bool is_pointless = is_on_device && is_copy && bytes > SMALL_COPY_BYTES &&
                              !has_computed_values(from) && !has_computed_values(to);
    double *spent = &past_samples_of(d)->steps_for_the_host;

    if (from != NULL && (to == NULL || is_on_host(to)) && bytes <= COUNTS_BYTES)
        *spent += uncomputed_complete(from, MAX_PRODUCER_STEPS - *spent);
    if (is_on_device && d->settings.profile != NULL)
        *APPEND(d->settings.profile->transfers, d->settings.profile->transfer_count) =
            (double)bytes * (1 + is_copy);
    uncomputed_note_transfer(to, from, bytes);
    return !is_pointless;
}
