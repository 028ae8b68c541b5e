#include "sim/machine/report.h"

#include "host/memory.h"
#include "host/progress.h"
#include "sim/machine/events.h"
#include "sim/machine/lock.h"
#include "sim/machine/report_log.h"
#include "sim/machine/sample.h"
#include "sim/sim.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>

/** Declares `name`, and fills it from the function's `format` and the arguments after it. */
#define FORMATTED(name)                                   \
    va_list arguments;                                    \
    va_start(arguments, format);                          \
    const message name = message_from(format, arguments); \
    va_end(arguments)

sim_options sim_settings = {.effort_limit = 1 << 27};
cudaError_t lasting_error;

static message last_report;
static sim_tally tally;

static location (*hazard_pairs)[2];
static size_t hazard_pair_count;

const char *sim_report(void)
{
    return last_report.chars[0] != '\0' ? last_report.chars : NULL;
}

sim_tally sim_reports_made(void)
{
    return tally;
}

static message with_line(location where, const message *text)
{
    return where.file != NULL ? message_of("%s: %s", location_text(where).chars, text->chars)
                              : *text;
}

static void show(const char *kind, const message *text)
{
    if (sim_settings.logs_reports)
        report_log_add(kind, text);
    if (!sim_settings.keeps_reports || (sim_settings.shows_notes && strcmp(kind, "note") == 0)) {
        const bool is_within_a_line = __fpending(stdout) > 0 && __flbf(stdout);

        progress_clear();
        fflush(stdout);
        fprintf(stderr, "%s%s: %s\n", is_within_a_line ? "\n" : "", kind, text->chars);
    }
}

static void report(message text, size_t *count)
{
    if (strcmp(text.chars, last_report.chars) == 0) // A loop of calls says it once.
        return;
    last_report = text;
    ++*count;
    show("error", &text);
}

void report_problem(const char *format, ...)
{
    LOCK_SIMULATOR();
    FORMATTED(cause);
    report_problem_at(host_site_here(), "%s", cause.chars);
}

void report_problem_at(host_site *site, const char *format, ...)
{
    FORMATTED(cause);
    report(with_line(host_site_line(site), &cause), &tally.faults);
}

static bool is_same_line(location a, location b)
{
    return a.line == b.line &&
           (a.file == b.file || (a.file != NULL && b.file != NULL && strcmp(a.file, b.file) == 0));
}

static bool is_new_note(const char *format, location where)
{
    static struct {
        const char *format;
        location where;
    } * heard;
    static size_t heard_count;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // For the host threads of one launch.
    bool is_new = true;

    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < heard_count; i++)
        is_new &= heard[i].format != format || !is_same_line(heard[i].where, where);
    if (is_new)
        *APPEND(heard, heard_count) = (__typeof__(*heard)){format, where};
    pthread_mutex_unlock(&lock);
    return is_new;
}

void report_note(const char *format, ...)
{
    if (!is_new_note(format, (location){0}))
        return;
    FORMATTED(note);
    show("note", &note);
}

void report_note_at(location where, const char *format, ...)
{
    if (!is_new_note(format, where))
        return;
    FORMATTED(text);

    const message note = with_line(where, &text);
    show("note", &note);
}

message location_text(location where)
{
    if (where.file == NULL)
        return message_of("(no line information)");

    const message text = message_of("%s:%u", from_current_folder(where.file), where.line);
    if (sim_settings.logs_reports)
        report_log_mention(where, text.chars);
    return text;
}

message at_site(host_site *site)
{
    const location where = host_site_line(site);

    return where.file != NULL ? message_of(" at %s", location_text(where).chars) : (message){0};
}

static label index_text(uint3 index, dim3 size)
{
    if (size.z > 1)
        return label_of("(%u, %u, %u)", index.x, index.y, index.z);
    return size.y > 1 ? label_of("(%u, %u)", index.x, index.y) : label_of("%u", index.x);
}

label thread_text(const launch *l, uint64_t block_number, unsigned thread)
{
    return label_of("block %s, thread %s",
                    index_text(block_index(l, block_number), l->grid_size).chars,
                    index_text(coordinates(thread, l->block_size), l->block_size).chars);
}

culprit culprit_of(const warp *w, const instruction *in, unsigned lane)
{
    return (culprit){w->block->grid, in, w->block->number, w->index * WARP_SIZE + lane};
}

static message blame(culprit who, const message *cause)
{
    const launch *l = &who.grid->launch;

    return message_of("%s: in %s, %s:\n%s", location_text(who.in->source->where).chars, l->name,
                      thread_text(l, who.block_number, who.thread).chars, cause->chars);
}

static _Noreturn void end_launch(culprit who, const message *cause, cudaError_t error)
{
    if (!atomic_exchange(&who.grid->team->has_failed,
                         true)) { // Of several host threads, the first.
        report(blame(who, cause), &tally.faults);
        who.grid->error = error;
    }
    longjmp(who.grid->on_fault, 1);
}

void fault(const warp *w, const instruction *in, unsigned lane, cudaError_t error,
           const char *format, ...)
{
    const sample *sampled = w->block->grid->launch.sample;

    if (sampled != NULL && sampled->may_fault_falsely)
        sample_give_up(w->block->grid, "it cannot run on values that an earlier sample has left "
                                       "uncomputed. Make its input on the host");
    FORMATTED(cause);
    // An undefined value may be the cause of a wild address or an endless loop. A barrier that is
    // missed is rather the cause of such a value, and comes first if there is only one report.
    if (sim_settings.goes_on || error != cudaErrorLaunchFailure)
        ANNOUNCE(w->block->grid, launch_stops, w->block->grid);
    end_launch(culprit_of(w, in, lane), &cause, error);
}

bool hazard_is_new(location one, location other)
{
    for (size_t i = 0; i < hazard_pair_count; i++)
        for (int side = 0; side < 2; side++)
            if (is_same_line(hazard_pairs[i][side], one) &&
                is_same_line(hazard_pairs[i][!side], other))
                return false;
    if (sim_settings.goes_on) // Otherwise each launch has only its first report.
        memcpy(APPEND(hazard_pairs, hazard_pair_count), (location[]){one, other},
               sizeof *hazard_pairs);
    return true;
}

bool hazard_has_named(location where)
{
    for (size_t i = 0; i < hazard_pair_count; i++)
        if (is_same_line(hazard_pairs[i][0], where) || is_same_line(hazard_pairs[i][1], where))
            return true;
    return false;
}

void hazard(culprit who, const char *format, ...)
{
    FORMATTED(cause);
    if (!sim_settings.goes_on)
        end_launch(who, &cause, cudaErrorLaunchFailure);
    report(blame(who, &cause), &tally.hazards);
}

void host_hazard(host_site *site, const char *format, ...)
{
    FORMATTED(cause);
    if (lasting_error != cudaSuccess)
        return;
    report(with_line(host_site_line(site), &cause), &tally.hazards);
    if (!sim_settings.goes_on)
        lasting_error = cudaErrorLaunchFailure;
}

void require_whole_warp(const warp *w, const instruction *in, lanes active)
{
    if (active != ALL_LANES)
        fault(w, in, first_lane(active), cudaErrorLaunchFailure,
              "not all lanes reach this matrix instruction: only 0x%08x do.\nIt is the work of a "
              "whole warp, so any condition around it must be the same for all 32 threads.",
              active);
}
