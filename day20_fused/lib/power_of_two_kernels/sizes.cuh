/**
 * @file
 * What follows from a kernel's sizes: which thread holds which element of a tile, round by round.
 *
 * Think in index bits. Stage s pairs the elements whose indices differ in bit s, and the stages may
 * run in any order. A thread owns the bits inside a pack and a *window* of a few more bits, which
 * number its *slots*, each of which holds a pack. The thread's number supplies the other bits:
 *
 *     tile index = | thread, high part | window: the slot | thread, low part | in the pack |
 *
 * In a *round*, a thread runs the stages of the bits that it owns, in its registers. Then the
 * threads exchange packs through shared memory, which moves the window.
 *
 * For example, one vector of 2^14 floats is 2^12 packs of 4, and a window has 4 bits. The rounds
 * have the window at bit 8 of a pack's index, then at 0, and then at 4. With float16 an MMA has
 * done the stages of bits 0 and 1 already, so the windows are at 8, 2 and 6.
 */
#ifndef FWT_SIZES_CUH
#define FWT_SIZES_CUH

#include "../pass.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

#ifdef __CUDA_ARCH__
constexpr int ARCH = __CUDA_ARCH__ / 10;
#else
constexpr int ARCH = 0;
#endif

template <class T, int COUNT> struct __align__(COUNT * sizeof(T)) pack
{
    T v[COUNT];
};

template <class T, tile_layout Layout, int BlockBits, int WindowBits, int ClusterBits>
struct sizes {
    using scalar = T;
    using sum = std::conditional_t<sizeof(T) == 2, float, T>;

    static constexpr tile_layout LAYOUT = Layout;
    static constexpr int BLOCK_BITS = BlockBits, WINDOW_BITS = WindowBits,
                         CLUSTER_BITS = ClusterBits;
    /** A pack is 16 bytes: 2^2 sums of 4 bytes, or 2^1 of 8. */
    static constexpr int PACK_BITS = sizeof(sum) == 4 ? 2 : 1, PACK = 1 << PACK_BITS;
    static constexpr int SLOTS = 1 << WindowBits, HELD = PACK * SLOTS;
    static constexpr int THREADS = 1 << (BlockBits - WindowBits);
    static constexpr int TILE_BITS = PACK_BITS + BlockBits + ClusterBits;

    /** Whether a tile is one contiguous range of the array, and not a run from each of its rows. */
    static constexpr bool IS_CONTIGUOUS = Layout <= ONE_VECTOR;

    /**
     * Whether an MMA converts the 16-bit input to float32 and runs the four lowest stages with it:
     * the two inside a pack, and two across lanes.
     */
    static constexpr bool STARTS_WITH_MMA =
        sizeof(T) == 2 && (Layout == WHOLE_VECTORS || Layout == ONE_VECTOR) && ARCH >= 80;

    /**
     * The lowest bit of the top window, in a pack's index. Except with SCALARS, the first round
     * uses the top window, so that the stages of the bits that choose a block of the cluster run
     * straight after the load, and only the first exchange crosses blocks. A short vector lies
     * within a warp, so its top window is just above the five bits of the lane.
     */
    static constexpr int TOP = Layout == SHORT_VECTORS ? 5 : BlockBits + ClusterBits - WindowBits;

    /**
     * SKIPPED_BITS are the low bits of a pack's index that no window needs to cover: the two whose
     * stages the MMA has run or, with COLUMNS, the RUN_PACK_BITS that choose the column.
     */
    static constexpr int RUN_PACK_BITS = FWT_RUN_PACK_BITS(BlockBits + ClusterBits);
    static constexpr int SKIPPED_BITS = STARTS_WITH_MMA ? 2 : Layout == COLUMNS ? RUN_PACK_BITS : 0;

    /**
     * One exchange for each further window. These windows rise from bit SKIPPED_BITS until they
     * have covered every bit below TOP.
     */
    static constexpr int EXCHANGES =
        Layout == SHORT_VECTORS ? 0 : (TOP - SKIPPED_BITS - 1) / WindowBits + 1;

    static constexpr __host__ __device__ int window(int round)
    {
        // SCALARS takes the windows in reverse order, and ends with the top one. That window gives
        // the best coalescing, which matters more for the stores than for the loads.
        const int step = Layout == SCALARS ? EXCHANGES - round : round;
        const int rising = SKIPPED_BITS + (step - 1) * WindowBits, highest = BlockBits - WindowBits;

        return step == 0 ? TOP : rising < highest ? rising : highest;
    }

    static constexpr int FIRST = window(0), LAST = window(EXCHANGES);
    static_assert(LAST >= 2, "neighbouring lanes must store whole sectors");

    /** The bits of a pack's index that come from the thread's number. The window's bits are 0. */
    static __device__ unsigned thread_part(unsigned thread, int window)
    {
        return ((thread >> window) << (window + WindowBits)) | (thread % (1u << window));
    }
};

#endif
