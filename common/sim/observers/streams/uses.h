/**
 * @file
 * The bytes that each launch or copy has touched, for as long as a GPU might still be at it.
 *
 * Each page of an allocation has a list of *uses*: an operation, what it did, and a bit for each
 * byte. Two operations race if their uses share a byte, one writes, and neither waits for the
 * other. A use is dropped when the host has waited for it, or when a later one of its stream covers
 * it.
 */
#ifndef SIM_OBSERVERS_STREAMS_USES_H
#define SIM_OBSERVERS_STREAMS_USES_H

#include "sim/machine/heap.h"
#include "sim/machine/timeline.h"

enum { USE_PAGE_BYTES = 4096 };

/**
 * A plain read is 0. Strong uses are meant to meet, and those of the system's scope the host too.
 */
typedef unsigned use_kind;
enum { USE_WRITES = 1, USE_IS_STRONG = 2, USE_IS_FOR_HOST = 4 };

/** The operation, which is no launch, touches those bytes. Reports a race. */
void uses_add(const operation *o, allocation *a, uint64_t address, size_t bytes, use_kind kind);

/**
 * An operation that the host would race with, if it made such an access to any of those bytes,
 * which lie in one page. Or NULL.
 */
const operation *uses_against_host(allocation *a, uint64_t address, size_t bytes, use_kind kind);

/** Whether such an access would race at every byte that the allocation has in that page. */
bool uses_fill_page(allocation *a, uint64_t page, use_kind kind);

#endif
