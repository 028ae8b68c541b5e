/**
 * @file
 * What a submission can reach while it is compiled and run.
 *
 * A process in the sandbox can read the toolchain and a list of other paths, and write in one
 * folder. It has no network, and none of the user's environment. The kernel enforces that, through
 * Landlock and seccomp.
 */
#ifndef TOOLS_EXERCISES_SANDBOX_H
#define TOOLS_EXERCISES_SANDBOX_H

#include "host/text.h"
#include "toolchain/folders.h"

typedef struct {
    /** The process's current folder and `TMPDIR`, and the only folder that it can write in. */
    const char *folder;
    const char **readable; /**< Files and folders, with their links resolved. */
    size_t readable_count;
    bool uses_the_gpu;
    /** If false, the process can open any file, and keeps the user's environment. */
    bool is_enforced;
} sandbox;

/**
 * Why this kernel cannot enforce a sandbox that reads the course, and `students_folder` unless that
 * is NULL. Empty if it can.
 */
const char *sandbox_obstacle(const char *students_folder);

/** Makes a file or a folder readable. A path that does not exist is ignored. */
void sandbox_allow(sandbox *box, const char *file);

/** Calls sandbox_allow() for all that a pattern of glob(), with braces, matches within `folder`. */
void sandbox_allow_matches(sandbox *box, const char *folder, const char *pattern);

/** Whether the file is among those that have been made readable. */
bool sandbox_has(const sandbox *box, const char *file);

/** Puts this process and its future children into the sandbox for good, or calls fail_machine(). */
void sandbox_enter(const sandbox *box);

#endif
