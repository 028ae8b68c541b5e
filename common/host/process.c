#include "host/process.h"

#include "host/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t fork_unflushed(int signal_if_orphaned)
{
    const pid_t child = fork();

    if (child == 0)
        prctl(PR_SET_PDEATHSIG, signal_if_orphaned);
    return child;
}

pid_t process_fork(int signal_if_orphaned)
{
    fflush(NULL); // Or the child would print the parent's pending output again.

    const pid_t child = fork_unflushed(signal_if_orphaned);
    if (child < 0)
        fail_machine("cannot start a process: %s", strerror(errno));
    return child;
}

void process_become(const char *const *arguments)
{
    execvp(arguments[0], (char *const *)arguments);
    dprintf(STDERR_FILENO, "error: cannot start %s: %s\n", arguments[0], strerror(errno));
    _exit(127);
}

int process_wait(pid_t child)
{
    int status;

    if (waitpid(child, &status, 0) < 0)
        fail_machine("cannot wait for a process: %s", strerror(errno));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int process_run(const char *const *arguments)
{
    const pid_t child = process_fork(SIGTERM);

    if (child == 0)
        process_become(arguments);
    return process_wait(child);
}

void process_run_in_handler(const char *const *arguments)
{
    const pid_t child = fork_unflushed(0);

    if (child == 0)
        process_become(arguments);
    if (child > 0)
        waitpid(child, NULL, 0);
}

int process_read(const char *const *arguments, void (*on_line)(const char *line, void *context),
                 void *context)
{
    int ends[2];
    FILE *output = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL;
    char *line = NULL;
    size_t capacity = 0;

    if (output == NULL)
        fail_machine("cannot start %s: %s", arguments[0], strerror(errno));

    const pid_t child = process_fork(SIGTERM);
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        process_become(arguments);
    }
    close(ends[1]);
    while (getline(&line, &capacity, output) >= 0)
        on_line(line, context);
    free(line);
    fclose(output);
    return process_wait(child);
}

static void put_line(const char *line, void *stream)
{
    fputs(line, stream);
}

int process_capture(const char *const *arguments, const char **output)
{
    text_builder text;
    const int status = process_read(arguments, put_line, text_begin(&text));

    *output = text_end(&text);
    return status;
}

const char *temporary_folder(void)
{
    const char *chosen = getenv("TMPDIR");

    return chosen != NULL && *chosen != '\0' ? chosen : "/tmp";
}

FILE *scratch_file(void)
{
    char *name = strdup(format("%s/course-XXXXXX", temporary_folder()));
    const int descriptor = mkstemp(name);

    if (descriptor < 0)
        fail_machine("cannot make a file in '%s': %s", temporary_folder(), strerror(errno));
    unlink(name);
    free(name);
    return fdopen(descriptor, "w+");
}

const char *descriptor_path(FILE *file)
{
    return format("/proc/self/fd/%d", fileno(file));
}
