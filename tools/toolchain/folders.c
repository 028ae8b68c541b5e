#include "toolchain/folders.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *scratch_root;
static pid_t scratch_owner;

/** Uses only what a signal handler may. */
static void remove_scratch_root(void)
{
    if (getpid() == scratch_owner)
        // NOLINTNEXTLINE(bugprone-signal-handler): it calls only fork, exec and waitpid.
        process_run_in_handler(ARGUMENTS("/bin/rm", "-rf", "--", scratch_root));
}

static void clean_up_and_die(int number)
{
    remove_scratch_root();
    signal(number, SIG_DFL);
    raise(number);
}

const char *scratch_path(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    static unsigned count;

    if (scratch_owner == 0) {
        char *pattern = strdup(format("%s/course-XXXXXX", temporary_folder()));

        if (mkdtemp(pattern) == NULL || (scratch_root = real_path(pattern)) == NULL)
            fail_machine("cannot make a folder in '%s': %s", temporary_folder(), strerror(errno));
        free(pattern);
        scratch_owner = getpid();
        atexit(remove_scratch_root);
        for (size_t i = 0; i < COUNT_OF(endings); i++)
            if (signal(endings[i], clean_up_and_die) == SIG_IGN) // As under nohup.
                signal(endings[i], SIG_IGN);
    }
    return format("%s/%d-%u", scratch_root, getpid(), count++);
}

const char *scratch_folder(void)
{
    const char *folder = scratch_path();

    if (mkdir(folder, 0700) != 0)
        fail_machine("cannot make '%s': %s", folder, strerror(errno));
    return folder;
}

const char *course_root(void)
{
    const char *root = getenv("COURSE_ROOT");

    if (root == NULL)
        fail(EXIT_BAD_INPUT, "start this through ./course");
    return root;
}

int read_start(const char *file, char *bytes, size_t room)
{
    FILE *from = fopen(file, "rb");

    if (from == NULL)
        return -1;

    const size_t length = fread(bytes, 1, room, from);
    fclose(from);
    return (int)length;
}

void scratch_write(const char *file, const char *text)
{
    FILE *to = fopen(file, "w");

    if (to == NULL || fputs(text, to) < 0 || fclose(to) != 0)
        fail_machine("cannot write '%s': %s", file, strerror(errno));
}
