#include "host/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static char *message_buffer;
static size_t message_size;

shortage *shortages = &(shortage){0};

void fail(int status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (message_buffer != NULL) {
        vsnprintf(message_buffer, message_size, format, arguments);
    } else {
        fflush(stdout);
        fputs("error: ", stderr);
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
    }
    va_end(arguments);
    exit(status);
}

void fail_machine(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(shortages->failure, sizeof shortages->failure, format, arguments);
    va_end(arguments);
    fail(EXIT_MACHINE_FAILED, "%s", shortages->failure);
}

void fail_into(char *buffer, size_t size)
{
    message_buffer = buffer;
    message_size = size;
}
