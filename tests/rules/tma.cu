// Tensor maps and bulk copies. A number is a hash of all the memory that a copy may have written.
#include "hopper.cuh"

#include <cuda.h>

#define TYPE(name) CU_TENSOR_MAP_DATA_TYPE_##name
#define SWIZZLE(name) CU_TENSOR_MAP_SWIZZLE_##name

enum { SHARED_BYTES = 8192, GLOBAL_BYTES = 1 << 16 };

/** The arguments of cuTensorMapEncodeTiled, and of a copy. By default, 8 x 16 of 24 x 40 floats. */
struct tensor {
    int type = TYPE(FLOAT32), element_bytes = 4;
    unsigned rank = 2;
    char *address = device_elements(GLOBAL_BYTES, 4, next_random);
    cuuint64_t sizes[5] = {40, 24, 3, 2, 2}, strides[4] = {192, 4608, 13824, 27648};
    cuuint32_t box[5] = {16, 8, 2, 2, 2}, steps[5] = {1, 1, 1, 1, 1};
    int swizzle = SWIZZLE(NONE), promotion = 0, fill = 0;
    int corner[5] = {4, 3, 1, 0, 0}, tile_offset = 0;
};

static CUresult encode(CUtensorMap *map, const tensor &t)
{
    decltype(&cuTensorMapEncodeTiled) call;

    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&call, 12000,
                                     cudaEnableDefault);
    return call(map, (CUtensorMapDataType)t.type, t.rank, t.address, t.sizes, t.strides, t.box,
                t.steps, CU_TENSOR_MAP_INTERLEAVE_NONE, (CUtensorMapSwizzle)t.swizzle,
                (CUtensorMapL2promotion)t.promotion, (CUtensorMapFloatOOBfill)t.fill);
}

/** Runs `action` on the usual tensor, after the `changes` to its fields. */
#define WITH(action, changes...) \
    do {                         \
        tensor t;                \
        changes;                 \
        action(t);               \
    } while (0)

static void see_encoding(const tensor &t)
{
    CUtensorMap map;

    see_number(encode(&map, t));
}

RULE(map_of_ranks_and_types)
{
    for (unsigned rank : {0, 1, 5, 6})
        WITH(see_encoding, t.rank = rank);
    for (int type : {0, 12, 13, 16})
        WITH(see_encoding, t.type = type);
    WITH(see_encoding, t.promotion = 4);
    WITH(see_encoding, t.fill = 2);
    WITH(see_encoding, t.fill = 1, t.type = TYPE(INT32));
}

RULE(map_of_sizes_and_strides)
{
    for (int offset : {8, 16})
        WITH(see_encoding, t.address += offset);
    WITH(see_encoding, t.address = NULL);
    for (cuuint64_t size : {0ULL, 1ULL << 32, (1ULL << 32) + 1})
        WITH(see_encoding, t.sizes[1] = size);
    for (cuuint64_t stride : {0ULL, 16ULL, 168ULL, (1ULL << 40) - 16, 1ULL << 40})
        WITH(see_encoding, t.strides[0] = stride);
    for (unsigned step : {0, 8, 9})
        WITH(see_encoding, t.steps[1] = step);
}

RULE(map_of_boxes)
{
    for (unsigned size : {0, 2, 4, 256, 260})
        WITH(see_encoding, t.box[0] = size);
    for (unsigned rows : {200, 227, 256})
        WITH(see_encoding, t.box[0] = 256, t.box[1] = rows);
    for (int swizzle : {1, 2, 3, 4, 7})
        WITH(see_encoding, t.swizzle = swizzle);
    WITH(see_encoding, t.swizzle = SWIZZLE(128B), t.box[0] = 36);
}

static __device__ void start_barrier(uint64_t *barrier, unsigned bytes)
{
    asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.arrive.expect_tx.shared.b64 _, [%0], "
                 "%1;" ::"r"(shared_address(barrier)),
                 "r"(bytes));
}

/** This wait gives up in the end, so that a card that counts other bytes does not hang. */
static __device__ void wait_and_keep(uint64_t *barrier, const char *shared, char *out)
{
    unsigned is_over = 0;

    for (int tries = 0; tries < 1 << 16 && !is_over; tries++)
        asm volatile("{.reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, "
                     "1, 0, p;}"
                     : "=r"(is_over)
                     : "r"(shared_address(barrier))
                     : "memory");
    for (int i = threadIdx.x; is_over && i < SHARED_BYTES / 16; i += blockDim.x)
        ((uint4 *)out)[i] = ((const uint4 *)shared)[i];
}

