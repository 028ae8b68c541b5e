/**
 * @file
 * Let TMA fetch each vector and `wgmma` multiply it, so that threads only run the butterflies.
 *
 * Read as a matrix X with rows of 64, 128 or 256 elements, a vector becomes W X H, where the
 * *widened* matrix W mixes the parts as A does, and also runs the stages among a part's rows. The
 * input is bfloat16 and W has only signs, so the Tensor Cores take X as it lies. The butterflies
 * run on their float32 sums, which go from registers straight to global memory.
 */
#include "kernels/butterflies.cuh"
#include "kernels/wgmma.cuh"
#include "model.h"

#include <cuda_bf16.h>

typedef __nv_bfloat16 bfloat16;

enum { WARP_SIZE = 32, MEMBERS = 4 }; // A group of lanes has four members.
enum { WGMMA_ROWS = 64, WGMMA_COLUMNS = 64, SLICE_TERMS = 16 }; // The shape of one wgmma.
enum { WARP_ROWS = WGMMA_ROWS / WARPGROUP_WARPS, HALF = WARP_ROWS / 2 };
enum { SUMS = WGMMA_ROWS * WGMMA_COLUMNS / WARPGROUP_THREADS }; // Of one wgmma, in each thread.
enum { W_REGISTERS = 4 };                          // A lane's fragment of one slice of W.
enum { PIECE = sizeof(uint4) / sizeof(bfloat16) }; // The elements of one store.
enum { OTHER_REGISTERS = 36 };                     // What a thread needs beside W and the sums.
enum { SM_REGISTERS = 65536 };
enum { BUFFERS = 2 };

static const unsigned ALL_LANES = 0xffffffff;

/** The sizes of a kernel for an X of up to `Slices` * 16 rows, and of `Boxes` * 64 columns. */
template <int Slices, int Boxes> struct sizes {
    static constexpr int SLICES = Slices, ROWS = Slices * SLICE_TERMS;
    static constexpr int BOXES = Boxes, COLUMNS = Boxes * WGMMA_COLUMNS;
    static constexpr int THREADS = (ROWS + WGMMA_ROWS - 1) / WGMMA_ROWS * WARPGROUP_THREADS;
    static constexpr int VALUES = COLUMNS / MEMBERS; // What a lane holds of one row.
    static constexpr int REGISTERS = Slices * W_REGISTERS + Boxes * SUMS + OTHER_REGISTERS;
    static constexpr int BLOCKS_PER_SM = SM_REGISTERS / (THREADS * REGISTERS);
};

/** A block's shared memory. Its vector number n passes through buffer n % BUFFERS. */
template <class S> struct ring {
    bfloat16 x[BUFFERS][S::BOXES][S::ROWS][WGMMA_COLUMNS];
    mbarrier full[BUFFERS]; /**< Completes a phase each time that its buffer has been filled. */
};

/** The descriptor of 16 rows of a box. PTX manual: "Matrix Descriptor Format". */
static __device__ uint64_t descriptor(const bfloat16 *first_row)
{
    enum { UNIT = 16, ADDRESS_MASK = 0x3ffff, STRIDE_AT = 32, SWIZZLE_AT = 62, SWIZZLE_128 = 1 };
    const uint64_t start = (shared_address(first_row) & ADDRESS_MASK) / UNIT;
    const uint64_t stride = SWIZZLE_BYTES / UNIT; // From the first 8 rows to the other 8.

    return start | (stride << STRIDE_AT) | ((uint64_t)SWIZZLE_128 << SWIZZLE_AT);
}

#define FOUR(sum, i) "+f"(sum[i]), "+f"(sum[i + 1]), "+f"(sum[i + 2]), "+f"(sum[i + 3])

/**
 * Starts to add the product of 64 x 16 entries of W, in the fragments `w`, and 16 x 64 elements of
 * X to the sums. The last 1 says that X is *transposed*: neighbours in memory are columns, and not
 * terms. PTX manual: "wgmma.mma_async".
 */
