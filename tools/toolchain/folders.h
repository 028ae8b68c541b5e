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

#endif
