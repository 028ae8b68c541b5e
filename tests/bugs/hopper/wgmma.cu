// The waits, fences and operands of wgmma, alone and in a ring of stages.
#include "hopper.cuh"

#define READY_TILE(tile) \
    TILE(tile);          \
    FILL(tile);          \
    PROXY_FENCE();       \
    __syncthreads()

KERNEL_BUG(sums_read_before_the_wait, GROUP)
{
    READY_TILE(tile);
    float d[4] = {};

    FENCE();
    MULTIPLY(d, tile);
    COMMIT();
    AWAIT_SUMS(d, Cured ? 0 : 1);
    KEEP(d[0]); // ERROR sums_read_before_the_wait: Run wgmma.wait_group 0 first
}

KERNEL_BUG(product_not_committed, GROUP)
{
    READY_TILE(tile);
    float d[4] = {};

    FENCE();
    MULTIPLY(d, tile);
    if (Cured)
        COMMIT();
    AWAIT_SUMS(d, 0);
    KEEP(d[0]); // ERROR product_not_committed: has not been committed
}

KERNEL_BUG(first_product_without_fence, GROUP)
{
    READY_TILE(tile);
    float d[4] = {};

    if (Cured)
        FENCE();
    MULTIPLY(d, tile); // ERROR first_product_without_fence: no fence has come before it
    COMMIT();
    AWAIT_SUMS(d, 0);
    KEEP(d[0]);
}

KERNEL_BUG(sums_scaled_without_fence, GROUP)
{
    READY_TILE(tile);
    float d[4] = {};

    WHOLE_PRODUCT(d, tile);
    d[1] *= 3;
    if (Cured)
        FENCE();
    MULTIPLY(d, tile); // ERROR sums_scaled_without_fence: Run wgmma.fence between the two
    COMMIT();
    AWAIT_SUMS(d, 0);
    KEEP(d[1]);
}

#pragma nv_diag_suppress used_before_set

KERNEL_BUG(sums_never_set, GROUP)
{
    READY_TILE(tile);
    float d[4];

    if (Cured)
        d[0] = d[1] = d[2] = d[3] = 0;
    WHOLE_PRODUCT(d, tile); // ERROR sums_never_set: adds to sums that nothing has set
    KEEP(d[0]);
}

KERNEL_BUG(operand_registers_changed_too_soon, GROUP)
{
    READY_TILE(tile);
    float d[4] = {};

#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++) {
        const int a = out[round]; // ERROR operand_registers_changed_too_soon: changes a register of A

        FENCE();
        MULTIPLY_REGISTER(d, a, tile);
        COMMIT();
        AWAIT_SUMS(d, Cured ? 0 : 1);
    }
    AWAIT_SUMS(d, 0);
    KEEP(d[0]);
}

KERNEL_BUG(product_without_proxy_fence, GROUP)
{
    TILE(tile);
    float d[4] = {};

    FILL(tile);
    if (Cured)
        PROXY_FENCE();
    __syncthreads();
    WHOLE_PRODUCT(d, tile); // ERROR product_without_proxy_fence: no proxy fence
    KEEP(d[0]);
}

