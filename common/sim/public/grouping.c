#include "sim/public/grouping.h"

#include "host/fail.h"

#include <string.h>

const char *grouping_name(grouping by)
{
    return (const char *[]){"kernel", "launch", "line", "instruction", "interval"}[by];
}

grouping grouping_named(const char *name)
{
    for (grouping by = 0; by < GROUPING_COUNT; by++)
        if (strcmp(name, grouping_name(by)) == 0)
            return by;
    fail(EXIT_BAD_INPUT, "--by takes kernel, launch, line, instruction or interval, not '%s'",
         name);
}
