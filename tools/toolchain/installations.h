/**
 * @file
 * The folders that the compilers are installed in.
 *
 * The command on the `PATH` is often a script that starts a compiler somewhere else, so its own
 * path says nothing. These functions ask the compiler instead.
 */
#ifndef TOOLS_TOOLCHAIN_INSTALLATIONS_H
#define TOOLS_TOOLCHAIN_INSTALLATIONS_H

#include "toolchain/folders.h"

/** The toolkit's folder, such as `/usr/local/cuda-13.0`. Empty if `nvcc` does not name one. */
const char *installation_of_nvcc(const char *nvcc);

/** The prefix of a gcc or g++, such as `/opt/gcc`. Empty if `gcc` does not name one. */
const char *installation_of_gcc(const char *gcc);

#endif