#define TENSOR_COPY(text)                                                                      \
    asm volatile(text ::"r"(tile), "l"(&map), "r"(shared_address(&barrier)), "r"(t.corner[0]), \
                 "r"(t.corner[1]), "r"(t.corner[2]), "r"(t.corner[3]), "r"(t.corner[4])        \
                 : "memory")
#define LOAD(rank, corner)                                                              \
    case rank:                                                                          \
        TENSOR_COPY("cp.async.bulk.tensor." #rank "d.shared::cluster.global.mbarrier::" \
                    "complete_tx::bytes [%0], [%1, {" corner "}], [%2];");              \
        break
#define STORE(rank, corner)                                                                       \
    case rank:                                                                                    \
        TENSOR_COPY("cp.async.bulk.tensor." #rank "d.global.shared::cta.bulk_group [%1, {" corner \
                    "}], [%0];");                                                                 \
        break
#define FOR_RANKS(copy)        \
    copy(1, "%3");             \
    copy(2, "%3, %4");         \
    copy(3, "%3, %4, %5");     \
    copy(4, "%3, %4, %5, %6"); \
    copy(5, "%3, %4, %5, %6, %7")

static __global__ void load_box(const __grid_constant__ CUtensorMap map, tensor t, unsigned bytes,
                                const char *before, char *out)
{
    __shared__ __align__(1024) char shared[SHARED_BYTES];
    __shared__ uint64_t barrier;
    const unsigned tile = shared_address(shared) + t.tile_offset;

    if (threadIdx.x == 0)
        start_barrier(&barrier, bytes);
    fill_shared(shared, before, SHARED_BYTES);
    switch (threadIdx.x == 0 ? t.rank : 0) {
        FOR_RANKS(LOAD);
    }
    wait_and_keep(&barrier, shared, out);
}

static void see_load(const tensor &t)
{
    char *out = device_zeros(SHARED_BYTES);
    unsigned bytes = t.element_bytes * t.box[0];
    CUtensorMap map;

    for (unsigned d = 1; d < t.rank; d++)
        bytes *= (t.box[d] + t.steps[d] - 1) / t.steps[d];
    encode(&map, t);
    load_box<<<1, 32>>>(map, t, bytes, device_elements(SHARED_BYTES, 1, [] { return 0xee; }), out);
    see_hash(out, SHARED_BYTES);
}

RULE(load_in_each_rank)
{
    for (unsigned rank = 1; rank <= 5; rank++)
        WITH(see_load, t.rank = rank);
    WITH(see_load, t.rank = 3, t.steps[1] = 3, t.steps[2] = 2, t.corner[2] = 0);
}

RULE(load_with_each_swizzle)
{
    for (int swizzle = 1; swizzle <= 3; swizzle++) {
        WITH(see_load, t.swizzle = swizzle, t.box[0] = 4 << swizzle, t.box[1] = 20);
        WITH(see_load, t.swizzle = swizzle, t.box[0] = 4 << swizzle, t.rank = 3, t.box[1] = 5);
        WITH(see_load, t.swizzle = swizzle, t.box[0] = 4 << swizzle, t.box[1] = 3,
             t.tile_offset = 384);
    }
}

RULE(load_of_rows_narrower_than_the_swizzle)
{
    for (int swizzle = 1; swizzle <= 3; swizzle++)
        WITH(see_load, t.swizzle = swizzle, t.box[0] = 4);
    WITH(see_load, t.swizzle = SWIZZLE(128B), t.box[0] = 24);
}

RULE(load_across_the_edges)
{
    for (int fill = 0; fill < 2; fill++) {
        WITH(see_load, t.fill = fill, t.corner[0] = 32, t.corner[1] = 20);
        WITH(see_load, t.fill = fill, t.corner[0] = -8, t.corner[1] = -3);
        WITH(see_load, t.fill = fill, t.sizes[0] = 13);
        WITH(see_load, t.fill = fill, t.rank = 5, t.corner[4] = 7);
    }
    WITH(see_load, t.fill = 1, t.type = TYPE(BFLOAT16), t.element_bytes = 2, t.corner[0] = 32);
    WITH(see_load, t.fill = 1, t.type = TYPE(FLOAT64), t.element_bytes = 8, t.sizes[0] = 9);
    WITH(see_load, t.type = TYPE(UINT8), t.element_bytes = 1, t.corner[0] = 32);
}

