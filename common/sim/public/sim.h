/**
 * @file
 * The simulator: a PTX interpreter that is linked in place of the CUDA runtime.
 *
 * A program needs none of this header to run on it. These functions are about the one device that
 * the CUDA runtime's calls use. The README in the folder above explains how the simulator works.
 */
#ifndef SIM_PUBLIC_SIM_H
#define SIM_PUBLIC_SIM_H

#include "host/fail.h"
#include "sim/public/options.h"

sim_options *sim_settings(void);

/**
 * Makes the device a typical card of that target, such as 120, unless the code is built for a newer
 * one. Otherwise it is a card of the code's own target.
 */
void sim_use_card(int arch);

/** Gives the card that many SMs. With few, a small problem takes a persistent block several turns.
 */
void sim_use_sm_count(int count);

/** Reports will call the allocation at `pointer` by that name, such as "the output". */
void sim_name_allocation(const void *pointer, const char *role);

/** Whether a launch or a copy has been queued that the host has not waited for. */
bool sim_has_unawaited_work(void);

/** How much is allocated by `cudaMalloc` and its kin, and not yet freed. */
size_t sim_device_bytes(void);

/** Makes the simulator note shortages in the caller's `record`, not in its own ::shortages. */
void sim_note_shortages_in(shortage *record);

/** What went wrong last, or NULL. */
const char *sim_report(void);

sim_tally sim_reports_made(void);

/**
 * Writes a section for html.h, with the reports that have been logged since the last section.
 * `failure` is NULL, or says what is wrong with the result.
 */
void sim_profile_put_html(FILE *html, const sim_profile *p, const char *heading,
                          const char *failure);

/** Writes the launches that the setting `records_replay` has recorded, as a value of JSON. */
void sim_replay_put(FILE *json);

/** Drops all that has been recorded for a replay. */
void sim_replay_clear(void);

/** From now on, a crash of the host's code is reported with its line, and `then` is called. */
void sim_explain_crashes(void (*then)(void));

/**
 * Tells the simulator that the program is about to give `pointer` to `free` or `delete`. False,
 * after a report, if that memory is not the program's to free.
 */
bool sim_may_free(void *pointer);

/** For a program's end: runs the launches that still wait, and lets no more work start. */
void sim_close_streams(void);

/**
 * For a program's end: notes leaks, a `printf` that nothing has waited for, and that any times from
 * events are meaningless.
 */
void sim_note_loose_ends(void);

/** Ends the program, since it has called a function of CUDA's that the simulator does not have. */
__attribute__((noreturn)) void sim_refuse(const char *name);

#endif
