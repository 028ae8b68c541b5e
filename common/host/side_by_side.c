#include "host/side_by_side.h"

#include "host/fail.h"
#include "host/progress.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void start(void (*job)(size_t number, const void *context), size_t number,
                  const void *context)
{
    fflush(NULL); // Or the child would print the parent's pending output again.

    const pid_t child = fork();
    if (child < 0)
        fail_machine("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        job(number, context);
        _exit(EXIT_SUCCESS);
    }
}

void side_by_side(const char *title, size_t count, void (*job)(size_t number, const void *context),
                  const void *context, bool (*should_stop)(void))
{
    cpu_set_t cores;
    const size_t room = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;

    for (size_t next = 0, running = 0;;) {
        if (next < count && running < room && (should_stop == NULL || !should_stop())) {
            start(job, next++, context);
            running++;
        } else if (running > 0) {
            progress(count > 1 ? "%s: %zu of %zu" : "%s", title, next - running, count);
            wait(NULL);
            running--;
        } else {
            return;
        }
    }
}
