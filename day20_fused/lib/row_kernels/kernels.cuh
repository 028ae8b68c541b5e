/**
 * @file
 * The row kernels. Start with row_pass.h, which says what a tile, a pack and a chunk are.
 *
 * short_rows() and short_rows_as() load each chunk from global memory straight into a warp's
 * registers. long_rows() first loads its tile into shared memory. There it multiplies by the
 * request's small matrix, if there is one, and runs the stages of the high index bits, and then its
 * warps finish the tile chunk by chunk.
 */
#ifndef FWT_ROWS_KERNELS_CUH
#define FWT_ROWS_KERNELS_CUH

#include "../power_of_two_kernels/headroom.cuh"
#include "chunk.cuh"
#include "matrix.cuh"

template <class T, class Part> static __device__ void transform_short(Part &mine)
{
    // bfloat16 has all of float32's range, so its sums could overflow before they are scaled.
    constexpr bool IS_SCALED_FIRST = std::is_same_v<T, __nv_bfloat16>;
    const unsigned stages = (1u << mine.p.n) - 1;
    stored_pack<T> stored[ROW_SLOTS];

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        stored[slot] = load_pack<T, true>(mine.p, mine.t, mine.at(slot));
    if (starts_with_mma<T>(mine.p)) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            widen_pack_with_mma<T>(mine.pack_in(slot), stored[slot]);
        if (IS_SCALED_FIRST)
            apply_scale<T>(mine);
        run_stages(mine, (stages | (ROW_PACK - 1)) & ~MMA_STAGES);
    } else {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            widen_pack<T>(mine.pack_in(slot), stored[slot]);
        multiply_part<T>(mine, mine.p.pre);
        if (IS_SCALED_FIRST)
            apply_scale<T>(mine);
        if (mine.p.n >= LOW_LANE_BIT)
            run_stages(mine, stages | (ROW_PACK - 1));
        else
            stages_in_registers<held<IN_THREAD>>(mine.v, 0, LOW_LANE_BIT - 1, stages);
    }
    if (!IS_SCALED_FIRST)
        apply_scale<T>(mine);
    multiply_part<T>(mine, mine.p.post);
}

/** With `Quantizes` false, the kernel is compiled without the code that quantises. */
template <class T, row_alignment Alignment, bool Quantizes>
static __global__ void __launch_bounds__(SHORT_ROW_THREADS, 4)
    short_rows(const __grid_constant__ row_pass p)
{
    const row_tile t = tile_at(p, blockIdx.x);
    chunk_part<Alignment> mine(p, t, threadIdx.x);
    float amax[ROW_SLOTS];

    transform_short<T>(mine);
    if (!Quantizes || !is_quantized(p.format))
        return store_floats(mine);
    find_amax(mine, p.group_bits, amax);
    quantize(mine, amax);
}

/**
 * Overwrites fields of `p` with the values that the planner guarantees for ::USUAL_SHORT_ROWS, so
 * that the compiler sees them as constants.
 */
static inline __device__ row_pass with_usual_constants(row_pass p, unsigned group)
{
    p.n = HIGH_LANE_BIT;
    p.input_stride = p.output_stride = p.input_step = p.output_step = p.length = p.width = 128;
    p.width_reciprocal = 1 << (32 - HIGH_LANE_BIT);
    p.inner = p.tiles_across = p.row_step = 1;
    p.column_step = 0;
    p.pre = p.post = p.matrix = NULL;
    p.group_bits = HIGH_LANE_BIT;
    p.groups_in_row = 128 / group;
    return p;
}

/**
 * short_rows() for one quantised format. Quantised output is so small that the instruction count,
 * not the memory traffic, sets the time, so each format gets kernels of its own.
 */
template <class T, row_format Format, bool IsUsual>
static __global__ void __launch_bounds__(SHORT_ROW_THREADS, 4)
    short_rows_as(const __grid_constant__ row_pass given)
{
    constexpr bool IS_MXFP4 = Format == ROW_MXFP4;
    const row_pass p = IsUsual ? with_usual_constants(given, IS_MXFP4 ? 32 : 128) : given;
    const int group_bits = IS_MXFP4 ? MXFP4_GROUP_BITS : p.group_bits;
    const row_tile t = tile_at(p, blockIdx.x);
    chunk_part<AT_128> mine(p, t, threadIdx.x);
    float amax[ROW_SLOTS];

    if (IsUsual)
        prefetch_ahead<T>(p);
    transform_short<T>(mine);
    find_amax(mine, group_bits, amax);
    quantize_as<Format, true>(mine, group_bits, amax);
}

/**
 * The amax of each quantisation group of the tile, as the bits of a float, for groups that may span
 * several chunks. The table lies in shared memory, just after the tile.
 */
static inline __device__ unsigned *amax_table(const row_pass &p)
{
    return &in_tile<unsigned>((p.width * p.height + 31) / 32 * 128);
}

template <class Part> static __device__ void get_part(Part &mine)
{
    const unsigned first = byte_of(mine.p, mine.first);

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        get_pack(first ^ byte_of(mine.p, slot << SLOT_BIT),
                 (Part::IS_AT_128 ? mine.first : mine.index(slot)) < mine.t.size,
                 mine.pack_in(slot));
}

/**
 * A group that spans several chunks takes two sweeps over the tile: one to find its amax, and one
 * to quantise. This function ends the first sweep. It writes a thread's results back to the tile,
 * and merges their `amax` into amax_table().
 */
