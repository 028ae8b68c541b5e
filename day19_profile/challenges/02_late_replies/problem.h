/**
 * @file
 * From the logs of some servers, count each server's late replies by how late they were.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

enum { BINS = 16, BIN_WIDTH = 1000 };

/** The arrays are in the device's memory, and each starts at a multiple of 16 bytes. */
struct problem_job {
    /** `time[server * replies + reply]` is the microseconds that a reply took: any 32-bit value. */
    const uint32_t *time;
    /**
     * `late[server * BINS + bin]` gets the number of the server's late replies for which
     * (time - limit) / BIN_WIDTH, rounded down, is `bin`. The last bin takes all later ones too.
     */
    uint32_t *late;
    uint32_t limit; /**< A reply is late if its time is this or more. From 1 to 10^6. */
    int servers;    /**< From 1 to 20. */
    int replies;    /**< For each server. From 1 to 2^30. */
};

#endif
