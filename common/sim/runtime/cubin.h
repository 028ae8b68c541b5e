/**
 * @file
 * What PTX lacks and a launch depends on: the registers and the stack that ptxas gave a kernel.
 */
#ifndef SIM_RUNTIME_CUBIN_H
#define SIM_RUNTIME_CUBIN_H

/** Both are for each thread. */
enum { CUBIN_STACK_BYTES = 0x12, CUBIN_REGISTER_COUNT = 0x2f };

/** One of those attributes of a kernel. 0 if the cubin `file` is NULL or does not say. */
int cubin_attribute(const char *file, const char *symbol, int attribute);

#endif
