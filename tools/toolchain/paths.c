#include "toolchain/paths.h"

#include "host/fail.h"
#include "host/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

path path_of(const char *format, ...)
{
    path p;
    va_list arguments;

    va_start(arguments, format);
    const int length = vsnprintf(p.chars, sizeof p.chars, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof p.chars)
        fail(EXIT_BAD_INPUT, "a path is too long: %.60s...", p.chars);
    return p;
}

path glob_escaped(const char *text)
{
    path escaped = {0};

    for (; *text != '\0'; text++)
        escaped =
            path_of("%s%s%c", escaped.chars, strchr("*?[]{}\\", *text) != NULL ? "\\" : "", *text);
    return escaped;
}

bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;

    return second != NULL && stat(first, &a) == 0 && stat(second, &b) == 0 &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool is_within(const char *file, const char *folder)
{
    return starts_with(file, folder) && strchr("/", file[strlen(folder)]) != NULL;
}

static path scratch_root;
static pid_t scratch_owner;

/** Uses only what a signal handler may. */
static void remove_scratch_root(void)
{
    const pid_t child = getpid() == scratch_owner ? fork() : -1;

    if (child == 0)
        _exit(execl("/bin/rm", "rm", "-rf", "--", scratch_root.chars, (char *)NULL));
    if (child > 0)
        waitpid(child, NULL, 0);
}

static void clean_up_and_die(int number)
{
    remove_scratch_root();
    signal(number, SIG_DFL);
    raise(number);
}

path scratch_path(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    static unsigned count;

    if (scratch_owner == 0) {
        path pattern = path_of("%s/course-XXXXXX", temporary_folder());

        if (mkdtemp(pattern.chars) == NULL || realpath(pattern.chars, scratch_root.chars) == NULL)
            fail_machine("cannot make a folder in '%s': %s", temporary_folder(), strerror(errno));
        scratch_owner = getpid();
        atexit(remove_scratch_root);
        for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
            if (signal(endings[i], clean_up_and_die) == SIG_IGN) // As under nohup.
                signal(endings[i], SIG_IGN);
    }
    return path_of("%s/%d-%u", scratch_root.chars, getpid(), count++);
}

path scratch_folder(void)
{
    const path folder = scratch_path();

    if (mkdir(folder.chars, 0700) != 0)
        fail_machine("cannot make '%s': %s", folder.chars, strerror(errno));
    return folder;
}

const char *course_root(void)
{
    const char *root = getenv("COURSE_ROOT");

    if (root == NULL)
        fail(EXIT_BAD_INPUT, "start this through ./course");
    return root;
}
