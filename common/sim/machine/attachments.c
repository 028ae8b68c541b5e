#include "sim/machine/attachments.h"

#include "host/memory.h"

#include <stdint.h>
#include <stdlib.h>

struct attachment {
    attachment *next;
    void (*release)(void *state);
    uint64_t state[];
};

void *attachment_in(attachment **list, size_t bytes, void (*release)(void *state))
{
    for (attachment *known = *list; known != NULL; known = known->next)
        if (known->release == release)
            return known->state;

    attachment *added = allocate(1, sizeof *added + bytes);
    *added = (attachment){*list, release};
    *list = added;
    return added->state;
}

void attachments_free(attachment **list)
{
    while (*list != NULL) {
        attachment *first = *list;

        *list = first->next;
        first->release(first->state);
        free(first);
    }
}
