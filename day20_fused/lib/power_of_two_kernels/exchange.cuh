/**
 * @file
 * The exchange of packs between threads through shared memory, which moves the window.
 *
 * A thread writes only to the addresses that it has itself just read, so one barrier for each
 * exchange is enough.
 */
#ifndef FWT_EXCHANGE_CUH
#define FWT_EXCHANGE_CUH

#include "sizes.cuh"

extern __shared__ __align__(16) char shared_tile[];

/**
 * The byte offset in shared memory of the pack with this index. Eight lanes access their 16-byte
 * packs together, and avoid conflicts only if they cover all 32 banks. With the window at bit 0,
 * their packs are 2^WINDOW_BITS apart, and so would all use the same four banks. The XOR spreads
 * them.
 */
template <class S> static __device__ unsigned swizzle(unsigned index)
{
    return 16 * (index ^ ((index >> S::WINDOW_BITS) % 8));
}

/**
 * The byte offset in shared memory of a thread's pack in `slot`. It equals `mine ^ slots`. From bit
 * 7 up, the two have no set bit in common, so they are added there instead: a constant that is
 * added becomes the instruction's immediate offset.
 */
template <class S> static __device__ unsigned place_of(unsigned thread, int window, int slot)
{
    const unsigned mine = swizzle<S>(S::thread_part(thread, window)),
                   slots = swizzle<S>(slot << window);

    return (mine ^ (slots % 128)) + (slots / 128) * 128;
}

template <class S> using sum_pack = pack<typename S::sum, S::PACK>;

template <class S> static __device__ void put(const typename S::sum *v, int window)
{
#pragma unroll
    for (int slot = 0; slot < S::SLOTS; slot++) {
        sum_pack<S> sums;

        memcpy(&sums, &v[S::PACK * slot], sizeof sums);
        *(sum_pack<S> *)&shared_tile[place_of<S>(threadIdx.x, window, slot)] = sums;
    }
    __syncthreads();
}

template <class S> static __device__ void get(typename S::sum *v, int window)
{
#pragma unroll
    for (int slot = 0; slot < S::SLOTS; slot++) {
        const sum_pack<S> sums =
            *(sum_pack<S> *)&shared_tile[place_of<S>(threadIdx.x, window, slot)];

        memcpy(&v[S::PACK * slot], &sums, sizeof sums);
    }
}

/**
 * A block's shared memory must not be written by another block before it has started. So each block
 * arrives at the cluster's barrier as it starts, and by the time that put_in_cluster() waits on
 * that barrier, it seldom has to stall.
 */
static inline __device__ void tell_cluster_of_start(void)
{
    asm volatile("barrier.cluster.arrive.relaxed.aligned;");
}

/**
 * Like put() for the first window, but across a cluster: the top bits of a slot's number choose the
 * block whose shared memory receives the pack.
 */
template <class S> static __device__ void put_in_cluster(const typename S::sum *v, unsigned thread)
{
    const unsigned mine = __cvta_generic_to_shared(shared_tile) + place_of<S>(thread, S::FIRST, 0);

    asm volatile("barrier.cluster.wait.aligned;");
#pragma unroll
    for (int slot = 0; slot < S::SLOTS; slot++) {
        const unsigned index = slot << S::FIRST;
        unsigned theirs;
        uint4 w;

        memcpy(&w, &v[S::PACK * slot], sizeof w);
        asm("mapa.shared::cluster.u32 %0, %1, %2;"
            : "=r"(theirs)
            : "r"(mine), "r"(index >> S::BLOCK_BITS));
        asm volatile("st.shared::cluster.v4.b32 [%0], {%1, %2, %3, %4};" ::"r"(
                         theirs + index % (1 << S::BLOCK_BITS) * 16),
                     "r"(w.x), "r"(w.y), "r"(w.z), "r"(w.w)
                     : "memory");
    }
    asm volatile("barrier.cluster.arrive.aligned;\n barrier.cluster.wait.aligned;" ::: "memory");
}

#endif
