/**
 * @file
 * Paths, which are passed by value: to the course's own files, and to temporary ones.
 *
 * All temporary paths of a command lie in one folder under `$TMPDIR`. That folder is removed when
 * the command ends, also by Ctrl-C, SIGTERM or SIGHUP, so no caller has to clean up.
 */
#ifndef TOOLS_TOOLCHAIN_PATHS_H
#define TOOLS_TOOLCHAIN_PATHS_H

#include <limits.h>
#include <stdbool.h>

typedef struct {
    char chars[PATH_MAX];
} path;

__attribute__((format(printf, 1, 2))) path path_of(const char *format, ...);

/** A path as the start of a pattern for glob(). */
path glob_escaped(const char *text);

/** False if either is not there, or `second` is NULL. */
bool is_same_file(const char *first, const char *second);

/** Whether `file` is `folder` or lies in it. Neither may have links or `..` in it. */
bool is_within(const char *file, const char *folder);

/** A path that is not yet in use, for a temporary file or folder. */
path scratch_path(void);

/** A new, empty temporary folder. */
path scratch_folder(void);

/** The folder that `./course` is in. */
const char *course_root(void);

#endif
