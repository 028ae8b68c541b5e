// The waits, fences and arguments of TMA's loads.
#include "hopper.cuh"

#define LOAD_WHOLE(tile, barrier)    \
    if (T == 0) {                    \
        EXPECT(barrier, TILE_BYTES); \
        LOAD(tile, barrier);         \
    }

KERNEL_BUG(load_not_awaited, 64)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    LOAD_WHOLE(tile, &full);
    __syncthreads();
    if (Cured)
        WAIT(&full, 0);
    KEEP(tile[T]); // ERROR load_not_awaited: Wait for the mbarrier that the copy names
}

KERNEL_BUG(load_awaited_by_one_thread, 64)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    LOAD_WHOLE(tile, &full);
    if (T == 0)
        WAIT(&full, 0);
    if (Cured)
        __syncthreads();
    KEEP(tile[T]); // ERROR load_awaited_by_one_thread: Each warp that uses the tile must wait
}

KERNEL_BUG(read_before_the_load_starts, 64)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    if (T == 32) {
        EXPECT(&full, TILE_BYTES);
        LOAD(tile, &full);
    }
    WAIT(&full, Cured ? 0 : 1);
    KEEP(tile[T]); // ERROR read_before_the_load_starts: a wait for parity 1 ends at once
}

KERNEL_BUG(phase_that_never_flips, 32)
{
    TILE(tile);
    __shared__ uint64_t full;
    int sum = 0;

    set_up(&full, 1);
    for (int round = 0; round < ROUNDS; round++) {
        LOAD_WHOLE(tile, &full);
        WAIT(&full, Cured ? round % 2 : 0);
        sum += tile[T]; // ERROR phase_that_never_flips: names parity 0 twice in a row
        __syncthreads();
    }
    KEEP(sum);
}

KERNEL_BUG(bytes_in_elements, 32)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    if (T == 0) {
        EXPECT(&full, Cured ? TILE_BYTES : TILE_INTS);
        LOAD(tile, &full);
    }
    WAIT(&full, 0); // ERROR bytes_in_elements: 6144 bytes more than it expects
    KEEP(tile[T]);
}

KERNEL_BUG(bytes_of_one_tile_of_two, 32)
{
    TILE(a);
    TILE(b);
    __shared__ uint64_t full;

    set_up(&full, 1);
    if (T == 0) {
        EXPECT(&full, (1 + Cured) * TILE_BYTES);
        LOAD(a, &full);
        LOAD(b, &full); // ERROR bytes_of_one_tile_of_two: expected 8192 bytes, and its copies so far bring 16384
    }
    WAIT(&full, 0);
    KEEP(a[T] + b[T]);
}

KERNEL_BUG(bytes_that_never_come, 32)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    if (T == 0) {
        EXPECT(&full, (2 - Cured) * TILE_BYTES);
        LOAD(tile, &full);
    }
    WAIT(&full, 0); // ERROR bytes_that_never_come: still expects 8192 bytes that no copy brings
    KEEP(tile[T]);
}

KERNEL_BUG(bytes_not_announced, 32)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    if (T == 0) {
        LOAD(tile, &full); // ERROR bytes_not_announced: Arrive with mbarrier.arrive.expect_tx
        EXPECT(&full, Cured ? TILE_BYTES : 0);
    }
    WAIT(&full, 0);
    KEEP(tile[T]);
}

KERNEL_BUG(arrival_before_the_bytes, 32)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    if (T == 0) {
        EXPECT(&full, Cured ? TILE_BYTES : 0);
        LOAD(tile, &full);
    }
    WAIT(&full, 0);
    KEEP(tile[T]); // ERROR arrival_before_the_bytes: it has expected too few bytes
}

KERNEL_BUG(load_by_every_lane, 32)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    if (T == 0)
        EXPECT(&full, TILE_BYTES);
    if (T == 0 || !Cured)
        LOAD(tile, &full); // ERROR load_by_every_lane: Let only one thread
    WAIT(&full, 0);
    KEEP(tile[T]);
}

KERNEL_BUG(bytes_announced_by_every_lane, 32)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    if (T == 0 || !Cured) {
        EXPECT(&full, TILE_BYTES); // ERROR bytes_announced_by_every_lane: Several lanes of this warp
        LOAD(tile, &full);
    }
    WAIT(&full, 0);
    KEEP(tile[T]);
}

KERNEL_BUG(wait_for_the_other_tile, 32)
{
    TILE(a);
    TILE(b);
    __shared__ uint64_t full[2];

    set_up(&full[0], 1);
    set_up(&full[1], 1);
    LOAD_WHOLE(a, &full[0]);
    LOAD_WHOLE(b, &full[1]);
    WAIT(&full[0], 0);
    WAIT(&full[Cured], 0);
    KEEP(a[T] + b[T]); // ERROR wait_for_the_other_tile: never for the one that the copy names
}

KERNEL_BUG(block_barrier_among_the_consumers, 96)
{
    __shared__ uint64_t empty;

    set_up(&empty, 1);
    if (T >= 64) {
        WAIT(&empty, 0); // ERROR block_barrier_among_the_consumers: that barrier is the cause
        return;
    }
    RUN("bar.sync 1, %0;" ::"n"(Cured ? 64 : 96));
    if (T == 0)
        ARRIVE(&empty);
}

