/**
 * @file
 * Each step moves the counter that it claims to move.
 */
#include "counted.h"
#include "timing/phases.h"

#include <criterion/criterion.h>

/** The step has at most that share of what the one before it had. */
static void assert_falls(const char *its_track, int number, shape at, counter which, double share)
{
    const uint64_t before = total_of(format("%s/%02d", its_track, number - 1), at, which);
    const uint64_t after = total_of(format("%s/%02d", its_track, number), at, which);

    cr_assert(before > 0 && (double)after <= share * (double)before,
              "%s/%02d: %s went from %lu to %lu", its_track, number, counter_name(which), before,
              after);
}

Test(ideas, gemm)
{
    assert_falls("day15/gemm", 4, (shape){{32, 32, 32}, 1}, GLOBAL_SECTORS, 0.16);
}

Test(ideas, reduce)
{
    const shape one_block = {{2048}, 1}, many_blocks = {{1 << 17}, 1};

    assert_falls("day16/reduce", 2, one_block, GLOBAL_LINES, 0.2);
    assert_falls("day16/reduce", 2, one_block, DIVERGENT_BRANCHES, 0.05);
    assert_falls("day16/reduce", 3, one_block, GLOBAL_REQUESTS, 0.35);
    cr_assert_eq(total_of("day16/reduce/04", many_blocks, ATOMICS), (1 << 17) / 2048);
    assert_falls("day16/reduce", 5, many_blocks, BARRIERS, 1.0 / 32);
    assert_falls("day16/reduce", 6, many_blocks, BARRIERS, 0.1);
    assert_falls("day16/reduce", 6, many_blocks, GLOBAL_REQUESTS, 0.26);
}

Test(ideas, the_coarsening_factor_divides_the_atomics)
{
    for (unsigned factor = 1; factor <= 16; factor *= 4)
        cr_assert_eq(total_of("day16/reduce/05", (shape){{1 << 15}, 1, factor}, ATOMICS),
                     16 / factor);
}

Test(ideas, one_block_fwt)
{
    const shape at = {{13}, 1};

    cr_assert_eq(total_of("day16/fwt/01", at, GLOBAL_SECTORS), 2 * (1 << 13) / 8);
    assert_falls("day16/fwt", 2, at, BARRIERS, 10.0 / 14);
    assert_falls("day16/fwt", 3, at, GLOBAL_REQUESTS, 0.25);
    assert_falls("day16/fwt", 3, at, SHARED_WAVEFRONTS, 0.8);
    assert_falls("day16/fwt", 4, at, BARRIERS, 0.25);
    assert_falls("day16/fwt", 5, at, BANK_CONFLICTS, 0);
}

Test(ideas, the_swizzle_leaves_no_conflict_at_any_length)
{
    for (size_t n = 11; n <= 14; n++)
        cr_assert_eq(total_of("day16/fwt/06", (shape){{n}, 1}, BANK_CONFLICTS), 0);
}

Test(ideas, transpose)
{
    const shape at = {{128, 64}, 1};

    assert_falls("day17/transpose", 2, at, GLOBAL_SECTORS, 0.4);
    assert_falls("day17/transpose", 3, at, BANK_CONFLICTS, 0);
    assert_falls("day17/transpose", 4, at, LANE_SLOTS, 0.7);
    cr_assert_eq(sim_profile_worst_line(profile_of("day17/transpose/02", at))->cost.spent, 32);
    cr_assert_eq(total_of("day17/transpose/03", at, SHARED_WAVEFRONTS),
                 2 * total_of("day17/transpose/03", at, SHARED_REQUESTS));
}

/** Exact, since the divisor is a power of two. */
static double trips_of(const char *id, size_t n, int tunable)
{
    return (double)total_of(id, (shape){{n}, 1, tunable}, GLOBAL_SECTORS) / ((2U << n) / 8.0);
}

Test(ideas, trips_through_global_memory)
{
    cr_assert_eq(trips_of("day17/fwt/01", 18, 0), 5);
    cr_assert_eq(trips_of("day17/fwt/02", 18, 0), 4);
    cr_assert_eq(trips_of("day17/fwt/02", 15, 0), 4);
    cr_assert_eq(trips_of("day17/fwt/03", 18, 0), 2);
}

Test(ideas, the_split_decides_the_passes)
{
    cr_assert_eq(trips_of("day17/fwt/04", 21, 10), 2);
    cr_assert_eq(trips_of("day17/fwt/04", 22, 10), 3);
}

Test(ideas, gemm_tiles)
{
    const shape at = {{128, 128, 32}, 1};

    cr_assert_leq(20 * total_of("day18/gemm/01", at, GLOBAL_REQUESTS),
                  total_of("day15/gemm/04", at, GLOBAL_REQUESTS));
    assert_falls("day18/gemm", 2, at, SHARED_WAVEFRONTS, 0.25);
    assert_falls("day18/gemm", 3, at, GLOBAL_REQUESTS, 0.25);
    assert_falls("day18/gemm", 4, at, BANK_CONFLICTS, 0);
    assert_falls("day18/gemm", 5, at, BARRIERS, 0.5);
    assert_falls("day18/gemm", 6, at, LANE_SLOTS, 0.4);
    cr_assert_eq(total_of("day18/gemm/06", at, BANK_CONFLICTS), 0);
}

