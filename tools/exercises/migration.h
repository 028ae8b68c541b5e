/**
 * @file
 * Brings a submission of an earlier format up to date, in a copy that only the compiler sees.
 *
 * A starter states its format in its heading. A file that states none is of format 1 or 2. Such
 * files may use names and headers that have since been replaced, which migration.c lists.
 */
#ifndef TOOLS_EXERCISES_MIGRATION_H
#define TOOLS_EXERCISES_MIGRATION_H

#include "exercises/sandbox.h"

enum { CURRENT_FORMAT = 3, LAST_UNSTATED_FORMAT = 2 };

/** What stands before the format's number in a starter's heading. */
#define FORMAT_FIELD " * Format:    "

size_t format_of(const char *file);

/**
 * The file to compile for `file`, which must be absolute: itself, or a copy in the sandbox's
 * folder. Headers that it includes are migrated with it, if they are in the sandbox and lie beside
 * their includer or in `header_folder`. Messages about a copy name the original's lines.
 */
const char *migrate(const char *file, const char *header_folder, const sandbox *box);

#endif
