/**
 * @file
 * State that a higher layer keeps about a device or an allocation, for as long as that exists.
 */
#ifndef SIM_MACHINE_ATTACHMENTS_H
#define SIM_MACHINE_ATTACHMENTS_H

#include <stddef.h>

/** A list. NULL is the empty one. */
typedef struct attachment attachment;

/**
 * Finds the attachment that has this `free_state` function, or adds one of `bytes` zeroed bytes.
 * `free_state` gets those bytes when the list is freed, and frees what they point to.
 */
void *attachment_in(attachment **list, size_t bytes, void (*free_state)(void *state));

void attachments_free(attachment **list);

#endif
