// The waits, fences and arguments of TMA's stores.
#include "hopper.cuh"

#define STORE_WHOLE(tile) \
    if (T == 0) {         \
        STORE(tile, 0);   \
        COMMIT_STORES();  \
        AWAIT_READS(0);   \
    }

KERNEL_BUG(store_without_fence, 64)
{
    TILE(tile);

    FILL(tile);
    __syncthreads();
    if (Cured && T == 0) // The thread that starts the copy may fence for all.
        PROXY_FENCE();
    STORE_WHOLE(tile); // ERROR store_without_fence: run fence.proxy.async after its last write
}

KERNEL_BUG(fence_in_one_writer, 64)
{
    TILE(tile);

    FILL(tile);
    if (Cured || T == 0)
        PROXY_FENCE();
    __syncthreads();
    STORE_WHOLE(tile); // ERROR fence_in_one_writer: Let each thread that writes
}

KERNEL_BUG(store_without_barrier, 64)
{
    TILE(tile);

    FILL(tile);
    PROXY_FENCE();
    if (Cured)
        __syncthreads();
    STORE_WHOLE(tile); // ERROR store_without_barrier: Then a barrier must follow
}

KERNEL_BUG(store_left_running, 32)
{
    TILE(tile);

    FILL(tile);
    PROXY_FENCE();
    __syncthreads();
    if (T == 0) {
        STORE(tile, 0); // ERROR store_left_running: must commit it
        if (Cured)
            COMMIT_STORES();
        AWAIT_READS(0);
    }
}

enum mistake { NONE, NEWEST_GROUP, OTHER_THREAD, NO_BARRIER };

template <mistake Mistake> __global__ void store_twice(MAP)
{
    TILE(tile);

    for (int row = 0; row < 2 * ROWS; row += ROWS) {
        if (Mistake == NEWEST_GROUP)
            FILL(tile); // ERROR buffer_of_the_newest_store: leaves its newest N groups running
        else if (Mistake == OTHER_THREAD)
            FILL(tile); // ERROR store_awaited_by_another_thread: that very thread must wait
        else
            FILL(tile); // ERROR buffer_reused_without_barrier: Put a barrier between its
        PROXY_FENCE();
        __syncthreads();
        if (T == 0) {
            STORE(tile, row);
            COMMIT_STORES();
        }
        if (T == (Mistake == OTHER_THREAD))
            AWAIT_READS(Mistake == NEWEST_GROUP);
        if (Mistake != NO_BARRIER)
            __syncthreads();
    }
}

BUG(buffer_of_the_newest_store)
{
    (cured ? store_twice<NONE> : store_twice<NEWEST_GROUP>)<<<1, 64>>>(tile_map());
}

BUG(store_awaited_by_another_thread)
{
    (cured ? store_twice<NONE> : store_twice<OTHER_THREAD>)<<<1, 64>>>(tile_map());
}

BUG(buffer_reused_without_barrier)
{
    (cured ? store_twice<NONE> : store_twice<NO_BARRIER>)<<<1, 64>>>(tile_map());
}

KERNEL_BUG(result_read_back_too_soon, 32)
{
    TILE(tile);

    FILL(tile);
    PROXY_FENCE();
    __syncthreads();
    STORE_WHOLE(tile);
    if (Cured)
        AWAIT_STORES();
    __syncthreads();
    KEEP(out[T]); // ERROR result_read_back_too_soon: that has no .read
}

static __global__ void store_below(MAP)
{
    TILE(tile);

    FILL(tile);
    PROXY_FENCE();
    __syncthreads();
    if (T == 0) {
        STORE(tile, (int)ROWS); // ERROR tensor_larger_than_its_array: Check the map's sizes
        COMMIT_STORES();
        AWAIT_READS(0);
    }
}

BUG(tensor_larger_than_its_array)
{
    store_below<<<1, 32>>>(tile_map(CU_TENSOR_MAP_SWIZZLE_NONE, (2 - cured) * ROW_INTS * sizeof(int)));
}
