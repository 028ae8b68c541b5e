#include "host/text.h"

#include "host/fail.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int compare_strings(const void *a, const void *b)
{
    return strcmp(a, b);
}

const char *vformat(const char *pattern, va_list arguments)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *known;
    char *text;

    if (vasprintf(&text, pattern, arguments) < 0)
        fail(EXIT_MACHINE_FAILED, "out of memory");
    pthread_mutex_lock(&lock);

    char **kept = tsearch(text, &known, compare_strings);
    if (kept == NULL)
        fail(EXIT_MACHINE_FAILED, "out of memory");

    const char *stored = *kept;
    pthread_mutex_unlock(&lock);
    if (stored != text)
        free(text);
    return stored;
}

const char *format(const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    const char *text = vformat(pattern, arguments);
    va_end(arguments);
    return text;
}

label label_of(const char *pattern, ...)
{
    label text;
    va_list arguments;

    va_start(arguments, pattern);
    vsnprintf(text.chars, sizeof text.chars, pattern, arguments);
    va_end(arguments);
    return text;
}

message message_from(const char *pattern, va_list arguments)
{
    message text;

    vsnprintf(text.chars, sizeof text.chars, pattern, arguments);
    return text;
}

message message_of(const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    const message text = message_from(pattern, arguments);
    va_end(arguments);
    return text;
}

label bytes_text(double bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", NULL};
    size_t unit = 0;

    for (; bytes >= 1024 && units[unit + 1] != NULL; unit++)
        bytes /= 1024;
    return label_of(bytes < 999 ? "%.3g %s" : "%.4g %s", bytes, units[unit]);
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *next_line(const char **text)
{
    const char *start = *text;
    const int length = (int)strcspn(start, "\n");

    *text += length + (start[length] == '\n');
    return *start != '\0' ? format("%.*s", length, start) : NULL;
}

void print_indented(int indent, const char *text)
{
    for (const char *line; (line = next_line(&text)) != NULL;)
        printf("%*s%s\n", indent, "", line);
}

const char *from_current_folder(const char *path)
{
    char current[PATH_MAX];
    const char *folder = getenv(USERS_FOLDER_VARIABLE);

    if (folder == NULL)
        folder = getcwd(current, sizeof current);
    if (folder != NULL && starts_with(path, folder) && path[strlen(folder)] == '/')
        return path + strlen(folder) + 1;
    return path;
}

bool read_number(const char **text, size_t *number)
{
    char *end;

    if (!isdigit((unsigned char)**text)) // strtoull would accept a sign or a space.
        return false;
    errno = 0;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return errno == 0;
}

label ratio_text(double ratio)
{
    if (isnan(ratio))
        return label_of("-");
    return label_of("%.*f", ratio < 10 ? 2 : ratio < 100 ? 1 : 0, ratio);
}

label time_text(double microseconds)
{
    if (isnan(microseconds))
        return label_of("-");
    if (microseconds < 1)
        return label_of("%s ns", ratio_text(microseconds * 1000).chars);
    if (microseconds < 1000)
        return label_of("%s us", ratio_text(microseconds).chars);
    return label_of("%s ms", ratio_text(microseconds / 1000).chars);
}
