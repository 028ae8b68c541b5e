/**
 * @file
 * The course's root folder, and temporary files and folders.
 *
 * All temporary paths of a command lie in one folder under `$TMPDIR`. That folder is removed when
 * the command ends, also by Ctrl-C, SIGTERM or SIGHUP, so no caller has to clean up.
 */
#ifndef TOOLS_TOOLCHAIN_FOLDERS_H
#define TOOLS_TOOLCHAIN_FOLDERS_H

#include "host/paths.h"

/** A path that is not yet in use, for a temporary file or folder. */
const char *scratch_path(void);

/** A new, empty temporary folder. */
const char *scratch_folder(void);

/** The folder that `./course` is in. */
const char *course_root(void);

/** Reads up to `room` bytes from the start of a file. Returns how many, or -1 if it cannot open it.
 */
int read_start(const char *file, char *bytes, size_t room);

/** Writes a temporary file, or calls fail_machine(). */
void scratch_write(const char *file, const char *text);

#endif
