/**
 * @file
 * Helpers for paths. The strings that they return need not be freed.
 */
#ifndef HOST_PATHS_H
#define HOST_PATHS_H

#include "host/text.h"
#include "host/words.h"

/** Like `realpath`. NULL, with `errno` set, if there is no such file. */
const char *real_path(const char *path);

/** Like `dirname`. */
const char *folder_of(const char *path);

/** What follows the last slash. */
const char *name_of(const char *path);

/** What a pattern of glob(), with braces, matches within `folder`, in order. */
words find_paths(const char *folder, const char *pattern);

/** Whether two paths lead to one file. False if either does not exist, or `second` is NULL. */
bool is_same_file(const char *first, const char *second);

/** Whether `file` is `folder` or lies in it. Neither may have links or `..` in it. */
bool is_within(const char *file, const char *folder);

/** When a file was last written, in seconds. 0 if there is no such file. */
double saved_at(const char *file);

#endif
