#include "sim/runtime/launch.h"

#include "host/memory.h"
#include "sim/estimate/history.h"
#include "sim/estimate/traffic.h"
#include "sim/estimate/uncomputed.h"
#include "sim/machine/grid.h"
#include "sim/observers/observers.h"
#include "sim/observers/undefined/contents.h"
#include "sim/runtime/attributes.h"
#include "sim/runtime/sampling.h"
#include "sim/runtime/streams.h"
#include "sim/sim.h"

#include <stdlib.h>

_Thread_local host_site *next_launch_site;

typedef struct {
    dim3 grid_size, block_size;
    size_t shared_bytes;
    cudaStream_t stream;
    dim3 cluster_size; /**< Zeros if the launch does not set one. */
    bool is_cooperative;
} configuration;

typedef struct {
    cudaError_t error;
    message cause;
} objection;

static objection check_sizes(const kernel *k, const configuration *c)
{
    const dim3 grid_size = c->grid_size;
    const double threads = (double)c->block_size.x * c->block_size.y * c->block_size.z;
    const cudaError_t invalid =
        CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

    if (grid_size.x == 0 || grid_size.y == 0 || grid_size.z == 0 || threads == 0)
        return (objection){invalid,
                           message_of("no dimension may be 0. Round the number of blocks up")};
    if (threads > (double)max_threads(k) || c->block_size.z > MAX_BLOCK_DEPTH)
        return (objection){
            invalid,
            message_of("a block may have %zu threads, and %d along z. Use more, smaller blocks",
                       max_threads(k), MAX_BLOCK_DEPTH)};
    if (grid_size.x > INT32_MAX || grid_size.y > MAX_GRID_HEIGHT || grid_size.z > MAX_GRID_HEIGHT)
        return (objection){invalid,
                           message_of("a grid may have %d blocks along x, and %d along y and z",
                                      INT32_MAX, MAX_GRID_HEIGHT)};
    if (c->shared_bytes > max_dynamic_shared(k))
        return (objection){
            cudaErrorInvalidValue,
            message_of(
                "it may have %zu bytes of dynamic shared memory. For more, up to %d in all, call "
                "cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize",
                max_dynamic_shared(k), registry_card().shared_per_block)};
    if (occupancy(k, (size_t)threads, c->shared_bytes) == 0)
        return (objection){cudaErrorLaunchOutOfResources,
                           message_of("each thread takes %d registers, and an SM has %d. Use "
                                      "smaller blocks, or __launch_bounds__",
                                      k->registers, REGISTERS_PER_SM)};
    return (objection){cudaSuccess};
}

static objection check_groups(const kernel *k, const configuration *c)
{
    const card_model card = registry_card();
    const dim3 size = c->cluster_size;
    const unsigned most = max_cluster_blocks(k);
    const uint64_t room =
        (uint64_t)card.sm_count * occupancy(k, volume(c->block_size), c->shared_bytes);

    if (size.x > most || size.y > most || size.z > most || volume(size) > most)
        return (objection){
            cudaErrorInvalidClusterSize,
            message_of("on sm_%d, its clusters may have at most %u blocks", card.arch, most)};
    if (volume(size) == 0 || c->grid_size.x % size.x || c->grid_size.y % size.y ||
        c->grid_size.z % size.z)
        return (objection){cudaErrorInvalidClusterSize,
                           message_of("the grid must be made of whole clusters of (%u, %u, %u)",
                                      size.x, size.y, size.z)};
    if (c->is_cooperative && volume(c->grid_size) > room)
        return (objection){
            cudaErrorCooperativeLaunchTooLarge,
            message_of("a cooperative launch needs all its blocks on the card at once, and %lu fit",
                       room)};
    return (objection){cudaSuccess};
}

static const observer *const *chosen_observers(void)
{
    static const observer *chosen[10];
    const observer **next = chosen;

    if (!sim_settings.skips_checks) {
        *next++ = &arrivals_observer;
        *next++ = &races_observer;
        *next++ = &remote_shared_observer;
        *next++ = &streams_observer;
        *next++ = &undefined_observer;
    }
    if (sim_settings.profile != NULL)
        *next++ = &counters_observer;
    if (sim_settings.estimates_for != NO_ESTIMATE) {
        *next++ = &traffic_observer;
        *next++ = &history_observer;
    }
    *next = NULL;
    return chosen;
}

typedef struct {
    work work;
    const kernel *kernel;
    configuration configuration;
    uint8_t arguments[];
} queued_launch;

/** The two words by which cooperative groups make a whole grid meet. */
static allocation *new_grid_barrier(void)
{
    allocation *a = heap_allocate(2 * sizeof(uint32_t), DEVICE_MEMORY);

    memset(a->data, 0, a->bytes);
    contents_set(contents_of(a), 0, a->bytes, DEFINED);
    return a;
}

