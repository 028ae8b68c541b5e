/**
 * @file
 * Loads PTX text into a device, and finds its kernels and variables by their symbols.
 */
#ifndef SIM_API_MODULES_H
#define SIM_API_MODULES_H

#include "sim/machine/device.h"

/** The text is copied, and need not be terminated. NULL, with the `error`, if it cannot be read. */
loaded_module *module_load(device *d, const char *ptx, size_t bytes, const char **error);

/** The kernel, which is decoded on first use. NULL, with the `error`, if it cannot be read. */
kernel *module_kernel(loaded_module *m, const char *symbol, const char **error);

/** The memory of a `__device__` or `__constant__` variable. NULL if there is no such variable. */
allocation *module_variable(const loaded_module *m, const char *symbol);

/** Gives all variables their initial values again, and all kernels their default attributes. */
void modules_reset(device *d);

void modules_free(device *d);

#endif
