#include "host/text.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

label label_of(const char *format, ...)
{
    label text;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text.chars, sizeof text.chars, format, arguments);
    va_end(arguments);
    return text;
}

message message_from(const char *format, va_list arguments)
{
    message text;

    vsnprintf(text.chars, sizeof text.chars, format, arguments);
    return text;
}

message message_of(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const message text = message_from(format, arguments);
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

void print_indented(int indent, const char *text)
{
    while (*text != '\0') {
        const int length = (int)strcspn(text, "\n");

        printf("%*s%.*s\n", indent, "", length, text);
        text += length + (text[length] == '\n');
    }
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
