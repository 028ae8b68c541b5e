#include "host/output_file.h"

#include "host/fail.h"
#include "host/paths.h"

#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *path; /**< With links followed, so that a link stays a link. */
    const char *folder;
    mode_t mode;
    bool is_stream; /**< A pipe or a device, which must not be replaced. */
} target;

static _Noreturn void refuse(const char *path, int error)
{
    fail(EXIT_BAD_INPUT, "cannot write '%s': %s", path, strerror(error));
}

static target inspect(const char *path)
{
    const mode_t mask = umask(0);
    target t = {.mode = 0666 & ~mask};
    struct stat status;

    umask(mask);
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            refuse(path, EISDIR);
        if (access(path, W_OK) != 0)
            refuse(path, errno);
        t.mode = status.st_mode & 07777;
        t.is_stream = !S_ISREG(status.st_mode);
    } else if (errno != ENOENT || *path == '\0' || path[strlen(path) - 1] == '/') {
        refuse(path, errno);
    }
    t.path = real_path(path) != NULL ? real_path(path) : path;
    t.folder = folder_of(t.path);
    if (!t.is_stream && access(t.folder, W_OK | X_OK) != 0)
        refuse(path, errno);
    return t;
}

/** Standard output may be a log that others write to, so it is never replaced, even if a file. */
static bool is_standard_output(const char *path)
{
    return strcmp(path, "/dev/stdout") == 0;
}

static const struct {
    const char *name, *beginnings; /**< `beginnings` is a pattern for fnmatch(). */
} kinds[] = {
    [CSV_OUTPUT] = {"CSV file", "@(step|launch|card|program),*"},
    [HTML_OUTPUT] = {"page", "<!DOCTYPE html>*<h1>What the simulator saw</h1>*"},
    [REPLAY_OUTPUT] = {"replay", "<!DOCTYPE html>*<title>Replay</title>*"},
    [JSON_OUTPUT] = {"JSON file", "{\"tests\":*"},
    [NPY_OUTPUT] = {"NumPy array", "?NUMPY*"},
    [GRADEBOOK_OUTPUT] = {"gradebook", "Student,ID,*,Total\n*"},
    [FEEDBACK_OUTPUT] = {"page", "<!DOCTYPE html>*<h1>Your feedback</h1>*"},
    [SUMMARY_OUTPUT] = {"summary", "Summary of +([0-9]) student*"},
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/** A file that is empty, or not there, has nothing to lose. */
static bool may_replace(const char *path, output_kind kind)
{
    FILE *file = fopen(path, "rb");
    char start[4096] = {0};

    if (file == NULL)
        return errno == ENOENT;

    const bool is_empty = fread(start, 1, sizeof start - 1, file) == 0;
    fclose(file);
    return is_empty || matches(kinds[kind].beginnings, start);
}

/** Whether the two are one file, or will be once it is written. */
static bool is_same_place(const char *first, const char *second)
{
    return is_same_file(first, second) || (strcmp(name_of(first), name_of(second)) == 0 &&
                                           is_same_file(folder_of(first), folder_of(second)));
}

static size_t times_named(const char *path, char *const *command_line)
{
    size_t count = 0;

    for (char *const *word = command_line; *word != NULL; word++) {
        const char *value = **word == '-' ? strchr(*word, '=') : NULL;

        count += is_same_place(path, value != NULL ? value + 1 : *word);
    }
    return count;
}

void output_check(const char *path, output_kind kind, char *const *command_line)
{
    static const char sources[] = "*.@(c|cc|cpp|cxx|cu|cuh|h|hh|hpp|inc|inl|passed|starter)";

    if (path == NULL || is_standard_output(path))
        return;

    const target t = inspect(path);
    if (t.is_stream)
        return;
    if (starts_with(path, "--"))
        fail(EXIT_BAD_INPUT, "the name of the %s is missing before '%s'", kinds[kind].name, path);
    if (matches(sources, path) || matches(sources, t.path))
        fail(EXIT_BAD_INPUT,
             "the %s would overwrite the source file '%s'. Give it a name of its own",
             kinds[kind].name, path);
    if (times_named(path, command_line) > 1)
        fail(EXIT_BAD_INPUT, "the %s would overwrite '%s', which this command uses too",
             kinds[kind].name, path);
    if (!may_replace(t.path, kind))
        fail(EXIT_BAD_INPUT,
             "the %s would overwrite '%s', which is no earlier output of this kind. Remove it, or "
             "name another",
             kinds[kind].name, path);
}

void output_write(const char *path, void (*write)(FILE *stream, const void *content),
                  const void *content)
{
    if (is_standard_output(path)) {
        write(stdout, content);
        if (fflush(stdout) != 0)
            refuse(path, errno);
        return;
    }

    const target t = inspect(path);
    sigset_t all, before;

    if (t.is_stream) {
        FILE *stream = fopen(path, "w");

        if (stream == NULL)
            refuse(path, errno);
        write(stream, content);
        if (ferror(stream) | fclose(stream))
            refuse(path, errno);
        return;
    }

    // Signals are held back until the temporary file has been renamed or removed.
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    char *temporary = strdup(format("%s/.unfinished-XXXXXX", t.folder));
    const int descriptor = mkstemp(temporary);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (stream == NULL)
        refuse(path, errno);

    fchmod(descriptor, t.mode); // Some file systems have no modes; the content still counts.
    write(stream, content);
    if (fflush(stream) || ferror(stream) || fsync(descriptor) || fclose(stream) ||
        rename(temporary, t.path)) {
        const int error = errno;

        unlink(temporary);
        refuse(path, error);
    }
    free(temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
}
