#include "host/fail.h"

#include "host/text.h"

#include <stdlib.h>

static const char **message_place;

shortage *shortages = &(shortage){0};

static _Noreturn void fail_with(int status, const char *message)
{
    if (message_place != NULL) {
        *message_place = message;
    } else {
        fflush(stdout);
        fprintf(stderr, "error: %s\n", message);
    }
    exit(status);
}

void fail(int status, const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    fail_with(status, vformat(pattern, arguments));
}

void fail_machine(const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    const char *message = vformat(pattern, arguments);
    snprintf(shortages->failure, sizeof shortages->failure, "%s", message);
    fail_with(EXIT_MACHINE_FAILED, message);
}

void fail_into(const char **place)
{
    message_place = place;
}
