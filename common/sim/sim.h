/**
 * @file
 * The simulator: a PTX interpreter that is linked in place of the CUDA runtime.
 *
 * A program needs none of this header to run on it. This and profile.h are all that code outside
 * the simulator may include. README.md, in this folder, explains how it works.
 */
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include "host/block_order.h"
#include "host/fail.h"
#include "sim/profile.h"

typedef struct {
    bool keeps_reports; /**< Prints nothing, for a caller that shows sim_report() itself. */
    bool shows_notes;   /**< Prints the notes all the same. */
    bool logs_reports;  /**< Keeps them all, for sim_profile_put_html(). */
    /** Only addresses are checked. Without a `profile` too, launches then use all cores. */
    bool skips_checks;
    /** After a race or an uninitialised value the program runs on, as on a card. */
    bool goes_on;
    block_order order;
    /** If not 0, no more clusters than these run at once, unless the launch is cooperative. */
    unsigned resident_limit;
    uint64_t effort_limit; /**< Steps with no progress that make an endless loop. */
    sim_profile *profile;  /**< Where launches are counted; NULL if they are not. */
    /**
     * Unless it is `NO_ESTIMATE`, the profile gets an estimate of each launch's time. With
     * `skips_checks`, which must then be set before any array is allocated, only a sample runs.
     */
    estimate_card estimates_for;
    bool estimates_for_all_cards; /**< Each launch then gets a total for the other cards as well. */
    /** If set before the first launch, what this file calls counts as the line of the call. */
    const char *own_file;
} sim_options;

/** May be changed between launches. */
extern sim_options sim_settings;

static inline bool sim_runs_samples(void)
{
    return sim_settings.estimates_for != NO_ESTIMATE && sim_settings.skips_checks;
}

/** Reports will call the allocation at `pointer` by that name, such as "the output". */
void sim_name_allocation(const void *pointer, const char *role);

/** For a copy or a memset within the device, which reads and writes so many bytes in all. */
estimate sim_estimate_transfer(double bytes, estimate_card card);

/** Whether a launch or a copy has been queued that the host has not waited for. */
bool sim_has_unawaited_work(void);

/** How much is allocated by `cudaMalloc` and its kin, and not yet freed. */
size_t sim_device_bytes(void);

/** The simulator has its own copy of ::shortages. This points that at the caller's. */
void sim_note_shortages_in(shortage *record);

/** What went wrong last, or NULL. */
const char *sim_report(void);

typedef struct {
    size_t hazards; /**< Races and uninitialised values, after which the program has gone on. */
    size_t faults;  /**< Launches that were ended, and calls that were refused. */
} sim_tally;

/** How many reports there have been. */
sim_tally sim_reports_made(void);

/** From now on, a crash of the host's code is reported with its line. */
void sim_explain_crashes(void);

/**
 * For a program's end: makes a note of leaks, of `printf` that nothing has waited for, and of
 * times.
 */
void sim_note_loose_ends(void);

/** Ends the program, since it has called a function of CUDA's that the simulator does not have. */
__attribute__((noreturn)) void sim_refuse(const char *name);

#endif
