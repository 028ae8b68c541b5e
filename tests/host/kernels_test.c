/**
 * @file
 * A kernel in common/kernels/ is the very text of the step that taught it.
 */
#include "exercises/includes.h"
#include "host/text.h"
#include "toolchain/build.h"
#include "toolchain/days.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FILE = 1 << 16 };

/** The text of a file, between two marks. Free it after use. */
static char *text_between(const char *name, const char *opening, const char *closing)
{
    static char whole[LONGEST_FILE];
    FILE *file = fopen(format("%s/%s", course_root(), name), "r");

    cr_assert_not_null(file, "there is no %s", name);
    whole[fread(whole, 1, sizeof whole - 1, file)] = '\0';
    fclose(file);

    const char *start = strstr(whole, opening),
               *end = start != NULL ? strstr(start, closing) : NULL;
    cr_assert_not_null(end, "%s lacks its marks", name);
    return strndup(start + strlen(opening), end - start - strlen(opening));
}

static void assert_same(const char *opening, const char *closing, const char *name)
{
    const char *solution = file_of_step(step_solved_by(format("%s.cuh", name)));
    char *taught = text_between(solution + strlen(course_root()) + 1, opening, closing);
    char *kept = text_between(format("common/kernels/%s.cuh", name),
                              format("namespace %s\n{\n", name), "} // namespace");

    cr_assert_str_eq(kept, taught);
    free(taught);
    free(kept);
}

Test(kernels, block_fwt_is_day_16s_last_step)
{
    assert_same("#include \"one_block.h\"\n", "static const char *fits_the_card", "block_fwt");
}

Test(kernels, multipass_fwt_is_day_17s_last_step)
{
    assert_same("#include \"multipass.h\"\n", "FWT_STEP", "multipass_fwt");
}
