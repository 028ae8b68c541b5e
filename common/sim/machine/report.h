/**
 * @file
 * Telling the user what went wrong, and where.
 *
 * A report is printed, or kept for the caller if the device's settings say so. There are two kinds.
 * A *fault* is what a card would stop at too: fault() jumps out of the launch, so no executor needs
 * a path for errors. A *hazard* is what a card runs through with a result that cannot be trusted.
 * It is reported once for each pair of lines, and the run goes on if the settings allow it.
 */
#ifndef SIM_MACHINE_REPORT_H
#define SIM_MACHINE_REPORT_H

#include "sim/machine/state.h"

/** Reports a mistake in the call that the host has made at `site`, with that call's line. */
__attribute__((format(printf, 2, 3))) void report_problem_at(host_site *site, const char *pattern,
                                                             ...);

/** Says something that is no error, once for each `pattern` and line. `where` may be all zeros. */
__attribute__((format(printf, 3, 4))) void report_note(device *d, location where,
                                                       const char *pattern, ...);

/** Reports what a thread did, with its line, block and index, and ends the launch with `error`. */
__attribute__((noreturn, format(printf, 5, 6))) void fault(const warp *w, const instruction *in,
                                                           unsigned lane, sim_error error,
                                                           const char *pattern, ...);

/**
 * Call it before the fault on an address that an undefined value may have given. If an observer now
 * reports such a value at that line, the launch ends with `error`, and with no second report.
 */
void end_launch_if_explained(const warp *w, const instruction *in, sim_error error);

/** A thread at an instruction. It stays valid after the thread has ended. */
typedef struct culprit {
    launch *launch;
    const instruction *in;
    uint64_t block_number;
    unsigned thread;
    uint64_t address;            /**< What it has accessed, if the report is about that. Else 0. */
    const struct culprit *rival; /**< In a race, the thread that made the earlier access. */
} culprit;

culprit culprit_of(const warp *w, const instruction *in, unsigned lane);

/** True once for each pair of lines, in either order. Ask before formatting a hazard's text. */
bool hazard_is_new(device *d, location one, location other);

/** Whether the line is in a pair that hazard_is_new() has remembered. */
bool hazard_has_named(const device *d, location where);

/** Reports a thread's hazard. Ends the launch, unless the device continues after hazards. */
__attribute__((format(printf, 2, 3))) void hazard(culprit who, const char *pattern, ...);

/**
 * Reports a hazard in the waits for asynchronous work, unless the checks are turned off. One such
 * mistake upsets every later round. So the launch reports only the first, and no race, deadlock
 * or undefined value that follows it.
 */
__attribute__((format(printf, 2, 3))) void pipeline_hazard(culprit who, const char *pattern, ...);

/** Reports the host's hazard. Unless the device continues after hazards, the next call fails. */
__attribute__((format(printf, 2, 3))) void host_hazard(host_site *site, const char *pattern, ...);

/** Reports a hazard whose whole text was made while the reports were muted. */
void hazard_from_rehearsal(device *d, const char *text);

/** "reduce.cu:12", for a report. A page then shows the report at that line too. */
const char *mention(device *d, location where);

/**
 * The instruction's line. Programs wrap each instruction of TMA, `wgmma` and the `mbarrier` in a
 * function that many places call, so for those this adds the line of the call.
 */
const char *mention_instruction(device *d, const instruction *in);

/** " at reduce.cu:12", or nothing if the line is not known. */
const char *at_site(host_site *site);

/** A line for a report, on where the allocation was made and freed. May be "". */
const char *allocation_lines(const allocation *a);

/** The same and a line on its pitch, for a report of something that a wrong pitch can cause. */
const char *allocation_history(const allocation *a);

/** "block 3, thread (0, 1)". */
const char *thread_text(const launch_config *config, uint64_t block_number, unsigned thread);

/** Faults unless all 32 lanes take part, as a matrix instruction demands. */
void require_whole_warp(const warp *w, const instruction *in, lanes active);

#endif