static __device__ void wgmma(float sum[SUMS], const unsigned w[W_REGISTERS], uint64_t x)
{
    ONLY_ON_HOPPER("wgmma.mma_async.sync.aligned.m64n64k16.f32.bf16.bf16"
                   " {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16,"
                   " %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31},"
                   " {%32, %33, %34, %35}, %36, 1, 1, 1, 1;"
                   : FOUR(sum, 0), FOUR(sum, 4), FOUR(sum, 8), FOUR(sum, 12), FOUR(sum, 16),
                     FOUR(sum, 20), FOUR(sum, 24), FOUR(sum, 28)
                   : "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3]), "l"(x));
}

/** Rounds two floats into one register, with the first in its low half. */
static __device__ unsigned pair_of(float first, float second)
{
    const __nv_bfloat162_raw pair = __floats2bfloat162_rn(first, second);

    return *(const unsigned *)&pair;
}

/** W[i][j]. A part has 2^`part_bits` rows of X, and W has only zeros beyond the last part. */
static __device__ float entry_of_w(const model_job &job, int part_bits, unsigned i, unsigned j)
{
    const bfloat16 *a = (const bfloat16 *)job.matrix;
    float entry = 0;

    //> Find the entry of A, if there is one, and give it the sign that widening adds.
    const unsigned part_i = i >> part_bits, part_j = j >> part_bits;
    const unsigned within_part = (1u << part_bits) - 1;
    const float sign = __popc(i & j & within_part) % 2 ? -1.0f : 1.0f;
    if (part_i < job.order && part_j < job.order)
        entry = sign * (float)a[part_i * job.order + part_j];

    return entry;
}

/** Fills this lane's fragments of W, which are laid out as those of day 18's MMA on 16 bits. */
template <class S>
static __device__ void load_w(unsigned w[][W_REGISTERS], const model_job &job, unsigned rows)
{
    const unsigned warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    const int part_bits = __ffs(rows / job.order) - 1;

#pragma unroll
    for (int slice = 0; slice < S::SLICES; slice++) {
#pragma unroll
        for (int r = 0; r < W_REGISTERS; r++) {
            const unsigned row = warp * WARP_ROWS + (r % 2) * HALF + lane / MEMBERS;
            const unsigned term = slice * SLICE_TERMS + (r / 2) * HALF + 2 * (lane % MEMBERS);

            w[slice][r] = pair_of(entry_of_w(job, part_bits, row, term),
                                  entry_of_w(job, part_bits, row, term + 1));
        }
    }
}

/** Zeroes the rows that TMA never fills, and makes the mbarriers. */
template <class S> static __device__ void set_up(ring<S> *shared, unsigned rows)
{
    enum { ROW_PIECES = WGMMA_COLUMNS / PIECE };

    for (int buffer = 0; buffer < BUFFERS; buffer++)
        for (int box = 0; box < S::BOXES; box++)
            for (int i = rows * ROW_PIECES + threadIdx.x; i < S::ROWS * ROW_PIECES; i += S::THREADS)
                ((uint4 *)shared->x[buffer][box])[i] = uint4{};
    if (threadIdx.x == 0)
        for (int buffer = 0; buffer < BUFFERS; buffer++)
            mbarrier_init(&shared->full[buffer], 1); // The one arrival is that of fetch().
    fence_proxy_async(); // wgmma will read the zeros, and TMA will use the mbarriers.
    __syncthreads();
}

/** Starts to copy that vector into a buffer. One thread calls this. */
template <class S>
static __device__ void fetch(ring<S> *shared, unsigned buffer, const CUtensorMap *x, size_t vector,
                             unsigned rows)
{
    mbarrier *full = &shared->full[buffer];

    mbarrier_arrive_and_expect(full, rows * S::COLUMNS * sizeof(bfloat16));
    for (int box = 0; box < S::BOXES; box++)
        tma_load(shared->x[buffer][box], x, vector * rows, box * WGMMA_COLUMNS, full);
}

/** Adds this warpgroup's 64 rows of W X to the sums, and returns once they are there. */
template <class S>
static __device__ void multiply(float sum[][SUMS], const unsigned w[][W_REGISTERS],
                                const bfloat16 x[][S::ROWS][WGMMA_COLUMNS])
{
    //> Start a wgmma for each box and each slice of 16 terms, and wait for them all.
    for (int box = 0; box < S::BOXES; box++)
        pin_registers(sum[box]); // The zeros are in place before the fence.
    wgmma_fence();
#pragma unroll
    for (int box = 0; box < S::BOXES; box++) {
#pragma unroll
        for (int slice = 0; slice < S::SLICES; slice++)
            wgmma(sum[box], w[slice], descriptor(x[box][slice * SLICE_TERMS]));
    }
    wgmma_commit();
    wgmma_wait<0>();
    for (int box = 0; box < S::BOXES; box++)
        pin_registers(sum[box]); // No sum is read before the wait.
}

/**
 * Multiplies a row by H. Member t brings columns 2t and 2t + 1 of every 8, in their order. It
 * leaves with columns 8t to 8t + 7 of every 32.
 */
template <int Values> static __device__ void transform_row(float v[Values])
{
    //> Run the stages of the bits that pick a register. Bring in the other two by trades.
    stages_in_registers<Values>(v);
#pragma unroll
    for (int lane_bit = 1; lane_bit < MEMBERS; lane_bit *= 2) {
        const int distance = 2 * lane_bit; // The register bit that it trades places with.
        const bool is_upper = threadIdx.x & lane_bit;
#pragma unroll
        for (int pair = 0; pair < Values / 2; pair++) {
            const int low = lower_of_pair(pair, distance), high = low + distance;
            const float got = __shfl_xor_sync(ALL_LANES, is_upper ? v[low] : v[high], lane_bit);
            v[low] = is_upper ? got : v[low];
            v[high] = is_upper ? v[high] : got;
            butterfly(&v[low], &v[high]);
        }
    }
}

/** Transforms, scales and stores this group's two rows of W X. `y` is the vector's output. */
template <class S>
static __device__ void finish(const float sum[][SUMS], bfloat16 *y, float scale, unsigned rows)
{
    enum { BOX_VALUES = S::VALUES / S::BOXES };
    const unsigned warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;

#pragma unroll
    for (int half = 0; half < 2; half++) {
        const unsigned first_row = warp * WARP_ROWS + half * HALF, row = first_row + lane / MEMBERS;
        float v[S::VALUES];

        if (first_row >= rows) // The whole warp leaves, so no shuffle misses a lane.
            return;
#pragma unroll
        for (int i = 0; i < S::VALUES; i++) { // Of every 4 sums, 2 are in each half.
            const int box = i / BOX_VALUES, pair = i % BOX_VALUES / 2;

            v[i] = scale * sum[box][4 * pair + 2 * half + i % 2];
        }
        transform_row<S::VALUES>(v);
#pragma unroll
        for (int i = 0; i < S::VALUES; i += PIECE) {
            const unsigned column = i * MEMBERS + (lane % MEMBERS) * PIECE;

            if (row < rows)
                *(uint4 *)&y[row * S::COLUMNS + column] = {
                    pair_of(v[i], v[i + 1]), pair_of(v[i + 2], v[i + 3]),
                    pair_of(v[i + 4], v[i + 5]), pair_of(v[i + 6], v[i + 7])};
        }
    }
}

/** A block takes `share` vectors, and makes W once for all of them. `x` describes the input. */
template <class S>
static __global__ void __launch_bounds__(S::THREADS, S::BLOCKS_PER_SM)
    transform(const __grid_constant__ CUtensorMap x, model_job job, unsigned share)
{
    extern __shared__ __align__(SWIZZLE_BYTES) char bytes[];
    ring<S> *shared = (ring<S> *)bytes;
    const unsigned rows = job.length / S::COLUMNS;
    const size_t first = (size_t)blockIdx.x * share;
    const unsigned count = min(job.batch - first, (size_t)share);
    unsigned w[S::SLICES][W_REGISTERS];

    set_up(shared, rows);
    if (threadIdx.x == 0)
        for (unsigned n = 0; n < BUFFERS && n < count; n++)
            fetch(shared, n, &x, first + n, rows);
    load_w<S>(w, job, rows);

    for (unsigned n = 0; n < count; n++) {
        const unsigned buffer = n % BUFFERS;
        float sum[S::BOXES][SUMS] = {};

        mbarrier_wait(&shared->full[buffer], n / BUFFERS);
        multiply<S>(sum, w, shared->x[buffer]);
        __syncthreads(); // Every warp has read the buffer, so TMA may overwrite it.
        if (threadIdx.x == 0 && n + BUFFERS < count)
            fetch(shared, buffer, &x, first + n + BUFFERS, rows);
        finish<S>(sum, (bfloat16 *)job.y + (first + n) * job.length, job.scale, rows);
    }
}

/**
 * How many vectors a block takes. A few are quickest, as long as other blocks of the SM work while
 * one makes W. A block that fills an SM has no such neighbours, so it stays to the end.
 */
static unsigned share_of_block(size_t batch, int blocks_per_sm)
{
    const unsigned short_share = 8;
    int device, sms;

    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
    return blocks_per_sm > 1 ? short_share : blocks_for(batch, sms);
}

template <class S> static void launch(model_job job)
{
    const unsigned share = share_of_block(job.batch, S::BLOCKS_PER_SM);
    const unsigned rows = job.length / S::COLUMNS;
    // The vectors lie one below the other, as one tall matrix.
    const tma_matrix x = {CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, job.x, job.batch * rows, S::COLUMNS,
                          S::COLUMNS * sizeof(bfloat16)};

    CUDA_CHECK(cudaFuncSetAttribute(transform<S>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(ring<S>)));
    transform<S><<<blocks_for(job.batch, share), S::THREADS, sizeof(ring<S>)>>>(
        make_tensor_map(x, rows, WGMMA_COLUMNS), job, share);
    CUDA_CHECK(cudaGetLastError());
}

/** One of the kernels that are compiled. */
struct kernel {
    unsigned most_rows, columns;
    void (*launch)(model_job job);
};

template <class S> static constexpr kernel KERNEL = {S::ROWS, S::COLUMNS, launch<S>};

/** The first kernel that has room for the job, and whose rows lie within a part. Or NULL. */
static const kernel *kernel_for(model_job job)
{
    static const kernel kernels[] = {
        KERNEL<sizes<4, 1>>,  // 3584 is 56 x 64.
        KERNEL<sizes<4, 2>>,  // 5120 is 40 x 128.
        KERNEL<sizes<7, 2>>,  // 13824 and 14336 are 108 and 112 x 128.
        KERNEL<sizes<11, 1>>, // 11008 is 172 x 64.
        KERNEL<sizes<10, 2>>, // 18944 is 148 x 128.
        KERNEL<sizes<7, 4>>,  // 28672 is 112 x 256.
    };

    for (const kernel &k : kernels)
        if (k.columns <= job.length / job.order && job.length <= k.most_rows * k.columns)
            return &k;
    return NULL;
}

static const char *limit(model_job job)
{
    if (job.length / job.order < WGMMA_COLUMNS)
        return "a part must have at least 64 elements, which is one row of a box";
    if (kernel_for(job) == NULL)
        return "a block's registers hold up to 176 x 64, 160 x 128 or 112 x 256 sums, and a row "
               "must lie within a part";
    return NULL;
}

static void run(model_job job)
{
    kernel_for(job)->launch(job);
}

MODEL_STEP(.title = "TMA and wgmma", .run = run, .needs = HOPPER_WGMMA, .limit = limit)