KERNEL_BUG(product_of_copies_without_proxy_fence, GROUP)
{
    TILE(tile);
    float d[4] = {};

    for (int i = 4 * T; i < TILE_INTS; i += 4 * GROUP)
        RUN("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(AT(tile + i)), "l"(out + i));
    if (!Cured)
        PROXY_FENCE();
    RUN("cp.async.wait_all;" ::);
    if (Cured)
        PROXY_FENCE();
    __syncthreads();
    WHOLE_PRODUCT(d, tile); // ERROR product_of_copies_without_proxy_fence: after that wait
    KEEP(d[0]);
}

KERNEL_BUG(product_without_barrier, GROUP)
{
    TILE(tile);
    float d[4] = {};

    FILL(tile);
    PROXY_FENCE();
    if (Cured)
        __syncthreads();
    WHOLE_PRODUCT(d, tile); // ERROR product_without_barrier: Then a barrier must follow
    KEEP(d[0]);
}

KERNEL_BUG(tile_written_before_the_wait, GROUP)
{
    READY_TILE(tile);
    float d[4] = {};

    FENCE();
    MULTIPLY(d, tile);
    COMMIT();
    if (Cured)
        AWAIT_SUMS(d, 0);
    __syncthreads();
    tile[T] = 1; // ERROR tile_written_before_the_wait: Commit and wait before this write
    AWAIT_SUMS(d, 0);
    KEEP(d[0]);
}

KERNEL_BUG(tile_of_another_warpgroup, 2 * GROUP)
{
    READY_TILE(tile);
    float d[4] = {};

    WHOLE_PRODUCT(d, tile);
    if (Cured)
        __syncthreads();
    tile[T] = (int)d[0]; // ERROR tile_of_another_warpgroup: That is another warpgroup
    __syncthreads();
    KEEP(tile[T ^ 32]);
}

KERNEL_BUG(descriptor_with_another_swizzle, GROUP)
{
    TILE(tile);
    __shared__ uint64_t full;
    float d[4] = {};

    set_up(&full, 1);
    if (T == 0) {
        EXPECT(&full, TILE_BYTES);
        LOAD(tile, &full);
    }
    WAIT(&full, 0);
    FENCE();
    MULTIPLY_WITH(d, DESCRIPTOR(tile, Cured ? 1 : 3)); // ERROR descriptor_with_another_swizzle: with the swizzle of 32 bytes
    COMMIT();
    AWAIT_SUMS(d, 0);
    KEEP(d[0]);
}

KERNEL_BUG(descriptor_with_half_the_stride, GROUP)
{
    READY_TILE(tile);
    const uint64_t descriptor = DESCRIPTOR(tile, 1) - (Cured ? 0 : 32ULL << 32);
    float d[4] = {};

    FENCE();
    MULTIPLY_WITH(d, descriptor); // ERROR descriptor_with_half_the_stride: a stride offset of 512 bytes
    COMMIT();
    AWAIT_SUMS(d, 0);
    KEEP(d[0]);
}

KERNEL_BUG(descriptor_for_each_warp, GROUP)
{
    READY_TILE(tile);
    float d[4] = {};

    WHOLE_PRODUCT(d, tile + (Cured ? 0 : T / 32 * 4)); // ERROR descriptor_for_each_warp: another descriptor
    KEEP(d[0]);
}

KERNEL_BUG(operand_between_two_patterns, GROUP)
{
    __shared__ __align__(1024) int memory[256 + TILE_INTS];
    int *tile = memory + (Cured ? 256 : 64);
    float d[4] = {};

    FILL(tile);
    PROXY_FENCE();
    __syncthreads();
    WHOLE_PRODUCT(d, tile); // ERROR operand_between_two_patterns: 256 bytes past a multiple of 1024
    KEEP(d[0]);
}

KERNEL_BUG(warpgroup_after_a_lone_warp, GROUP + 32)
{
    READY_TILE(tile);
    float d[4] = {};

    if (Cured ? T < GROUP : T >= 32) {
        WHOLE_PRODUCT(d, tile); // ERROR warpgroup_after_a_lone_warp: A warpgroup starts at a multiple of 128
    }
    KEEP(d[0]);
}

template <int Count> __global__ void __launch_bounds__(3 * GROUP, 1) share_registers(int *out)
{
    if (T < GROUP) {
        RUN("setmaxnreg.dec.sync.aligned.u32 40;" ::);
    } else {
        RUN("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count)); // ERROR registers_that_nobody_gives: may add up to 504
        KEEP(T);
    }
    __syncthreads();
}

BUG(registers_that_nobody_gives)
{
    (cured ? share_registers<232> : share_registers<240>)<<<1, 3 * GROUP>>>(zeros);
}

enum mistake {
    NONE,
    RELEASE_BEFORE_WAIT,
    RELEASE_OF_NEWEST,
    ONE_CONSUMER_COUNTED,
    EVERY_THREAD_ARRIVES,
    TOO_MANY_COUNTED,
    PRODUCER_PARITY,
    PRODUCER_NEVER_WAITS,
    CONSUMER_NEVER_WAITS,
};

enum { STAGES = 2, RING_ROUNDS = 6 };

/** Two consumers and a producer warp. A line stands several times, so that each bug has its own. */
static __global__ void ring(MAP, int *out, mistake m)
{
    __shared__ __align__(1024) int tiles[STAGES][TILE_INTS];
    __shared__ uint64_t full[STAGES], empty[STAGES];
    float d[4] = {};

    for (int s = 0; s < STAGES; s++) {
        set_up(&full[s], 1);
        set_up(&empty[s], m == ONE_CONSUMER_COUNTED ? 1 : m == TOO_MANY_COUNTED ? 2 * GROUP : 2);
    }
    for (int round = 0; round < RING_ROUNDS && T == 2 * GROUP; round++) {
        const int s = round % STAGES, parity = round / STAGES % 2;

        if (m == PRODUCER_PARITY)
            WAIT(&empty[s], parity); // ERROR producer_with_the_wrong_parity: it must name parity 1
        else if (m != PRODUCER_NEVER_WAITS)
            WAIT(&empty[s], parity ^ 1); // ERROR release_that_counts_threads: Only 2 of its 256 arrivals
        EXPECT(&full[s], TILE_BYTES);    // ERROR producer_that_never_waits: this thread for their release
        if (m == RELEASE_OF_NEWEST)
            LOAD(tiles[s], &full[s]); // ERROR release_of_the_newest_stage: leaves the newest N groups
        else
            LOAD(tiles[s], &full[s]); // ERROR release_before_the_wait: released too soon
    }
    for (int round = 0; round < RING_ROUNDS && T < 2 * GROUP; round++) {
        const int s = round % STAGES;

        if (m != CONSUMER_NEVER_WAITS)
            WAIT(&full[s], round / STAGES % 2);
        FENCE();
        MULTIPLY(d, tiles[s]); // ERROR consumer_that_never_waits: Wait for the mbarrier
        COMMIT();
        if (m == RELEASE_OF_NEWEST)
            AWAIT_SUMS(d, 1);
        else if (m != RELEASE_BEFORE_WAIT)
            AWAIT_SUMS(d, 0);
        if (m == EVERY_THREAD_ARRIVES)
            ARRIVE(&empty[s]); // ERROR release_by_every_thread: let only one of each group arrive
        else if (T % GROUP == 0)
            ARRIVE(&empty[s]); // ERROR release_that_counts_one_consumer: after every 1 arrival
        if (m == RELEASE_BEFORE_WAIT)
            AWAIT_SUMS(d, 0);
    }
    if (T < 2 * GROUP)
        AWAIT_SUMS(d, 0);
    KEEP(d[0]);
}

#define RING_BUG(name, its_mistake)                                                 \
    BUG(name)                                                                       \
    {                                                                               \
        ring<<<1, 2 * GROUP + 32>>>(tile_map(), zeros, cured ? NONE : its_mistake); \
    }

RING_BUG(release_before_the_wait, RELEASE_BEFORE_WAIT)
RING_BUG(release_of_the_newest_stage, RELEASE_OF_NEWEST)
RING_BUG(release_that_counts_one_consumer, ONE_CONSUMER_COUNTED)
RING_BUG(release_by_every_thread, EVERY_THREAD_ARRIVES)
RING_BUG(release_that_counts_threads, TOO_MANY_COUNTED)
RING_BUG(producer_with_the_wrong_parity, PRODUCER_PARITY)
RING_BUG(producer_that_never_waits, PRODUCER_NEVER_WAITS)
RING_BUG(consumer_that_never_waits, CONSUMER_NEVER_WAITS)

CLUSTER_BUG(multicast_over_the_other_block, GROUP)
{
    TILE(tile);
    __shared__ uint64_t full;
    float d[4] = {};

    set_up(&full, 1);
    CLUSTER_SYNC();
    for (int round = 0; round < 2; round++) {
        if (T == 0)
            EXPECT(&full, TILE_BYTES);
        if (T == 0 && blockIdx.x == 1)
            MULTICAST(tile, &full, 3); // ERROR multicast_over_the_other_block: those of the other blocks
        WAIT(&full, round);
        WHOLE_PRODUCT(d, tile);
        if (Cured)
            CLUSTER_SYNC();
        __syncthreads();
    }
    KEEP(d[0]);
}

CLUSTER_BUG(release_to_a_block_that_may_have_ended, 32)
{
    __shared__ uint64_t empty;

    set_up(&empty, 1);
    CLUSTER_SYNC();
    if (T == 0 && blockIdx.x == 0)
        ARRIVE_IN(1, &empty); // ERROR release_to_a_block_that_may_have_ended: wait for the last phase
    if (Cured && blockIdx.x == 1)
        WAIT(&empty, 0);
}