RULE(load_that_converts)
{
    for (int type : {TYPE(FLOAT32_FTZ), TYPE(TFLOAT32), TYPE(TFLOAT32_FTZ)})
        WITH(see_load, t.type = type, t.box[0] = 48, t.box[1] = 24, t.corner[0] = t.corner[1] = 0,
             t.sizes[0] = 48);
}

RULE(load_from_a_misaligned_element)
{
    WITH(see_load, t.corner[0] = 1);
}

RULE(load_into_a_misaligned_tile)
{
    WITH(see_load, t.tile_offset = 64);
}

enum { PLAIN, ADD, MIN, MAX, INC, DEC, AND, OR, XOR };

#define REDUCE(number, name)                                                                      \
    case number:                                                                                  \
        TENSOR_COPY("cp.reduce.async.bulk.tensor.2d.global.shared::cta." name ".bulk_group [%1, " \
                    "{%3, %4}], [%0];");                                                          \
        break

static __global__ void store_box(const __grid_constant__ CUtensorMap map, tensor t, int operation,
                                 const char *values)
{
    __shared__ __align__(1024) char shared[SHARED_BYTES];
    __shared__ uint64_t barrier;
    const unsigned tile = shared_address(shared) + t.tile_offset;

    fill_shared(shared, values, SHARED_BYTES);
    if (threadIdx.x != 0)
        return;
    switch (operation == PLAIN ? t.rank : 0) {
        FOR_RANKS(STORE);
    }
    switch (operation) {
        REDUCE(ADD, "add");
        REDUCE(MIN, "min");
        REDUCE(MAX, "max");
        REDUCE(INC, "inc");
        REDUCE(DEC, "dec");
        REDUCE(AND, "and");
        REDUCE(OR, "or");
        REDUCE(XOR, "xor");
    }
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
}

template <int Operation> static void see_store(const tensor &t)
{
    CUtensorMap map;

    encode(&map, t);
    store_box<<<1, 32>>>(map, t, Operation, device_elements(SHARED_BYTES, 4, next_random));
    see_hash(t.address, GLOBAL_BYTES);
}

RULE(store_in_each_rank_and_swizzle)
{
    for (unsigned rank = 1; rank <= 5; rank++)
        WITH(see_store<PLAIN>, t.rank = rank);
    for (int swizzle = 1; swizzle <= 3; swizzle++)
        WITH(see_store<PLAIN>, t.swizzle = swizzle, t.box[0] = 4 << swizzle, t.box[1] = 16);
    WITH(see_store<PLAIN>, t.steps[1] = 2);
    WITH(see_store<PLAIN>, t.type = TYPE(TFLOAT32));
}

RULE(store_across_the_edges)
{
    WITH(see_store<PLAIN>, t.corner[0] = 32, t.corner[1] = 20);
    WITH(see_store<PLAIN>, t.corner[1] = 24);
    WITH(see_store<PLAIN>, t.sizes[0] = 13);
    WITH(see_store<ADD>, t.sizes[0] = 13, t.type = TYPE(INT32));
}

RULE(store_before_the_tensor)
{
    WITH(see_store<PLAIN>, t.corner[1] = -1);
}

RULE(reduction_of_integers)
{
    for (int type : {TYPE(UINT32), TYPE(INT32), TYPE(UINT64)}) {
        for (auto reduce : {see_store<ADD>, see_store<MIN>, see_store<MAX>, see_store<AND>,
                            see_store<OR>, see_store<XOR>})
            WITH(reduce, t.type = type, t.sizes[0] = 24);
    }
    WITH(see_store<INC>, t.type = TYPE(UINT32));
    WITH(see_store<DEC>, t.type = TYPE(UINT32));
}

RULE(reduction_of_floats)
{
    for (int type : {TYPE(FLOAT16), TYPE(BFLOAT16)})
        for (auto reduce : {see_store<ADD>, see_store<MIN>, see_store<MAX>})
            WITH(reduce, t.type = type, t.corner[0] = 8);
    WITH(see_store<ADD>, t.type = TYPE(FLOAT64), t.sizes[0] = 24);
    for (int type : {TYPE(FLOAT32), TYPE(FLOAT32_FTZ)})
        WITH(see_store<ADD>, t.type = type);
}

