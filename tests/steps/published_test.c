/**
 * @file
 * The textbook's counts for the first three reductions, from running them.
 */
#include "counted.h"

#include <criterion/criterion.h>
#include <string.h>

enum { ANY_INTERVAL = -1 };

/** Adds up the instructions whose opcode contains `opcode`. */
static uint64_t sum_of(const sim_profile *p, const char *opcode, int interval, counter which)
{
    uint64_t sum = 0;

    for (const sim_site *s = p->sites; s < p->sites + p->site_count; s++)
        if (strstr(s->opcode, opcode) != NULL &&
            (interval == ANY_INTERVAL || (int)s->interval == interval))
            sum += s->counts.of[which];
    return sum;
}

/** The line with the addition. The figures leave out the final copy of the result. */
static uint64_t of_the_loop(const sim_profile *p, counter which)
{
    uint32_t line = 0;
    uint64_t sum = 0;

    for (const sim_site *s = p->sites; s < p->sites + p->site_count; s++)
        if (strcmp(s->opcode, "add.f32") == 0)
            line = s->where.line;
    for (const sim_site *s = p->sites; s < p->sites + p->site_count; s++)
        sum += s->where.line == line ? s->counts.of[which] : 0;
    return sum;
}

static const sim_profile *reduction_of(const char *number, size_t count)
{
    return profile_of(format("day16/reduce/%s", number), (shape){{count}, 1});
}

Test(published, lines_touched)
{
    cr_assert_eq(of_the_loop(reduction_of("01", 256), GLOBAL_LINES), 141);
    cr_assert_eq(of_the_loop(reduction_of("02", 256), GLOBAL_LINES), 36);
    cr_assert_eq(of_the_loop(reduction_of("01", 2048), GLOBAL_LINES), 1149);
    cr_assert_eq(of_the_loop(reduction_of("02", 2048), GLOBAL_LINES), 204);
}

Test(published, requests_as_nsight_compute_counts_them)
{
    cr_assert_eq(of_the_loop(reduction_of("01", 256), GLOBAL_REQUESTS), 81);
    cr_assert_eq(of_the_loop(reduction_of("02", 256), GLOBAL_REQUESTS), 36);
}

Test(published, the_shared_version)
{
    const sim_profile *p = reduction_of("03", 256);

    cr_assert_eq(sim_profile_total(p).of[GLOBAL_REQUESTS], 9);
    cr_assert_eq(sum_of(p, "ld.global", ANY_INTERVAL, ACTIVE_LANES) +
                     sum_of(p, "st.global", ANY_INTERVAL, ACTIVE_LANES),
                 257);
}

Test(published, lane_slots_are_864_and_not_the_printed_736)
{
    const sim_profile *p = reduction_of("01", 256);

    cr_assert_eq(sum_of(p, "add.f32", ANY_INTERVAL, LANE_SLOTS), 864);
    cr_assert_eq(sum_of(p, "add.f32", ANY_INTERVAL, ACTIVE_LANES), 255);
    p = reduction_of("02", 256);
    cr_assert_eq(sum_of(p, "add.f32", ANY_INTERVAL, LANE_SLOTS), 384);
    cr_assert_eq(sum_of(p, "add.f32", ANY_INTERVAL, ACTIVE_LANES), 255);
}

Test(published, divergent_warps_in_round_five)
{
    cr_assert_eq(sum_of(reduction_of("01", 1024), "bra", 4, DIVERGENT_BRANCHES), 16);
    cr_assert_eq(sum_of(reduction_of("02", 1024), "bra", 4, DIVERGENT_BRANCHES), 0);
}

Test(published, the_tree_is_work_efficient)
{
    const sim_profile *p = reduction_of("02", 1024);

    cr_assert_eq(sum_of(p, "add.f32", ANY_INTERVAL, ACTIVE_LANES), 1023);
    cr_assert_eq(sum_of(p, "add.f32", 0, ACTIVE_LANES), 512);
    cr_assert_eq(sim_profile_total(p).of[BARRIERS], 10);
}
