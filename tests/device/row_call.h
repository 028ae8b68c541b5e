/**
 * @file
 * One call of the library with a matrix, multipliers, blocks, padding or another output, held
 * against float64. The reference multiplies by the dense matrix, and quantises by search in a
 * table.
 *
 * With small integers every sum is exact, and so every bit of the output is known, ties included.
 */
#ifndef TESTS_DEVICE_ROW_CALL_H
#define TESTS_DEVICE_ROW_CALL_H

#include "library_call.h"

typedef struct {
    element_type type;
    size_t length, batch;
    /** Its pointers are only told from NULL, and its strides count the gaps. */
    fwt_options options;
    size_t shift; /**< Elements from an aligned address, of every array. */
    bool in_place;
    bool is_random; /**< Real values in every array, with a bound on the error. */
    bool quantizes;
    fwt_format format;
    float tensor_scale;       /**< NVFP4's, if the options say that it is given. */
    bool has_built_in_matrix; /**< Otherwise the matrix is drawn. */
    bool has_infinity; /**< At both ends of the second vector, whose results must not be finite. */
    bool has_infinite_factor; /**< In `pre`, at the start of the second block. */
    const float *input;       /**< If not NULL, it takes the place of the input that is drawn. */
    const fwt_card *card;     /**< If not NULL, the library uses no more of the card than this. */
} row_call;

/** For a pointer in the options that the call is to have. */
#define GIVEN ((const void *)1)

void assert_rows(row_call c);

#endif
