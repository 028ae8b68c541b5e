#include "host/side_by_side.h"

#include "host/process.h"
#include "host/progress.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void side_by_side(const char *title, size_t count, void (*job)(size_t number, const void *context),
                  const void *context, bool (*should_stop)(void))
{
    cpu_set_t cores;
    const size_t room = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;

    for (size_t next = 0, running = 0;;) {
        if (next < count && running < room && (should_stop == NULL || !should_stop())) {
            if (process_fork(SIGTERM) == 0) {
                job(next, context);
                _exit(EXIT_SUCCESS);
            }
            next++;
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
