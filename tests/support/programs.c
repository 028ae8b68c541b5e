#include "support/programs.h"

#include <criterion/criterion.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

path built(const char *name)
{
    path self;

    cr_assert_not_null(realpath("/proc/self/exe", self.chars));
    return path_of("%s/%s", dirname(self.chars), name);
}

static void keep_line(const char *line, void *context)
{
    outcome *o = context;
    const size_t length = strlen(o->output);

    snprintf(o->output + length, sizeof o->output - length, "%s", line);
}

outcome run_program(const char *const *arguments)
{
    outcome o = {0};

    o.status = process_read(arguments, keep_line, &o);
    return o;
}