static void run(const work *w)
{
    const queued_launch *queued = (const queued_launch *)w;
    const configuration *c = &queued->configuration;
    allocation *grid_barrier = c->is_cooperative ? new_grid_barrier() : NULL;
    const launch l = {&queued->kernel->program,
                      w->described.name,
                      c->grid_size,
                      c->block_size,
                      c->cluster_size,
                      (uint32_t)c->shared_bytes,
                      (uint8_t *)queued->arguments,
                      grid_barrier != NULL ? grid_barrier->address : 0,
                      registry_card(),
                      chosen_observers(),
                      queued->kernel->registers,
                      queued->kernel->stack_bytes};
    const int blocks_per_sm = occupancy(queued->kernel, volume(c->block_size), c->shared_bytes);

    if (sim_settings.profile != NULL)
        sim_settings.profile->estimated_for = sim_settings.estimates_for;
    lasting_error = sim_settings.estimates_for == NO_ESTIMATE ? grid_run(&l)
                    : sim_runs_samples()                      ? sampling_run(l, blocks_per_sm)
                                         : sampling_run_whole(l, blocks_per_sm);
    if (grid_barrier != NULL)
        heap_free(grid_barrier);
}

static cudaError_t submit(const kernel *k, const configuration *c, void **arguments,
                          host_site *site)
{
    const routine *entry = &k->program.routines[0];
    queued_launch *queued = allocate(1, sizeof *queued + k->program.argument_bytes);

    *queued = (queued_launch){
        {run, sizeof *queued + k->program.argument_bytes, {k->name.chars, site}}, k, *c};
    for (size_t i = 0; i < entry->function->parameter_count; i++)
        memcpy(queued->arguments + entry->parameter_offsets[i], arguments[i],
               entry->function->parameters[i].bytes);

    const cudaError_t error = stream_submit(c->stream, &queued->work);
    free(queued);
    return error;
}

static cudaError_t check_and_run(const void *host_function, configuration c, void **arguments)
{
    LOCK_SIMULATOR();
    host_site *site = next_launch_site != NULL ? next_launch_site : host_site_here();

    next_launch_site = NULL;
    if (lasting_error != cudaSuccess)
        return lasting_error;

    const kernel *k = registry_find_kernel(host_function);
    if (k == NULL)
        return record(cudaErrorInvalidPtx);

    const function *f = k->program.routines[0].function;
    if (c.cluster_size.x == 0)
        c.cluster_size = f->cluster[0] > 0 ? (dim3){f->cluster[0], f->cluster[1], f->cluster[2]}
                                           : (dim3){1, 1, 1};

    objection o = check_sizes(k, &c);
    if (o.error == cudaSuccess)
        o = check_groups(k, &c);
    if (o.error == cudaSuccess)
        return submit(k, &c, arguments, site);
    if (volume(c.grid_size) == 0 && uncomputed_has_reached_host()) {
        report_note_at(host_site_line(site),
                       "%s is left out: it has no blocks, perhaps since their "
                       "number is a result that was not computed.",
                       k->name.chars);
        return cudaSuccess;
    }
    report_problem_at(site,
                      "cannot launch %s<<<(%u, %u, %u), (%u, %u, %u), %zu>>>, which is beyond the "
                      "card's limits:\n%s.",
                      k->name.chars, c.grid_size.x, c.grid_size.y, c.grid_size.z, c.block_size.x,
                      c.block_size.y, c.block_size.z, c.shared_bytes, o.cause.chars);
    return record(o.error);
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t in)
{
    return check_and_run(func, (configuration){gridDim, blockDim, sharedMem, in}, args);
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t in)
{
    return check_and_run(
        func, (configuration){gridDim, blockDim, sharedMem, in, .is_cooperative = true}, args);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    configuration c = {config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream};

    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttribute *a = &config->attrs[i];

        if (a->id == cudaLaunchAttributeClusterDimension)
            c.cluster_size = (dim3){a->val.clusterDim.x, a->val.clusterDim.y, a->val.clusterDim.z};
        else if (a->id == cudaLaunchAttributeCooperative)
            c.is_cooperative = a->val.cooperative;
        else if (a->id != cudaLaunchAttributeIgnore && a->id != cudaLaunchAttributePriority &&
                 a->id != cudaLaunchAttributeProgrammaticStreamSerialization)
            return REFUSE(cudaErrorNotSupported,
                          "the simulator does not have cudaLaunchAttributeID %d.", a->id);
    }
    return check_and_run(func, c, args);
}
