#include "launch.h"

#include <pthread.h>

enum { PORTABLE_CLUSTER_BITS = 3, HOPPER = 90, UNASKED_SHARED_BYTES = 48 << 10 };

static const void *kernel_of(const request *r, int number)
{
    const bool other = r->type == FWT_BFLOAT16 || r->type == FWT_INT32 || r->type == FWT_INT64;

    return (r->scalar_bytes == 2   ? fwt_kernel_16
            : r->scalar_bytes == 4 ? fwt_kernel_32
                                   : fwt_kernel_64)(other, number);
}

/** Lets `kernel` use `bytes` of dynamic shared memory. Above 48 KiB, CUDA needs this opt-in. */
static cudaError_t allow_shared(const void *kernel, size_t bytes)
{
    return bytes <= UNASKED_SHARED_BYTES
               ? cudaSuccess
               : cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      (int)bytes);
}

static cudaError_t configure(const void *kernel, const tile_shape *s, cudaLaunchConfig_t *config)
{
    config->blockDim = (dim3){1U << (s->block_bits - s->window_bits), 1, 1};
    config->dynamicSmemBytes = s->layout == SHORT_VECTORS ? 0 : 16U << s->block_bits;
    TRY(allow_shared(kernel, config->dynamicSmemBytes));
    if (s->cluster_bits > PORTABLE_CLUSTER_BITS)
        TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    return cudaSuccess;
}

/**
 * Asks how many blocks a cluster can have. A partition of a card, or a card with little shared
 * memory, has no room for the largest clusters of FWT_SHAPES.
 */
static cudaError_t read_largest_cluster(const request *r, int *blocks)
{
    int number = 0;

    while (fwt_shapes[number].cluster_bits <= PORTABLE_CLUSTER_BITS ||
           fwt_shapes[number].costs[r->scalar_bytes == 2] == 0)
        number++;

    cudaLaunchConfig_t config = {.gridDim = {1U << fwt_shapes[number].cluster_bits, 1, 1}};
    TRY(configure(kernel_of(r, number), &fwt_shapes[number], &config));
    return cudaOccupancyMaxPotentialClusterSize(blocks, kernel_of(r, number), &config);
}

static cudaError_t read_memory_pace(int device, int sm_count, double *pace)
{
    const double h200_bytes_per_sm_clock = 18.4;
    int bus_bits, memory_khz, sm_khz;

    TRY(cudaDeviceGetAttribute(&bus_bits, cudaDevAttrGlobalMemoryBusWidth, device));
    TRY(cudaDeviceGetAttribute(&memory_khz, cudaDevAttrMemoryClockRate, device));
    TRY(cudaDeviceGetAttribute(&sm_khz, cudaDevAttrClockRate, device));
    // The bus moves data twice in each of its clocks.
    *pace = 2.0 * memory_khz * bus_bits / 8 / sm_count / sm_khz / h200_bytes_per_sm_clock;
    return cudaSuccess;
}

/** Reads the properties of the card that are the same for every request. */
static cudaError_t read_constants(int device, const request *r, fwt_card *card)
{
    struct cudaFuncAttributes built;
    int has_pools, major;

    TRY(cudaDeviceGetAttribute(&card->sm_count, cudaDevAttrMultiProcessorCount, device));
    TRY(cudaDeviceGetAttribute(&card->shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                               device));
    TRY(cudaDeviceGetAttribute(&card->l2_bytes, cudaDevAttrL2CacheSize, device));
    TRY(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device));
    card->has_pools = has_pools;
    TRY(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
    card->has_wgmma = FWT_HAS_WGMMA && major == HOPPER / 10;

    // A new card can run code that was built for an old one, so ask for the kernel's PTX version,
    // and not for the card's compute capability.
    TRY(cudaFuncGetAttributes(&built, kernel_of(r, 0)));
    card->overlaps_launches = built.ptxVersion >= HOPPER;
    card->cluster_blocks = 1;
    return read_memory_pace(device, card->sm_count, &card->memory_pace);
}

/** read_constants() with a cache: asking for a clock rate takes longer than many a transform. */
static cudaError_t recall_constants(int device, const request *r, fwt_card *card)
{
    enum { SLOTS = 64 };
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct {
        bool is_filled;
        int device;
        fwt_card card;
    } slots[SLOTS];
    const int slot = device % SLOTS;
    cudaError_t error = cudaSuccess;

    pthread_mutex_lock(&lock);
    if (!slots[slot].is_filled || slots[slot].device != device) {
        error = read_constants(device, r, &slots[slot].card);
        slots[slot].is_filled = error == cudaSuccess;
        slots[slot].device = device;
    }
    *card = slots[slot].card;
    pthread_mutex_unlock(&lock);
    return error;
}

cudaError_t fwt_read_card(int device, const request *r, fwt_card *card)
{
    const bool fits_one_block = r->n + bits_for(r->inner) <= pack_bits_of(r) + FUSED_BLOCK_BITS;

    TRY(recall_constants(device, r, card));
    // Clusters and overlapping launches both need sm_90, so one flag stands for both.
    return card->overlaps_launches && !fits_one_block
               ? read_largest_cluster(r, &card->cluster_blocks)
               : cudaSuccess;
}

/**
 * Programmatic dependent launch: the kernel may start early and work out its addresses, and then
 * itself waits for the previous kernel.
 */
static const cudaLaunchAttribute overlapping = {
    .id = cudaLaunchAttributeProgrammaticStreamSerialization,
    .val.programmaticStreamSerializationAllowed = 1};

cudaError_t fwt_launch_rows(const request *r, const fwt_card *card, row_launch launch)
{
    const cudaLaunchConfig_t config = {.gridDim = {launch.blocks, 1, 1},
                                       .blockDim = {launch.threads, 1, 1},
                                       .dynamicSmemBytes = launch.shared_bytes,
                                       .stream = r->stream,
                                       .attrs = &(cudaLaunchAttribute[]){overlapping}[0],
                                       .numAttrs = card->overlaps_launches};

    // Always ask for the card's maximum. The limit belongs to the kernel, so a smaller value could
    // lower it just before another host thread launches the same kernel with a larger tile.
    if (launch.shared_bytes > UNASKED_SHARED_BYTES)
        TRY(allow_shared(launch.kernel, card->shared_bytes));
    return cudaLaunchKernelExC(&config, launch.kernel, launch.arguments);
}

cudaError_t fwt_launch(const request *r, const fwt_card *card, pass_plan c, unsigned tiles,
                       void **arguments)
{
    const tile_shape *s = &fwt_shapes[c.shape];
    const void *kernel = kernel_of(
        r, c.fused_bits > 0 ? fwt_shape_count + fwt_fuses_three_blocks(r, card) : c.shape);
    cudaLaunchAttribute attributes[2];
    cudaLaunchConfig_t config = {
        .gridDim = {tiles << s->cluster_bits, 1, 1}, .stream = r->stream, .attrs = attributes};

    if (s->cluster_bits > 0)
        attributes[config.numAttrs++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeClusterDimension,
                                  .val.clusterDim = {1U << s->cluster_bits, 1, 1}};
    if (card->overlaps_launches && c.fused_bits == 0)
        attributes[config.numAttrs++] = overlapping;
    TRY(configure(kernel, s, &config));
    return cudaLaunchKernelExC(&config, kernel, arguments);
}
