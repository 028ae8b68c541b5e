/**
 * @file
 * The files and the environment that the compiler and a compiled program need of this machine.
 *
 * Folders such as `/usr/src` and `/home` are not among them, since that is where work is kept.
 */
#ifndef TOOLS_TOOLCHAIN_SYSTEM_FILES_H
#define TOOLS_TOOLCHAIN_SYSTEM_FILES_H

#include "host/words.h"

/** The toolchain, the system's libraries, and the files that say how much memory there is. */
words system_files_to_read(bool uses_the_gpu);

/** Devices, and for a GPU the calling process's own folder in `/proc`. */
words system_files_to_write(bool uses_the_gpu);

/** Entries such as `PATH=/usr/bin`. */
words system_environment(bool uses_the_gpu);

#endif
