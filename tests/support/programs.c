#include "support/programs.h"

#include "support/files.h"

const char *built(const char *name)
{
    return format("%s/%s", folder_of(real_path("/proc/self/exe")), name);
}

outcome run_program(const char *const *arguments)
{
    outcome o;

    o.status = process_capture(arguments, &o.output);
    return o;
}

void assert_says(outcome o, int exit_status, const char *text)
{
    cr_assert_eq(o.status, exit_status, "%s", o.output);
    assert_contains(o.output, text);
}
