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
 * Finds the attachment whose key is the function `free_state`, or adds one of `bytes` zeroed bytes.
 * When the list is freed, `free_state` gets those bytes, and frees what they point to.
 */
void *attachment_in(attachment **list, size_t bytes, void (*free_state)(void *state));

void attachments_free(attachment **list);

#endif