Test(ideas, tma_and_wgmma_take_over_from_the_threads)
{
    const shape at = {{128, 128, 256}, 1};
    const uint64_t turns = 256 / 64, stores = 128 * 128 / 64; // A request stores 64 outputs.

    cr_assert_eq(total_of("day18/hopper/01", at, BANK_CONFLICTS), 0);
    cr_assert_eq(total_of("day18/hopper/02", at, GLOBAL_REQUESTS), stores);
    cr_assert_eq(total_of("day18/hopper/02", at, BULK_COPIES), 2 * turns);
    assert_falls("day18/hopper", 3, at, SHARED_WAVEFRONTS, 0);
    assert_falls("day18/hopper", 4, at, BARRIERS, 1.0 / (double)(turns + 1));
    cr_assert_eq(profile_of("day18/hopper/04", at)->launches->in_flight.most_products, 2 * 8);
}

Test(ideas, larger_patches_fetch_fewer_bytes)
{
    const shape at = {{256, 256, 64}, 1};

    assert_falls("day18/hopper", 5, at, BULK_READ_BYTES, 3.0 / 4);
    assert_falls("day18/hopper", 7, at, BULK_READ_BYTES, 2.0 / 3);
    assert_falls("day18/hopper", 8, at, GLOBAL_REQUESTS, 0);
    cr_assert_eq(total_of("day18/hopper/08", at, BANK_CONFLICTS), 0);
}

Test(ideas, persistent_blocks_share_the_patches_evenly)
{
    const shape at = {{134 * 128, 1, 1}, 1}; // Two patches more than an H100 has SMs.

    cr_assert_eq(profile_of("day18/hopper/06", at)->launches->grid_size.x, 134 / 2);
}

Test(ideas, fused_tensor_core_steps_make_one_trip)
{
    cr_assert_float_eq(trips_of("day18/fwt/02", 12, 0), 4, 0.1); // Some stores fill half a sector.
    cr_assert_eq(trips_of("day18/fwt/03", 12, 0), 1);
    cr_assert_eq(total_of("day18/fwt/07", (shape){{12}, 1}, LAUNCHES), 1);
}

Test(ideas, phases_announce_the_bytes_that_they_move)
{
    const char *const ids[] = {"day18/fwt/02", "day18/fwt/05", "day18/fwt/06"};

    for (int i = 0; i < 3; i++) {
        const double counted = 32.0 * (double)total_of(ids[i], (shape){{13}, 1}, GLOBAL_SECTORS);
        const phase_split split = phases_of_last_call();
        const double announced = split.bytes[CONVERSION] + split.bytes[LAYOUT] + split.bytes[MMA] +
                                 split.bytes[RECONSTRUCTION];

        // A wide integer's sector is asked for twice, and found in L1 the second time.
        cr_assert(announced <= counted && counted <= 1.25 * announced, "%s", ids[i]);
    }
}

Test(ideas, fused)
{
    const shape one_block = {{12}, 4}, short_vectors = {{6}, 256};

    cr_assert_eq(total_of("day20/fwt/01", one_block, BANK_CONFLICTS), 0);
    cr_assert_lt(total_of("day20/fwt/01", one_block, LANE_SLOTS),
                 total_of("day16/fwt/06", one_block, LANE_SLOTS));
    assert_falls("day20/fwt", 2, short_vectors, GLOBAL_REQUESTS, 1.0 / 32);
    cr_assert_eq(trips_of("day20/fwt/03", 19, 0), 2);
    cr_assert_lt(total_of("day20/fwt/03", (shape){{20}, 1}, SHARED_WAVEFRONTS),
                 total_of("day17/fwt/04", (shape){{20}, 1}, SHARED_WAVEFRONTS));
    cr_assert_eq(total_of("day20/fwt/05", (shape){{17}, 2}, LAUNCHES), 1);
}

Test(ideas, quantising_in_registers_moves_less_than_a_copy)
{
    const shape at = {{7}, 256};
    const uint64_t floats = 256 * 16, values = 256 * 4, scales = 256 / 4; // In sectors.

    cr_assert_eq(total_of("day20/quantize/01", at, GLOBAL_SECTORS), 3 * floats + values + scales);
    cr_assert_eq(total_of("day20/quantize/02", at, GLOBAL_SECTORS), floats + values + scales);
    assert_falls("day20/quantize", 2, at, LAUNCHES, 0.5);
}

Test(ideas, tma_and_wgmma_leave_the_threads_only_the_butterflies)
{
    const shape at = {{8, 14336}, 1};

    cr_assert_eq(total_of("day20/model/02", at, BULK_READ_BYTES), 8 * 14336 * 2);
    assert_falls("day20/model", 2, at, SHARED_WAVEFRONTS, 0);
    assert_falls("day20/model", 2, at, LANE_SLOTS, 0.75);
}

Test(ideas, ranks_add_a_trip_for_each_all_to_all_and_one_for_the_stages_left)
{
    // A quarter of the vector fits one block, so the local transform is one trip.
    cr_assert_eq(trips_of("day20/ranks/01", 16, 0), 4);
}

Test(ideas, a_cluster_saves_a_trip)
{
    cr_assert_eq(trips_of("day20/fwt/04", 17, 0), 1);
    cr_assert_eq(trips_of("day20/fwt/06", 17, 0), 1);
}

Test(ideas, the_library_has_no_bank_conflict)
{
    for (size_t n = 8; n <= 19; n++) {
        cr_assert_eq(total_of("day20/fwt/06", (shape){{n}, 1}, BANK_CONFLICTS), 0, "N = %zu", n);
        cr_assert_eq(total_of("day20/fwt/06", (shape){{n}, 1, .type = FLOAT16}, BANK_CONFLICTS), 0,
                     "N = %zu", n);
    }
}
