/**
 * @file
 * The header of a NumPy `.npy` file: a Python dictionary that gives type, order and shape.
 */
#ifndef APPS_NPY_HEADER_H
#define APPS_NPY_HEADER_H

#include "host/text.h"

enum { NPY_MAX_AXES = 64 }; // As in NumPy.

typedef struct {
    const char *type; /**< Such as `<f4`. For records, the start of their list of fields. */
    bool fortran_order;
    int rank;
    size_t shape[NPY_MAX_AXES];
} npy_header;

/** Reads the dictionary. Stops early, with success, at a type made of fields. */
bool npy_header_parse(const char *text, npy_header *header);

/** The dictionary, without padding. */
const char *npy_header_format(const npy_header *header);

/** NumPy's name for the type, such as `float64`, or the type's code where it has none. */
const char *npy_type_name(const npy_header *header);

#endif
