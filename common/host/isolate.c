#include "host/isolate.h"

#include "host/fail.h"
#include "host/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    message why;
    bool returned;
    max_align_t state[];
} shared_page;

bool isolate(void (*work)(void *state), void *state, size_t size, message *why)
{
    const size_t bytes = sizeof(shared_page) + size;
    shared_page *shared = allocate_shared(bytes);
    int status;

    memcpy(shared->state, state, size);
    fflush(NULL); // Or the child would print the parent's pending output again.

    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        fail_into(shared->why.chars, sizeof shared->why.chars);
        work(shared->state);
        shared->returned = true;
        exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        fail_machine("cannot start a process: %s", strerror(errno));

    const bool finished = shared->returned && status == 0;
    if (WIFSIGNALED(status))
        *why = message_of("crashed: %s", strsignal(WTERMSIG(status)));
    else if (shared->why.chars[0] != '\0')
        *why = shared->why;
    else if (!finished)
        *why = message_of("exited on its own, with status %d", WEXITSTATUS(status));
    memcpy(state, shared->state, size);
    munmap(shared, bytes);
    return finished;
}
