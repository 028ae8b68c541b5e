/**
 * @file
 * A test that runs once for each of many cases, each time in a process of its own.
 */
#ifndef TESTS_SUPPORT_CASES_H
#define TESTS_SUPPORT_CASES_H

#include "host/memory.h"

#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <stdlib.h>

/** Like `Test`. The body gets `*number`, from 0 to below `count`, which is at most 128. */
#define TestEach(suite, name, count)                        \
    ParameterizedTestParameters(suite, name)                \
    {                                                       \
        static size_t numbers[128];                         \
                                                            \
        if ((count) > COUNT_OF(numbers))                    \
            abort();                                        \
        for (size_t i = 0; i < COUNT_OF(numbers); i++)      \
            numbers[i] = i;                                 \
        return cr_make_param_array(size_t, numbers, count); \
    }                                                       \
    ParameterizedTest(const size_t *number, suite, name)

#endif
