#include "support/programs.h"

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
