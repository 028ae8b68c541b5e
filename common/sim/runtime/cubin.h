/**
 * @file
 * What PTX lacks and a launch depends on: the registers and the stack that ptxas gave a kernel.
 */
#ifndef SIM_RUNTIME_CUBIN_H
#define SIM_RUNTIME_CUBIN_H

#include <elf.h>
#include <stddef.h>

/** The header of the cubin's section with that number. */
Elf64_Shdr cubin_section(const char *file, size_t index);

/** The first section whose name matches an fnmatch() pattern. Its size is 0 if there is none. */
Elf64_Shdr cubin_find_section(const char *file, const char *pattern);

/** Finds the symbol table by name, since CUDA 12.0 writes a wrong `sh_link` to that table. */
Elf64_Shdr cubin_symbols(const char *file);

/** Both are for each thread. */
enum { CUBIN_STACK_BYTES = 0x12, CUBIN_REGISTER_COUNT = 0x2f };

/** One of those attributes of a kernel. 0 if the cubin `file` is NULL or does not say. */
int cubin_attribute(const char *file, const char *symbol, int attribute);

#endif
