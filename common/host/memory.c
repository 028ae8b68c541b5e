#include "host/memory.h"

#include "host/fail.h"
#include "host/text.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

size_t system_number(const char *path, const char *key, size_t unit)
{
    FILE *file = fopen(path, "r");
    size_t found = SIZE_MAX;
    char line[128];

    if (file == NULL)
        return found;
    while (fgets(line, sizeof line, file) != NULL) {
        if (starts_with(line, key)) {
            char *end;
            const size_t number = strtoull(line + strlen(key), &end, 10);

            if (end != line + strlen(key))
                found = number * unit;
            break;
        }
    }
    fclose(file);
    return found;
}

size_t host_free_bytes(void)
{
    const size_t machine = system_number("/proc/meminfo", "MemAvailable:", 1024);
    const size_t container = system_number("/sys/fs/cgroup/memory.max", "", 1);

    return machine < container ? machine : container;
}

static void *checked(void *memory, size_t count, size_t element_size)
{
    if (memory != NULL)
        return memory;
    shortages->refused_bytes = count * element_size;
    fail(EXIT_MACHINE_FAILED, "out of memory: cannot allocate %s",
         bytes_text((double)count * (double)element_size));
}

void *allocate(size_t count, size_t element_size)
{
    return checked(calloc(count > 0 ? count : 1, element_size), count, element_size);
}

void *allocate_pages(size_t bytes)
{
    enum { PAGE_BYTES = 1 << 16 }; // The largest base page size in use.
    void *memory;

    return checked(posix_memalign(&memory, PAGE_BYTES, bytes + 1) == 0 ? memory : NULL, bytes, 1);
}

void *allocate_huge_pages(size_t bytes)
{
    void *memory = allocate_pages(bytes);

    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void *allocate_shared(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (memory == MAP_FAILED)
        fail_machine("cannot map memory: %s", strerror(errno));
    return memory;
}

void *grow(void *array, size_t count, size_t element_size)
{
    // The capacity is the next power of two, so it need not be stored.
    if ((count & (count - 1)) == 0) {
        const size_t capacity = count > 0 ? 2 * count : 1;

        array = checked(reallocarray(array, capacity, element_size), capacity, element_size);
    }
    memset((char *)array + count * element_size, 0, element_size);
    return array;
}
