/**
 * @file
 * Kernels that the simulator must report.
 */
#ifndef TESTS_SIM_BUGGY_KERNELS_H
#define TESTS_SIM_BUGGY_KERNELS_H

#include <stddef.h>
#include <vector_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Launches the kernel of that name as `kernel(data, n)`. */
void launch_buggy(const char *name, dim3 grid, dim3 block, size_t shared_bytes, float *data, int n);

/** The line of buggy_kernels.cu that a report on that kernel must name. */
int line_of_bug(const char *name);

#ifdef __cplusplus
}
#endif

#endif
