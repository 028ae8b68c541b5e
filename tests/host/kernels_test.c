/**
 * @file
 * A kernel in common/kernels/ is the very text of the step that taught it.
 */
#include "exercises/includes.h"
#include "support/files.h"
#include "toolchain/build.h"
#include "toolchain/days.h"

/** The text of a file, between two marks. */
static const char *text_between(const char *file, const char *opening, const char *closing)
{
    const char *start = strstr(read_text(file), opening),
               *end = start != NULL ? strstr(start, closing) : NULL;

    cr_assert_not_null(end, "%s lacks its marks", file);
    start += strlen(opening);
    return format("%.*s", (int)(end - start), start);
}

static void assert_same(const char *opening, const char *closing, const char *name)
{
    const char *solution = file_of_step(step_solved_by(format("%s.cuh", name)));
    const char *kept = text_between(format("%s/common/kernels/%s.cuh", course_root(), name),
                                    format("namespace %s\n{\n", name), "} // namespace");

    cr_assert_str_eq(kept, text_between(solution, opening, closing));
}

Test(kernels, block_fwt_is_day_16s_last_step)
{
    assert_same("#include \"one_block.h\"\n", "static const char *fits_the_card", "block_fwt");
}

Test(kernels, multipass_fwt_is_day_17s_last_step)
{
    assert_same("#include \"multipass.h\"\n", "FWT_STEP", "multipass_fwt");
}
