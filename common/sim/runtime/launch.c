#include "sim/runtime/launch.h"

#include "host/memory.h"
#include "sim/api/launches.h"
#include "sim/api/limits.h"
#include "sim/estimate/uncomputed.h"
#include "sim/runtime/device_settings.h"
#include "sim/runtime/launch_rules.h"
#include "sim/runtime/registry.h"
#include "sim/runtime/streams.h"

#include <stdlib.h>

_Thread_local host_site *next_launch_site;

typedef struct {
    work work;
    launch_config config;
    const void *host_function;
    uint8_t arguments[];
} queued_launch;

static void run(const work *w)
{
    const queued_launch *queued = (const queued_launch *)w;
    launch_config config = queued->config;

    config.arguments = (uint8_t *)queued->arguments; // A graph has copied the work to a new place.
    queue_leave(kernel_run(runtime_device, &config, current_operation));
}

bool launch_describe(const work *w, struct cudaKernelNodeParams *p)
{
    static arena kept; // The program may use the list for as long as the node exists.
    const queued_launch *queued = (const queued_launch *)w;

    if (w->run != run)
        return false;

    const launch_config *c = &queued->config;
    const routine *entry = &c->program->routines[0];
    void **arguments = arena_allocate(&kept, entry->function->parameter_count, sizeof *arguments);
    for (size_t i = 0; i < entry->function->parameter_count; i++)
        arguments[i] = (void *)(queued->arguments + entry->parameter_offsets[i]);
    *p = (struct cudaKernelNodeParams){(void *)queued->host_function,
                                       {c->grid_size.x, c->grid_size.y, c->grid_size.z},
                                       {c->block_size.x, c->block_size.y, c->block_size.z},
                                       (unsigned)c->dynamic_shared_bytes,
                                       arguments};
    return true;
}

/** A card loads a kernel's code at its first use, and for that waits until no kernel is running. */
static void note_late_loading(const void *host_function, host_site *site)
{
    const operation *waiter = queue_left_launch();
    const char *loading = waiter != NULL ? getenv("CUDA_MODULE_LOADING") : NULL;

    if (waiter != NULL && !registry_has_loaded(host_function) &&
        (loading == NULL || strcmp(loading, "EAGER") != 0))
        report_note(runtime_device, host_site_line(site),
                    "this kernel is used for the first time while %s%s is waiting. A card loads a "
                    "kernel only when no other is running, so there the two would wait for each "
                    "other. Call cudaFuncGetAttributes on this kernel before both launches.",
                    waiter->name, at_site(waiter->site));
}

static cudaError_t submit(const void *host_function, const kernel *k, const launch_config *c,
                          void **arguments, cudaStream_t in, host_site *site)
{
    const size_t bytes = sizeof(queued_launch) + k->program.argument_bytes;
    queued_launch *queued = allocate(1, bytes);

    *queued = (queued_launch){
        {run, bytes, {k->name, site, .is_launch = true, .may_start_early = c->may_start_early}},
        *c,
        host_function};
    kernel_pack_arguments(k, arguments, queued->arguments);
    device_settings_note_launch(k);

    const cudaError_t error = stream_submit(in, &queued->work);
    free(queued);
    return error;
}

static cudaError_t check_and_submit(const void *host_function, launch_config request,
                                    void **arguments, cudaStream_t in)
{
    LOCK_SIMULATOR();
    host_site *site = next_launch_site != NULL ? next_launch_site : host_site_here(runtime_device);

    next_launch_site = NULL;
    if (sticky_error() != cudaSuccess)
        return record(sticky_error());
    note_late_loading(host_function, site);

    const kernel *k = registry_find_kernel(host_function);
    if (k == NULL)
        return registry_kernel_error(host_function);
    TRY(launch_check_arguments(k, arguments));

    const launch_config c = kernel_configure(k, request);
    const refusal refused = limits_check(k, &c);
    if (refused.error == SIM_SUCCESS)
        return submit(host_function, k, &c, arguments, in, site);
    if (volume(c.grid_size) == 0 && uncomputed_has_reached_host(runtime_device)) {
        report_note(runtime_device, host_site_line(site),
                    "%s is left out: it has no blocks, perhaps since their number is a result that "
                    "was not computed.",
                    k->name);
        return cudaSuccess;
    }
    report_problem_at(site,
                      "cannot launch %s<<<(%u, %u, %u), (%u, %u, %u), %zu>>>, which is beyond the "
                      "card's limits:\n%s.",
                      k->name, c.grid_size.x, c.grid_size.y, c.grid_size.z, c.block_size.x,
                      c.block_size.y, c.block_size.z, c.dynamic_shared_bytes, refused.cause);
    return record(cuda_error_of(refused.error));
}

static launch_config request_of(dim3 grid_size, dim3 block_size, size_t shared_bytes)
{
    return (launch_config){.grid_size = sim_dim3_of(grid_size),
                           .block_size = sim_dim3_of(block_size),
                           .dynamic_shared_bytes = shared_bytes};
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t in)
{
    return check_and_submit(func, request_of(gridDim, blockDim, sharedMem), args, in);
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t in)
{
    launch_config c = request_of(gridDim, blockDim, sharedMem);

    c.is_cooperative = true;
    return check_and_submit(func, c, args, in);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    launch_config c = request_of(config->gridDim, config->blockDim, config->dynamicSmemBytes);

    TRY(launch_apply_attributes(&c, config));
    return check_and_submit(func, c, args, config->stream);
}
