/**
 * @file
 * Unpacks zip files, with `unzip`.
 */
#ifndef TOOLS_CLASS_ARCHIVE_H
#define TOOLS_CLASS_ARCHIVE_H

#include "host/text.h"

/** What one student's archives may hold together. */
typedef struct {
    size_t bytes, entries, archives;
} archive_budget;

archive_budget archive_full_budget(void);

/** Whether a file's name ends in `.zip`. */
bool is_archive(const char *name);

/**
 * Unpacks a student's archive into a new scratch folder, within the budget, and returns that
 * folder. If the archive is at fault, returns NULL and sets `why`.
 */
const char *archive_unpack(const char *file, archive_budget *budget, bool is_confined,
                           const char **why);

/** Unpacks a platform's download into a new scratch folder. Ends the program if it is damaged. */
const char *archive_unpack_download(const char *file);

#endif