RULE(reduction_that_does_not_exist)
{
    WITH(see_store<MAX>, t.type = TYPE(FLOAT32));
}

/** Block 0 multicasts a box and a range to blocks 1 and 3. Block 2 copies and adds to block 0. */
static __global__ void __cluster_dims__(4, 1, 1)
    exchange(const __grid_constant__ CUtensorMap map, const char *values, char *out)
{
    __shared__ __align__(1024) char shared[SHARED_BYTES];
    __shared__ uint64_t barrier;
    const unsigned tile = shared_address(shared), counter = shared_address(&barrier);

    if (threadIdx.x == 0)
        start_barrier(&barrier, blockIdx.x == 2 ? 0 : 1024);
    fill_shared(shared, values + blockIdx.x * SHARED_BYTES, SHARED_BYTES);
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
    if (threadIdx.x == 0 && blockIdx.x == 0)
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes."
                     "multicast::cluster [%0], [%1, {4, 3}], [%2], %4;"
                     "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes."
                     "multicast::cluster [%0 + 2064], [%3], 512, [%2], %4;" ::"r"(tile),
                     "l"(&map), "r"(counter), "l"(values), "h"((short)0b1010)
                     : "memory");
    if (threadIdx.x == 0 && blockIdx.x == 2)
        asm volatile("{.reg .b32 to, counter; mapa.shared::cluster.u32 to, %0, 0;"
                     "mapa.shared::cluster.u32 counter, %1, 0;"
                     "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes "
                     "[to], [%0 + 16], 512, [counter];"
                     "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes"
                     ".add.s32 [to + 4096], [%0], 512, [counter];}" ::"r"(tile),
                     "r"(counter)
                     : "memory");
    wait_and_keep(&barrier, shared, out + blockIdx.x * SHARED_BYTES);
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

RULE(copies_within_a_cluster)
{
    const tensor t;
    char *out = device_zeros(4 * SHARED_BYTES);
    CUtensorMap map;

    encode(&map, t);
    exchange<<<4, 32>>>(map, t.address, out);
    for (int rank = 0; rank < 4; rank++)
        see_hash(out + rank * SHARED_BYTES, SHARED_BYTES);
}

static __global__ void store_ranges(const char *values, char *out)
{
    __shared__ __align__(16) char shared[1024];

    fill_shared(shared, values, sizeof shared);
    asm volatile(
        "cp.async.bulk.prefetch.L2.global [%1], 1024;"
        "cp.async.bulk.global.shared::cta.bulk_group [%1], [%0], 48;"
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.noftz.bf16 [%1 + 1024], [%0], 512;"
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%1 + 2048], [%0], 1024;"
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.max.s64 [%1 + 3072], [%0], 64;"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"r"(shared_address(shared)),
        "l"(out)
        : "memory");
}

RULE(stores_of_ranges)
{
    char *out = device_elements(4096, 4, next_random);

    store_ranges<<<1, 1>>>(device_elements(1024, 4, next_random), out);
    for (int part = 0; part < 4; part++)
        see_hash(out + part * 1024, 1024);
}

static __global__ void store_in_every_lane(const char *values, char *out)
{
    __shared__ __align__(16) char shared[1024];

    fill_shared(shared, values, sizeof shared);
    asm volatile(
        "cp.async.bulk.global.shared::cta.bulk_group [%1], [%0], 1024;"
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.s32 [%1 + 1024], [%0], 1024;"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"r"(shared_address(shared)),
        "l"(out)
        : "memory");
}

RULE(stores_that_a_whole_warp_starts)
{
    char *out = device_zeros(2048);

    store_in_every_lane<<<1, 32>>>(device_elements(1024, 4, next_random), out);
    see_hash(out, 2048);
}

static __global__ void find_dynamic_shared(unsigned *out)
{
    __shared__ uint64_t barriers[10];
    extern __shared__ __align__(128) char tiles[];

    out[0] = shared_address(barriers) % 1024;
    out[1] = shared_address(tiles) % 1024;
}

RULE(tiles_that_follow_static_barriers)
{
    unsigned *out = (unsigned *)device_zeros(8), places[2];

    find_dynamic_shared<<<1, 1, 1024>>>(out);
    cudaMemcpy(places, out, sizeof places, cudaMemcpyDeviceToHost);
    see_number(places[0]);
    see_number(places[1]);
}
