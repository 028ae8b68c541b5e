#include "sim/machine/attachments.h"

#include "host/memory.h"

#include <stdint.h>
#include <stdlib.h>

struct attachment {
    attachment *next;
    void (*free_state)(void *state);
    uint64_t state[];
};

void *attachment_in(attachment **list, size_t bytes, void (*free_state)(void *state))
{
    for (attachment *known = *list; known != NULL; known = known->next)
        if (known->free_state == free_state)
            return known->state;

    attachment *added = allocate(1, sizeof *added + bytes);
    *added = (attachment){*list, free_state};
    *list = added;
    return added->state;
}

void attachments_free(attachment **list)
{
    while (*list != NULL) {
        attachment *first = *list;

        *list = first->next;
        first->free_state(first->state);
        free(first);
    }
}
