/**
 * @file
 * The one fact that PTX lacks and a launch depends on: how many registers ptxas gave a kernel.
 */
#ifndef SIM_RUNTIME_CUBIN_H
#define SIM_RUNTIME_CUBIN_H

/** 0 if `cubin` is NULL or does not say. */
int cubin_register_count(const void *cubin, const char *symbol);

#endif
