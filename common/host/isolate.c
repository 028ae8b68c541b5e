#include "host/isolate.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/** Room for the strings that the child makes. Only the pages that it fills take memory. */
enum { TEXT_BYTES = 16 << 20 };

typedef struct {
    const char *why;
    bool returned;
    max_align_t state[];
} shared_page;

isolated_end isolate(void (*work)(void *state), void *state, size_t size, const char **why)
{
    const size_t bytes = sizeof(shared_page) + size;
    shared_page *shared = allocate_shared(bytes);
    text_pool *texts = text_pool_at(allocate_shared(TEXT_BYTES), TEXT_BYTES);

    memcpy(shared->state, state, size);

    const pid_t child = process_fork(SIGKILL);
    if (child == 0) {
        format_into(texts);
        fail_into(&shared->why);
        work(shared->state);
        shared->returned = true;
        exit(EXIT_SUCCESS);
    }

    const int status = process_wait(child);
    const bool finished = shared->returned && status == 0;
    if (status > 128 && status < 128 + NSIG)
        *why = format("crashed: %s", strsignal(status - 128));
    else if (shared->why != NULL)
        *why = shared->why;
    else if (!finished)
        *why = format("exited on its own, with status %d", status);
    memcpy(state, shared->state, size);

    const bool has_failed = status == EXIT_FAILED && shared->why != NULL;
    munmap(shared, bytes);
    return finished ? WORK_HAS_RETURNED : has_failed ? WORK_HAS_FAILED : WORK_WAS_CUT_SHORT;
}
