/**
 * @file
 * The simulator's benchmark: a 2^15-point FWT, with every check and counter on.
 */
#include "fwt.h"
#include "host/memory.h"
#include "sim/counters/profile.h"
#include "sim/sim.h"
#include "support/device_array.h"
#include "support/inputs.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

Test(speed, two_million_elements_a_second)
{
    enum { LENGTH = 1 << 15, BATCH = 64, COUNT = LENGTH * BATCH };
    static profile counted;
    float *values = allocate(COUNT, sizeof *values);

    random_floats(values, COUNT, 1);
    float *x = to_device(values, COUNT * sizeof *x), *y = to_device(values, COUNT * sizeof *y);
    sim_settings.profile = &counted;

    const clock_t start =
        clock(); // Processor time, which other tests beside this one do not add to.
    cr_assert_eq(fwt_transform(x, y, LENGTH, BATCH, NULL), FWT_SUCCESS);
    const double rate = COUNT / ((double)(clock() - start) / CLOCKS_PER_SEC);

    from_device(values, y, COUNT * sizeof *y);
    free(values);
    printf("%.1f million elements a second\n", rate / 1e6);
    cr_assert_geq(profile_total(&counted).of[GLOBAL_SECTORS], 2 * COUNT / 8);
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("the sanitizers set the pace");
#endif
    cr_assert_geq(rate, 2e6);
}
