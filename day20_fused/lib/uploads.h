/**
 * @file
 * The copies of the built-in matrices that each device has got so far. Not for callers.
 */
#ifndef FWT_UPLOADS_H
#define FWT_UPLOADS_H

#include "launch.h"

/**
 * Points the request at the current device's copy of its built-in matrix, uploaded on first use.
 */
cudaError_t fwt_find_upload(request *r);

#endif
