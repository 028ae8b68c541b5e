/**
 * @file
 * Reading and writing the library's types in NumPy's `.npy` format, versions 1 to 3.
 */
#ifndef APPS_NPY_H
#define APPS_NPY_H

#include "fwt.h"
#include "npy_header.h"

#include <stdio.h>

typedef struct {
    npy_header header;
    size_t count;
    void *values; /**< In the file's order, and the host's byte order. */
    size_t element_bytes;
    fwt_type type;
} npy_array;

/** Reads up to the data, and checks that the file holds just as much of it as it says. */
bool npy_read_header(FILE *file, npy_array *array, const char **error);

/** Reads the data that follows into a new allocation. */
bool npy_read_values(FILE *file, npy_array *array, const char **error);

/** Writes an ::npy_array as version 1, little-endian. Check the stream afterwards. */
void npy_write(FILE *file, const void *array);

#endif
