/**
 * @file
 * The bytes that each launch or copy has touched, for as long as a GPU might still be running it.
 *
 * Each page of an allocation has a list of *uses*: an operation, what it did, and a bit for each
 * byte. Two operations race if their uses share a byte, one writes, and neither waits for the
 * other. A use is dropped when the host has waited for it, or when one that follows it covers it.
 *
 * A kernel may also wait by polling a flag that another stream writes. The flag then orders all of
 * the operation that wrote it before the rest of the polling kernel.
 */
#ifndef SIM_OBSERVERS_STREAMS_USES_H
#define SIM_OBSERVERS_STREAMS_USES_H

#include "sim/machine/heap.h"
#include "sim/machine/timeline.h"

/** Only a unit of bookkeeping. The system's own pages may be larger. */
enum { USE_PAGE_BYTES = 4096 };

/**
 * A set of `USE_` flags; a plain read is 0. Two strong uses do not race with each other, and a
 * strong use of the system's scope (`USE_IS_FOR_HOST`) does not race with the host. A strong
 * load that decides a branch (`USE_POLLS`) does not race with a copy, by which a host sets a flag.
 */
typedef unsigned use_kind;
enum { USE_WRITES = 1, USE_IS_STRONG = 2, USE_IS_FOR_HOST = 4, USE_POLLS = 8 };

/** Records that an operation other than a launch touches those bytes, and reports any race. */
void uses_add(const operation *o, allocation *a, uint64_t address, size_t bytes, use_kind kind);

/** An operation that would race with a host access of `kind` to those bytes, or NULL. */
const operation *uses_against_host(allocation *a, uint64_t address, size_t bytes, use_kind kind);

/** Whether a host access of `kind` would race at each of those bytes that the allocation has. */
bool uses_fill(allocation *a, uint64_t address, size_t bytes, use_kind kind);

/** Whether a lane's access of that kind would race with the launch `by`, if both ran at once. */
bool uses_conflict(const operation *by, allocation *a, uint64_t address, size_t bytes,
                   use_kind kind);

#endif
