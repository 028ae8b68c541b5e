#include "host/process.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEEP_OUTPUT = -1 };

void arguments_add_all(argument_list *c, const char *const *words)
{
    if (c->words == NULL)
        c->words = grow(NULL, 0, sizeof *c->words);
    for (; *words != NULL; words++) {
        c->words[c->count++] = *words;
        c->words = grow(c->words, c->count, sizeof *c->words);
    }
}

void arguments_free(argument_list *c)
{
    free(c->words);
    *c = (argument_list){0};
}

static pid_t start(const char *const *arguments, int output)
{
    fflush(NULL);

    const pid_t child = fork();
    if (child < 0)
        fail_machine("cannot start %s: %s", arguments[0], strerror(errno));
    if (child > 0)
        return child;

    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (output != KEEP_OUTPUT) {
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
    }
    execvp(arguments[0], (char *const *)arguments);
    fprintf(stderr, "cannot start %s: %s\n", arguments[0], strerror(errno));
    _exit(127);
}

static int finish(pid_t child)
{
    int status;

    if (waitpid(child, &status, 0) < 0)
        fail_machine("cannot wait for a process: %s", strerror(errno));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int process_run(const char *const *arguments)
{
    return finish(start(arguments, KEEP_OUTPUT));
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

    const pid_t child = start(arguments, ends[1]);
    close(ends[1]);
    while (getline(&line, &capacity, output) >= 0)
        on_line(line, context);
    free(line);
    fclose(output);
    return finish(child);
}

static void put_line(const char *line, void *stream)
{
    fputs(line, stream);
}

int process_capture(const char *const *arguments, const char **output)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    const int status = process_read(arguments, put_line, stream);

    fclose(stream);
    *output = format("%s", text);
    free(text);
    return status;
}

void collect_line(const char *line, void *context)
{
    message *text = context;

    *text = message_of("%s%s", text->chars, line);
}

const char *temporary_folder(void)
{
    const char *chosen = getenv("TMPDIR");

    return chosen != NULL && *chosen != '\0' ? chosen : "/tmp";
}

FILE *scratch_file(void)
{
    message name = message_of("%s/course-XXXXXX", temporary_folder());
    const int descriptor = mkstemp(name.chars);

    if (descriptor < 0)
        fail_machine("cannot make a file in '%s': %s", temporary_folder(), strerror(errno));
    unlink(name.chars);
    return fdopen(descriptor, "w+");
}

label descriptor_path(FILE *file)
{
    return label_of("/proc/self/fd/%d", fileno(file));
}
