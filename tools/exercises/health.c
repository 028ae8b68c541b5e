#include "exercises/health.h"

#include "host/memory.h"
#include "host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

static size_t oom_kills(void)
{
    return system_number("/proc/vmstat", "oom_kill ", 1);
}

health health_begin(void)
{
    return (health){oom_kills()};
}

static const char *lack_of_room(int error)
{
    return format("'%s' has no room for %s (%s). Free some, or point TMPDIR elsewhere",
                  temporary_folder(), bytes_text(MAX_FILE_BYTES), strerror(error));
}

void health_look(health *h, const char *folder)
{
    enum { FEW_FILES = 64 };
    struct statvfs disk;

    // Some file systems do not count their files, and give 0 for both numbers.
    if (statvfs(folder, &disk) == 0 && (disk.f_bavail * disk.f_frsize < MAX_FILE_BYTES ||
                                        (disk.f_files > 0 && disk.f_favail < FEW_FILES)))
        h->trouble = lack_of_room(ENOSPC);
}

/** Tries to allocate a file, since statvfs() does not show a quota. Returns `errno`, or 0. */
static int try_room(const char *folder)
{
    char *name = strdup(format("%s/room-XXXXXX", folder));
    const int file = mkstemp(name), refusal = errno;

    unlink(name);
    free(name);
    if (file < 0)
        return refusal;

    const int error = posix_fallocate(file, 0, MAX_FILE_BYTES);
    close(file);
    return error;
}

static bool is_limited_below(int resource, size_t wanted)
{
    struct rlimit limit;

    return getrlimit(resource, &limit) == 0 && limit.rlim_max < wanted;
}

static bool has_lower_memory_limit(void)
{
    return is_limited_below(RLIMIT_AS, MAX_MEMORY_BYTES) ||
           is_limited_below(RLIMIT_DATA, MAX_MEMORY_BYTES);
}

const char *health_conclude(health *h, const char *folder)
{
    health_look(h, folder);
    if (has_text(h->trouble))
        return h->trouble;
    if (oom_kills() != h->oom_kills)
        return "the machine ran out of memory, and the kernel ended a process";
    if (has_lower_memory_limit() || is_limited_below(RLIMIT_FSIZE, MAX_FILE_BYTES))
        return format("ulimit allows less than the %s of memory and the %s for a file that a "
                      "program may use",
                      bytes_text(MAX_MEMORY_BYTES), bytes_text(MAX_FILE_BYTES));

    const int error = try_room(folder);
    return error != 0 ? lack_of_room(error) : "";
}

bool health_has_memory(void)
{
    return !has_lower_memory_limit() && host_free_bytes() >= MAX_MEMORY_BYTES;
}

static int by_value(const void *first, const void *second)
{
    return (*(const unsigned *)first > *(const unsigned *)second) -
           (*(const unsigned *)first < *(const unsigned *)second);
}

/** Times a sort, which like the simulator consists of branches and calls through pointers. */
unsigned health_slowness(void)
{
    enum { COUNT = 1 << 17, USUAL_MICROSECONDS = 12000 };
    unsigned *values = allocate(COUNT, sizeof *values), state = 1;

    for (size_t i = 0; i < COUNT; i++)
        values[i] = state = state * 1664525 + 1013904223;

    const clock_t start = clock();
    qsort(values, COUNT, sizeof *values, by_value);

    const clock_t taken = clock() - start;
    free(values);
    return taken > USUAL_MICROSECONDS ? (unsigned)(taken / USUAL_MICROSECONDS) : 1;
}
