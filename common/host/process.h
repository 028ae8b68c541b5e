/**
 * @file
 * Running other programs. No shell is involved, so an argument is never more than text.
 */
#ifndef HOST_PROCESS_H
#define HOST_PROCESS_H

#include "host/text.h"

#include <stdio.h>

/** A command line: `ARGUMENTS("nvcc", "--version")`. */
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/** A command line that is put together piece by piece. It starts as zeros. */
typedef struct {
    const char **words; /**< Ends with NULL, once a word has been added. */
    size_t count;
} argument_list;

/** Appends the words up to the first NULL. They are not copied. */
void arguments_add_all(argument_list *c, const char *const *words);

/** Appends its further arguments, up to the first that is NULL. */
#define ADD_ARGUMENTS(c, ...) arguments_add_all((c), ARGUMENTS(__VA_ARGS__))

void arguments_free(argument_list *c);

/** Returns its exit status: 127 if it cannot start, and 128 plus the signal if one ended it. */
int process_run(const char *const *arguments);

/** Like process_run(), but `output` gets all that the program prints, errors included. */
int process_capture(const char *const *arguments, const char **output);

/** Likewise, but hands each line of its output and errors to `on_line`. */
int process_read(const char *const *arguments, void (*on_line)(const char *line, void *context),
                 void *context);

/** An `on_line` that appends to the ::message at `context`, as far as it has room. */
void collect_line(const char *line, void *context);

/** `$TMPDIR`, or else /tmp. */
const char *temporary_folder(void);

/** A nameless temporary file. A child process inherits it, and can open it as descriptor_path(). */
FILE *scratch_file(void);
label descriptor_path(FILE *file);

#endif