KERNEL_BUG(one_barrier_for_two_groups, 128)
{
    __shared__ int values[128];

    values[T] = T;
    RUN("bar.sync %0, 64;" ::"r"(1 + (Cured ? T / 64 : 0))); // ERROR one_barrier_for_two_groups: a number of its own
    KEEP(values[T ^ 32]);
}

KERNEL_BUG(refill_while_threads_read, 64)
{
    TILE(tile);
    __shared__ uint64_t full;
    int sum = 0;

    set_up(&full, 1);
    for (int round = 0; round < ROUNDS; round++) {
        LOAD_WHOLE(tile, &full); // ERROR refill_while_threads_read: is filled again too soon
        WAIT(&full, round % 2);
        sum += tile[T];
        if (Cured)
            __syncthreads();
    }
    KEEP(sum);
}

KERNEL_BUG(load_left_running, 32)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    LOAD_WHOLE(tile, &full); // ERROR load_left_running: the block ends while this copy is still writing
    if (Cured)
        WAIT(&full, 0);
}

KERNEL_BUG(load_over_a_write_without_fence, 64)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    FILL(tile);
    if (Cured)
        PROXY_FENCE();
    __syncthreads();
    LOAD_WHOLE(tile, &full); // ERROR load_over_a_write_without_fence: no proxy fence
    WAIT(&full, 0);
    KEEP(tile[T]);
}

KERNEL_BUG(load_of_a_global_write, 64)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    out[T] = T;
    if (Cured)
        RUN("fence.proxy.async.global;" ::);
    else
        RUN("fence.proxy.async.shared::cta;" ::);
    __syncthreads();
    LOAD_WHOLE(tile, &full); // ERROR load_of_a_global_write: is not for global memory
    WAIT(&full, 0);
    KEEP(tile[T]);
}

KERNEL_BUG(swizzled_tile_after_a_barrier, 32)
{
    __shared__ __align__(1024) int memory[256 + TILE_INTS];
    uint64_t *full = (uint64_t *)memory;
    int *tile = memory + (Cured ? 256 : 32);

    set_up(full, 1);
    LOAD_WHOLE(tile, full); // NOTE swizzled_tile_after_a_barrier: 128 bytes past a multiple of 1024
    WAIT(full, 0);
    KEEP(tile[T]);
}

KERNEL_BUG(tile_right_after_a_barrier, 32)
{
    __shared__ __align__(1024) int memory[256 + TILE_INTS];
    uint64_t *full = (uint64_t *)memory;
    int *tile = memory + (Cured ? 256 : 4);

    set_up(full, 1);
    LOAD_WHOLE(tile, full); // ERROR tile_right_after_a_barrier: 16 bytes past a multiple of 128
    WAIT(full, 0);
    KEEP(tile[T]);
}

KERNEL_BUG(tile_smaller_than_its_box, 32)
{
    __shared__ __align__(1024) int tile[TILE_INTS / (2 - Cured)];
    __shared__ uint64_t full;

    set_up(&full, 1);
    LOAD_WHOLE(tile, &full); // ERROR tile_smaller_than_its_box: must hold the tensor map's whole box
    WAIT(&full, 0);
    KEEP(tile[T]);
}

static __global__ void load_with_a_copied_map(CUtensorMap map)
{
    TILE(tile);
    __shared__ uint64_t full;

    set_up(&full, 1);
    LOAD_WHOLE(tile, &full); // ERROR map_without_grid_constant: const __grid_constant__ CUtensorMap
    WAIT(&full, 0);
}

BUG(map_without_grid_constant)
{
    if (cured)
        load_left_running(true);
    else
        load_with_a_copied_map<<<1, 32>>>(tile_map());
}

CLUSTER_BUG(multicast_before_the_barrier_exists, 32)
{
    TILE(tile);
    __shared__ uint64_t full;

    CLUSTER_SYNC();
    set_up(&full, 1);
    if (Cured)
        CLUSTER_SYNC();
    __syncthreads();
    if (T == 0)
        EXPECT(&full, TILE_BYTES);
    if (T == 0 && blockIdx.x == 1)
        MULTICAST(tile, &full, 3); // ERROR multicast_before_the_barrier_exists: Put a cluster.sync() between
    WAIT(&full, 0);
    KEEP(tile[T]);
}

CLUSTER_BUG(multicast_counted_by_its_sender, 32)
{
    TILE(a);
    TILE(b);
    __shared__ uint64_t full;

    set_up(&full, 1);
    CLUSTER_SYNC();
    if (T == 0) {
        EXPECT(&full, (1 + Cured) * TILE_BYTES);
        MULTICAST(blockIdx.x == 0 ? a : b, &full, 3); // ERROR multicast_counted_by_its_sender: what other blocks multicast
    }
    WAIT(&full, 0);
    KEEP(a[T] + b[T]);
    CLUSTER_SYNC();
}
