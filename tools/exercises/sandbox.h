/**
 * @file
 * What a student's file can reach while it is compiled and run.
 *
 * It can read the toolchain and a list of other paths, and write in one folder. It has no network,
 * and none of the user's environment. The kernel enforces that, through Landlock and seccomp.
 */
#ifndef TOOLS_EXERCISES_SANDBOX_H
#define TOOLS_EXERCISES_SANDBOX_H

#include "host/text.h"
#include "toolchain/folders.h"

typedef struct {
    const char
        *folder; /**< Its current folder, its `TMPDIR`, and the only one that it can write in. */
    const char **readable; /**< Files and folders, with their links resolved. */
    size_t readable_count;
    bool uses_the_gpu;
    bool is_enforced; /**< If not, it can open any file, and keeps the user's environment. */
} sandbox;

/** Why this kernel cannot enforce a sandbox. Empty if it can. */
const char *sandbox_obstacle(void);

/** Makes a file or a folder readable. One that does not exist is passed over. */
void sandbox_allow(sandbox *box, const char *file);

/** The same for all that a pattern of glob(), with braces, matches within `folder`. */
void sandbox_allow_matches(sandbox *box, const char *folder, const char *pattern);

/** Whether the file is among those that have been made readable. */
bool sandbox_has(const sandbox *box, const char *file);

/** Puts this process and all that it starts into the sandbox, for good. Else ends it. */
void sandbox_enter(const sandbox *box);

#endif
