#include "host/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void progress(const char *pattern, ...)
{
    char line[80]; // A line that wraps could not be erased.
    va_list arguments;

    if (!isatty(STDERR_FILENO))
        return;
    va_start(arguments, pattern);
    vsnprintf(line, sizeof line, pattern, arguments);
    va_end(arguments);
    fprintf(stderr, "\r\033[K%s\r", line);
}

void progress_clear(void)
{
    progress("%s", "");
}
