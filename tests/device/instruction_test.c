/**
 * @file
 * Holds the simulator's arithmetic to a real card's, bit for bit. See instructions.def.
 */
#include "host/memory.h"
#include "instruction_kernels.h"
#include "support/device_array.h"
#include "verify/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/** Random bits seldom hit the cases that matter, so most values are made to. */
static uint64_t operand(uint64_t seed, size_t i)
{
    static const uint64_t special[] = {
        0,
        1,
        UINT64_MAX,
        0x8000000080008000,
        0x8000000000000000,
        0x80000000,
        INT64_MAX,
        INT32_MAX,
        0x7ff000007f800000,
        0xfff00000ff800000,
        0x7ff800007fc07e00,
        0x7c007c00,
        0x000fffff007f03ff,
        0x7fefffff7f7f7bff,
        0x3fe000003f000000,
        0x4004000040204100,
        0x477ff000,
        0x33000000,
    };
    const uint64_t bits = random_bits(seed, 2 * i), choice = random_bits(seed, 2 * i + 1);

    switch (choice % 4) {
    case 0: return special[(choice >> 8) % COUNT_OF(special)];
    case 1: return bits % 81 - 40;
    case 2: return (bits & 0x807fffff83ff8fff) | 0x400000003c003000; // Near 1 in every float type.
    default: return bits;
    }
}

/** Which NaN comes out of a double is not specified. */
static uint64_t without_nan_bits(uint64_t d, const char *ptx)
{
    const bool is_nan = strstr(ptx, "f64 dl") || strstr(ptx, "f64.f32 dl")
                            ? (d & INT64_MAX) > 0x7ff0000000000000
                        : strstr(ptx, "f64 dw") ? (d & INT32_MAX) > 0x7f800000
                                                : strstr(ptx, "f64 dh") && (d & INT16_MAX) > 0x7c00;

    return is_nan ? UINT64_MAX : d;
}

Test(instructions, give_the_bits_that_an_h100_gave)
{
    instruction_data *data = allocate(1, sizeof *data);
    size_t cases_run = 0;

    for (size_t i = 0; i < CASES; i++) {
        data->a[i] = operand(1, i);
        data->b[i] = operand(2, i);
        data->c[i] = operand(3, i);
    }
    for (const instruction_case *c = instruction_cases; c->ptx != NULL; c++) {
        uint64_t checksum = 0;

        data->has_run = 0;
        instruction_data *on_device = to_device(data, sizeof *data);
        c->launch(on_device);
        from_device(data, on_device, sizeof *data);
        for (size_t i = 0; i < CASES; i++)
            checksum = random_bits(checksum ^ without_nan_bits(data->d[i], c->ptx), i);
        cr_expect(!data->has_run || (uint32_t)checksum == c->checksum, "0x%08x for \"%s\"",
                  (uint32_t)checksum, c->ptx);
        cases_run += data->has_run;
    }
    cr_assert_gt(cases_run, 150);
    free(data);
}
