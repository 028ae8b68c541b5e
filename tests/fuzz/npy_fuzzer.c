/**
 * @file
 * For libFuzzer: any bytes are refused, or read as an array that survives being written and read.
 */
#include "npy.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool read_array(const void *bytes, size_t size, npy_array *array)
{
    FILE *file = fmemopen((void *)bytes, size, "rb");
    const char *error;
    const bool is_read = npy_read_header(file, array, &error) && array->count <= size &&
                         npy_read_values(file, array, &error);

    fclose(file);
    return is_read;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    npy_array first = {0}, second = {0};

    if (size > 0 && read_array(bytes, size, &first)) {
        char *written;
        FILE *file = open_memstream(&written, &size);

        npy_write(file, &first);
        fclose(file);
        if (!read_array(written, size, &second) || first.count != second.count ||
            first.type != second.type ||
            memcmp(first.values, second.values, first.count * first.element_bytes) != 0)
            abort();
        free(written);
    }
    free(first.values);
    free(second.values);
    return 0;
}
