/**
 * @file
 * Running other programs. No shell is involved, so an argument is never more than text.
 */
#ifndef HOST_PROCESS_H
#define HOST_PROCESS_H

#include "host/words.h"

#include <sys/types.h>

/**
 * Use this in place of `fork`. Returns 0 in the child, which gets `signal_if_orphaned`, unless that
 * is 0, if its parent dies first. Ends the program if the machine refuses.
 */
pid_t process_fork(int signal_if_orphaned);

/** Replaces this process by the program `arguments[0]`. If that cannot start, exits with 127. */
_Noreturn void process_become(const char *const *arguments);

/** Waits for a child, and returns its status as process_run() does. */
int process_wait(pid_t child);

/** Runs a program and returns its exit status: 127 if it cannot start, 128 + N after signal N. */
int process_run(const char *const *arguments);

/** Like process_run(), but `output` gets all that the program prints, errors included. */
int process_capture(const char *const *arguments, const char **output);

/** Like process_run(), but hands each line of its output and errors to `on_line`. */
int process_read(const char *const *arguments, void (*on_line)(const char *line, void *context),
                 void *context);

/** Like process_run(), but safe in a signal handler, and without the exit status. */
void process_run_in_handler(const char *const *arguments);

/** `$TMPDIR`, or else /tmp. */
const char *temporary_folder(void);

/** A nameless temporary file. A child process inherits it, and can open it as descriptor_path(). */
FILE *scratch_file(void);
const char *descriptor_path(FILE *file);

#endif