template <class Part> static __device__ void put_back(Part &mine, const float *amax)
{
    const row_pass &p = mine.p;

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        const unsigned index = mine.index(slot);

        if (index >= mine.t.size)
            break;
        put_pack(byte_of(p, index), mine.pack_in(slot));
        // Non-negative floats compare like their bit patterns, so an integer maximum works.
        if ((index & ((1u << p.group_bits) - 1)) == 0)
            atomicMax(&amax_table(p)[divided(index, p.group_reciprocal)],
                      __float_as_uint(amax[slot]));
    }
}

template <class T, row_kernel Kind, bool Quantizes>
static __global__ void __launch_bounds__(MAX_ROW_THREADS, 1)
    long_rows(const __grid_constant__ row_pass p)
{
    constexpr row_alignment ALIGNMENT = Kind == UNALIGNED_ROWS ? AT_ELEMENTS
                                        : Kind == ANY_ROWS     ? AT_PACKS
                                                               : AT_128;
    constexpr bool IS_WIDE = Kind == WIDE_MATRIX || Kind == WIDE_MATRIX_WITH_PRE;
    constexpr bool KNOWS_HEADROOM = ALIGNMENT != AT_128;
    constexpr bool CHECKS_RANGE = std::is_same_v<T, __half> && Kind != WIDE_MATRIX;
    const row_tile t = tile_at(p, blockIdx.x);
    const unsigned parts = (t.size + CHUNK - 1) / CHUNK * 32,
                   sweeps = Quantizes && p.group_width > 0 ? 2 : 1;
    unsigned stages = ((1u << p.n) - 1) & ~(starts_with_mma<T>(p) ? MMA_STAGES : 0);

    for (unsigned i = threadIdx.x; sweeps == 2 && i * p.group_width < t.size; i += blockDim.x)
        amax_table(p)[i] = 0;

    const bool may_be_narrow = Kind != LONG_ROWS && has_narrow_tile<T, IS_WIDE>(p);
    const bool is_narrow =
        fill<T, ALIGNMENT != AT_ELEMENTS, IS_WIDE, CHECKS_RANGE>(p, t, may_be_narrow);
    if (IS_WIDE && is_narrow == may_be_narrow)
        stages = multiply_by_matrix<T, IS_WIDE>(p, t, stages, is_narrow);
    else if (Kind != LONG_ROWS && p.matrix != NULL)
        stages = multiply_by_matrix<T, false>(p, t, stages, is_narrow);
    stages = run_rounds(p, t, stages);
    // This leaves `stages` as it is, but shows the compiler that the stages of bits 0 to 2 always
    // remain, and that those of bits 6 and 7 are the only others that may.
    if (IS_WIDE)
        stages = (stages & (3 << STRIP_BITS)) | (ROW_PACK - 1);

    for (unsigned sweep = 0; sweep < sweeps; sweep++) {
        if (sweep > 0)
            __syncthreads();
        for (unsigned thread = threadIdx.x; thread < parts; thread += blockDim.x) {
            chunk_part<ALIGNMENT> mine(p, t, thread);
            float amax[ROW_SLOTS];

            get_part(mine);
            if (sweep == 0) {
                if constexpr (KNOWS_HEADROOM)
                    expand<IN_THREAD>(mine.v, p.knee[FROM]);
                run_stages(mine, stages);
                apply_scale<T>(mine);
                multiply_part<T>(mine, p.post);
                if constexpr (KNOWS_HEADROOM)
                    compress<IN_THREAD>(mine.v, p.knee[TO]);
            }
            if (!Quantizes || !is_quantized(p.format)) {
                store_floats(mine);
                continue;
            }
            if (sweep == 0) {
                find_amax(mine, p.group_bits, amax);
            } else {
#pragma unroll
                for (int slot = 0; slot < ROW_SLOTS; slot++)
                    amax[slot] = __uint_as_float(amax_table(
                        p)[divided(min(mine.index(slot), t.size - 1), p.group_reciprocal)]);
            }
            if (sweep + 1 < sweeps)
                put_back(mine, amax);
            else
                quantize(mine, amax);
        }
    }
}

template <class T> static const void *row_kernel_for(row_kernel which, row_format format)
{
    constexpr row_kernel WITH_PRE = std::is_same_v<T, __half> ? WIDE_MATRIX_WITH_PRE : WIDE_MATRIX;
    static void (*const kernels[][2])(row_pass) = {
        {long_rows<T, LONG_ROWS, false>, long_rows<T, LONG_ROWS, true>},
        {long_rows<T, WIDE_MATRIX, false>, long_rows<T, WIDE_MATRIX, true>},
        {long_rows<T, WITH_PRE, false>, long_rows<T, WITH_PRE, true>},
        {long_rows<T, ANY_ROWS, true>, long_rows<T, ANY_ROWS, true>},
        {long_rows<T, UNALIGNED_ROWS, true>, long_rows<T, UNALIGNED_ROWS, true>},
        {short_rows<T, AT_128, false>, NULL},
        {short_rows<T, AT_PACKS, true>, short_rows<T, AT_PACKS, true>}};
    static void (*const by_format[][2])(row_pass) = {
        {short_rows_as<T, ROW_FP8, false>, short_rows_as<T, ROW_FP8, true>},
        {short_rows_as<T, ROW_INT8, false>, short_rows_as<T, ROW_INT8, true>},
        {short_rows_as<T, ROW_INT4, false>, short_rows_as<T, ROW_INT4, true>},
        {short_rows_as<T, ROW_MXFP4, false>, short_rows_as<T, ROW_MXFP4, true>}};

    return (const void *)((which == SHORT_ROWS || which == USUAL_SHORT_ROWS) && is_quantized(format)
                              ? by_format[format - ROW_FP8][which == USUAL_SHORT_ROWS]
                              : kernels[which][is_quantized(format)]);
}

#endif
