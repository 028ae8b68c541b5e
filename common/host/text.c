#include "host/text.h"

#include "host/exit_status.h"
#include "host/utf8.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

struct text_pool {
    _Atomic size_t used;
    size_t bytes;
    char chars[];
};

static text_pool *pool_for_format;

text_pool *text_pool_at(void *memory, size_t bytes)
{
    ((text_pool *)memory)->bytes = bytes - sizeof(text_pool);
    return memory;
}

/** fail() would need a string, and so cannot say that there is no room for one. */
static _Noreturn void run_out_of_room(void)
{
    fputs("error: out of memory for a string\n", stderr);
    _Exit(EXIT_MACHINE_FAILED);
}

const char *text_pool_copy(text_pool *pool, const char *text)
{
    if (text == NULL)
        return NULL;

    const size_t bytes = strlen(text) + 1, start = atomic_fetch_add(&pool->used, bytes);
    if (start + bytes > pool->bytes)
        run_out_of_room();
    return memcpy(pool->chars + start, text, bytes);
}

void format_into(text_pool *pool)
{
    pool_for_format = pool;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(a, b);
}

/** Takes over a string from `malloc`, and returns the one copy of it that is kept. */
static const char *intern(char *text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *known;

    pthread_mutex_lock(&lock);

    const char **node = tsearch(text, &known, compare_strings);
    if (node == NULL)
        run_out_of_room();
    if (*node == text && pool_for_format != NULL)
        *node = text_pool_copy(pool_for_format, text);

    const char *kept = *node;
    pthread_mutex_unlock(&lock);
    if (kept != text)
        free(text);
    return kept;
}

const char *vformat(const char *pattern, va_list arguments)
{
    char *text;

    if (vasprintf(&text, pattern, arguments) < 0)
        run_out_of_room();
    return intern(text);
}

const char *format(const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    const char *text = vformat(pattern, arguments);
    va_end(arguments);
    return text;
}

FILE *text_begin(text_builder *b)
{
    if ((b->stream = open_memstream(&b->chars, &b->length)) == NULL)
        run_out_of_room();
    return b->stream;
}

const char *text_end(text_builder *b)
{
    if (fclose(b->stream) != 0)
        run_out_of_room();
    return intern(b->chars);
}

const char *bytes_text(double bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", NULL};
    size_t unit = 0;

    for (; bytes >= 1024 && units[unit + 1] != NULL; unit++)
        bytes /= 1024;
    return format(bytes < 999 ? "%.3g %s" : "%.4g %s", bytes, units[unit]);
}

const char *text_replace(const char *text, const char *old, const char *replacement)
{
    text_builder changed;

    if (strstr(text, old) == NULL)
        return text;
    text_begin(&changed);
    for (const char *found; (found = strstr(text, old)) != NULL; text = found + strlen(old))
        fprintf(changed.stream, "%.*s%s", (int)(found - text), text, replacement);
    fputs(text, changed.stream);
    return text_end(&changed);
}

const char *text_as_utf8(const char *text)
{
    enum { LAST_CHARACTER = 0x10ffff };
    const locale_t before = uselocale(utf8_locale());
    text_builder valid;

    text_begin(&valid);
    while (*text != '\0') {
        wchar_t character;
        const int length = (int)mbrtowc(&character, text, MB_CUR_MAX, &(mbstate_t){0});
        const bool is_valid = length > 0 && character <= LAST_CHARACTER;

        fwrite(is_valid ? text : "\xef\xbf\xbd", 1, is_valid ? length : 3, valid.stream);
        text += is_valid ? length : 1;
    }
    uselocale(before);
    return text_end(&valid);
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

const char *ratio_text(double ratio)
{
    if (isnan(ratio))
        return "-";
    return format("%.*f", ratio < 10 ? 2 : ratio < 100 ? 1 : 0, ratio);
}

const char *time_text(double microseconds)
{
    if (isnan(microseconds))
        return "-";
    if (microseconds < 1)
        return format("%s ns", ratio_text(microseconds * 1000));
    if (microseconds < 1000)
        return format("%s us", ratio_text(microseconds));
    return format("%s ms", ratio_text(microseconds / 1000));
}
