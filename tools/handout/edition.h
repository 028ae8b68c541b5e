/**
 * @file
 * A handout, or *edition*: a copy of the course that works by itself, and has no solutions.
 */
#ifndef TOOLS_HANDOUT_EDITION_H
#define TOOLS_HANDOUT_EDITION_H

#include "exercises/catalogue.h"
#include "host/words.h"

typedef struct {
    const char *folder;
    const exercise **exercises; /**< In the order in which they are taught. */
    size_t exercise_count;
    words tracks; /**< Such as `day17/transpose`. A track need not have an exercise. */
} edition;

/**
 * Adds the tracks and exercises of an ID, challenges, or a custom problem. If an exercise starts
 * from the answer to an earlier one, the earlier one is added too.
 */
void edition_add(edition *e, const char *typed);

bool edition_has(const edition *e, const char *exercise_id);

/** Copies a file or a folder to `name` within the handout. */
void edition_copy_file(const edition *e, const char *file, const char *name);

/** Copies what the pattern matches within `from`, to the same place within the handout's `to`. */
void edition_copy(const edition *e, const char *from, const char *pattern, const char *to);

/** Creates a file in the handout, with the folders that it needs. Close it with edition_close(). */
FILE *edition_create(const edition *e, const char *name);
void edition_close(FILE *file);

#endif
