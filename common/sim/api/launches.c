#include "sim/api/launches.h"

#include "host/memory.h"
#include "sim/api/limits.h"
#include "sim/api/probing.h"
#include "sim/api/rehearsal.h"
#include "sim/api/sampling.h"
#include "sim/estimate/history.h"
#include "sim/estimate/model.h"
#include "sim/estimate/traffic.h"
#include "sim/machine/builtins.h"
#include "sim/machine/sample.h"
#include "sim/observers/observers.h"
#include "sim/ptx/source_name.h"
#include "sim/replay/recorder.h"

#include <stdlib.h>

launch_config kernel_configure(const kernel *k, launch_config request)
{
    const uint32_t *declared = k->program.routines[0].function->cluster;

    request.program = &k->program;
    request.name = k->name;
    request.registers = k->registers;
    request.stack_bytes = k->stack_bytes;
    request.blocks_per_sm = occupancy(k, volume(request.block_size), request.dynamic_shared_bytes);
    if (request.cluster_size.x == 0)
        request.cluster_size = declared[0] > 0 ? (sim_dim3){declared[0], declared[1], declared[2]}
                                               : (sim_dim3){1, 1, 1};
    return request;
}

void kernel_pack_arguments(const kernel *k, void *const *arguments, uint8_t *packed)
{
    const routine *entry = &k->program.routines[0];

    for (size_t i = 0; i < entry->function->parameter_count; i++)
        memcpy(packed + entry->parameter_offsets[i], arguments[i],
               entry->function->parameters[i].bytes);
}

/** The checks that only some programs need. */
static const observer *const occasional_observers[] = {
    &read_only_observer,      &leftovers_observer,       &formats_observer,
    &dynamic_shared_observer, &wgmma_registers_observer, &barrier_numbers_observer};

/** With a `sample`, the launch gets the estimate's observers too. */
static launch *create_observed(device *d, const launch_config *config, operation *o, sample *s)
{
    const observer *chosen[MAX_OBSERVERS + 1] = {0}, **next = chosen;

    rehearse(d, config);
    if (d->settings.records_replay) // First, so that it has an access before that is reported.
        *next++ = &replay_observer;
    if (!d->settings.skips_checks) {
        *next++ = &arrivals_observer;
        *next++ = &ordering_observer;
        *next++ = &races_observer;
        *next++ = &remote_shared_observer;
        // CUB's merge sort reads one array before its wait, and no caller can mend that.
        if (o->overlapped != NULL && !is_library_function(config->program->routines[0].function))
            *next++ = &early_start_observer;
        *next++ = &streams_observer;
        if (config->program->routines[0].frame_bytes > 0 || config->program->routine_count > 1)
            *next++ = &local_pointers_observer;
        if (d->heap.has_pitched)
            *next++ = &pitch_observer;
        if (d->settings.continues_after_hazards)
            *next++ = &slips_observer;
        *next++ = &undefined_observer;
        for (size_t i = 0; i < COUNT_OF(occasional_observers); i++)
            if (occasional_observers[i]->applies_to(config->program))
                *next++ = occasional_observers[i];
    }
    if (d->settings.profile != NULL) {
        *next++ = &counters_observer;
        *next++ = &in_flight_observer;
    }
    if (s != NULL) {
        *next++ = &traffic_observer;
        *next++ = &history_observer;
    }
    return launch_create(d, config, chosen, o, s);
}

launch *kernel_start(device *d, const launch_config *config, operation *o)
{
    return create_observed(d, config, o, NULL);
}

launch_status kernel_resume(launch *l, bool may_wait)
{
    device *d = l->device;
    const launch_status status = may_wait ? launch_run(l) : (launch_finish(l), LAUNCH_HAS_ENDED);
    sample *whole = l->sample;
    struct children *children = l->children;

    if (status != LAUNCH_HAS_ENDED)
        return status;
    if (whole != NULL && d->sticky_error == SIM_SUCCESS)
        d->settings.profile->launches[d->settings.profile->launch_count - 1].estimate =
            model_estimate(l);
    launch_free(l);
    free(whole);
    if (children != NULL)
        d->device_runtime->finish_children(children);
    return LAUNCH_HAS_ENDED;
}

launch *kernel_run(device *d, const launch_config *config, operation *o)
{
    sim_profile *profile = d->settings.profile;
    sample *whole = NULL;

    if (profile != NULL)
        profile->estimated_for = d->settings.estimates_for;
    if (d->settings.probe != NULL) {
        probing_run(d, config);
        return NULL;
    }
    if (sim_runs_samples(&d->settings)) {
        sampling_run(d, config);
        return NULL;
    }
    if (d->settings.estimates_for != NO_ESTIMATE && profile != NULL) {
        whole = allocate(1, sizeof *whole);
        whole->takes_all = true;
    }

    launch *l = create_observed(d, config, o, whole);
    return kernel_resume(l, true) != LAUNCH_HAS_ENDED ? l : NULL;
}
