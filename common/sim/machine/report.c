#include "sim/machine/report.h"

#include "host/memory.h"
#include "host/progress.h"
#include "sim/machine/events.h"
#include "sim/machine/sample.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

/** Declares `name`, and fills it from the function's `pattern` and the arguments after it. */
#define FORMATTED(name)                             \
    va_list arguments;                              \
    va_start(arguments, pattern);                   \
    const char *name = vformat(pattern, arguments); \
    va_end(arguments)

static const char *with_line(device *d, location where, const char *text)
{
    return where.file != NULL ? format("%s: %s", mention(d, where), text) : text;
}

static void show(device *d, const char *kind, const char *text)
{
    if (d->reports.is_muted)
        return;
    if (d->settings.logs_reports)
        report_log_add(&d->reports, kind, text);
    if (!d->settings.keeps_reports || (d->settings.shows_notes && strcmp(kind, "note") == 0)) {
        const bool is_within_a_line = os_output_is_within_a_line();

        progress_clear();
        fflush(stdout);
        fprintf(stderr, "%s%s: %s\n", is_within_a_line ? "\n" : "", kind, text);
    }
}

static void report(device *d, const char *text, size_t *count)
{
    if (d->reports.last_error != NULL && strcmp(text, d->reports.last_error) == 0)
        return; // A call that fails in a loop is reported once.
    d->reports.last_error = text;
    ++*count;
    show(d, "error", text);
}

void report_problem_at(host_site *site, const char *pattern, ...)
{
    device *d = host_site_device(site);

    FORMATTED(cause);
    report(d, with_line(d, host_site_line(site), cause), &d->reports.tally.faults);
}

static bool is_new_note(device *d, const char *pattern, location where)
{
    report_log *log = &d->reports;
    bool is_new = true;

    os_lock(d->mutex);
    for (size_t i = 0; i < log->note_count; i++)
        is_new &= log->notes[i].pattern != pattern || !is_same_line(log->notes[i].where, where);
    if (is_new)
        *APPEND(log->notes, log->note_count) = (given_note){pattern, where};
    os_unlock(d->mutex);
    return is_new;
}

void report_note(device *d, location where, const char *pattern, ...)
{
    if (d->reports.is_muted || !is_new_note(d, pattern, where))
        return;
    FORMATTED(text);
    show(d, "note", with_line(d, where, text));
}

const char *mention(device *d, location where)
{
    if (d->settings.logs_reports && where.file != NULL)
        d->reports.mentions[d->reports.mention_count++ % MAX_NAMED_LINES] = where;
    return sim_location_text(where);
}

const char *at_site(host_site *site)
{
    const location where = host_site_line(site);

    return where.file != NULL ? format(" at %s", mention(host_site_device(site), where)) : "";
}

static const char *pitch_text(const allocation *a)
{
    if (a->pitch == 0 || a->data == NULL)
        return "";
    return format(
        "\nIt is pitched: its rows have %zu bytes, and start %zu bytes apart. The pitch is "
        "in bytes, so row y starts at (char *)base + y * pitch, and a copy of its rows "
        "takes cudaMemcpy2D.",
        a->row_bytes, a->pitch);
}

const char *allocation_lines(const allocation *a)
{
    // An allocation's `role` says more than the line of a helper that the user never saw.
    if (a == NULL || a->role != NULL || host_site_line(a->made_at).file == NULL)
        return "";
    if (a->graph_memory != NULL && a->data == NULL)
        return format("\nThe allocation was made%s, in a graph. It exists only from that graph's "
                      "launch until it is freed%s.",
                      at_site(a->made_at), at_site(a->freed_at));
    if (a->is_freed_by_reset)
        return format("\nThe allocation was made%s, and cudaDeviceReset%s has freed it with all "
                      "others. Call that after the last use and the last free, or leave it out.",
                      at_site(a->made_at), at_site(a->freed_at));
    return format("\nThe allocation was made%s%s%s.", at_site(a->made_at),
                  a->freed_at != NULL ? ", and freed" : "", at_site(a->freed_at));
}

const char *allocation_history(const allocation *a)
{
    return a == NULL || a->role != NULL ? "" : format("%s%s", allocation_lines(a), pitch_text(a));
}

static const char *index_text(sim_dim3 index, sim_dim3 size)
{
    if (size.z > 1)
        return format("(%u, %u, %u)", index.x, index.y, index.z);
    return size.y > 1 ? format("(%u, %u)", index.x, index.y) : format("%u", index.x);
}

const char *thread_text(const launch_config *config, uint64_t block_number, unsigned thread)
{
    return format("block %s, thread %s",
                  index_text(block_index(config, block_number), config->grid_size),
                  index_text(coordinates(thread, config->block_size), config->block_size));
}

culprit culprit_of(const warp *w, const instruction *in, unsigned lane)
{
    return (culprit){w->block->launch, in, w->block->number, w->index * WARP_SIZE + lane};
}

/** Whether the instruction is Thrust's or CUB's own, in a launch whose line in the host is known.
 */
static bool is_in_library(culprit who)
{
    return who.in->source->where.file == NULL &&
           is_library_function(who.launch->config.program->routines[0].function) &&
           who.launch->operation != NULL &&
           host_site_line(who.launch->operation->site).file != NULL;
}

/** The user cannot change such a kernel, so the advice, which is the second line, is replaced. */
static const char *blame_library_call(const launch *l, const char *whole)
{
    const char *cause = text_replace(whole, format(" at %s", sim_location_text((location){0})), "");
    const char *advice = cause + strcspn(cause, "\n");
    const char *rest = *advice != '\0' ? advice + 1 + strcspn(advice + 1, "\n") : advice;

    return format("%s: in a kernel of the library that is called here:\n%.*s\nCheck the call's "
                  "arguments. Each range must be device memory of its full length, an input must "
                  "be filled, and an output may overlap it only if the library's manual says so.%s",
                  mention(l->device, host_site_line(l->operation->site)), (int)(advice - cause),
                  cause, rest);
}

/** " (called at gemm.cu:80)", or nothing; see mention_instruction(). */
static const char *call_text(device *d, const instruction *in)
{
    const statement *s = in->source;
    const bool is_wrapped = in->is_async || in->flow == FLOW_WARPGROUP ||
                            starts_with(or_empty(s->opcode.start), "mbarrier.");

    // With a `users_file`, the statement has the line of that call already.
    return is_wrapped && s->called_at.file != NULL && d->settings.users_file == NULL
               ? format(" (called at %s)", mention(d, s->called_at))
               : "";
}

const char *mention_instruction(device *d, const instruction *in)
{
    return format("%s%s", mention(d, in->source->where), call_text(d, in));
}

static void blame(culprit who, const char *cause, size_t *count)
{
    const launch *l = who.launch;
    const char *text =
        is_in_library(who)
            ? blame_library_call(l, cause)
            : format("%s: in %s, %s%s:\n%s", mention(l->device, who.in->source->where),
                     l->config.name, thread_text(&l->config, who.block_number, who.thread),
                     call_text(l->device, who.in), cause);

    ANNOUNCE(l, thread_blamed, &who, text);
    report(l->device, text, count);
}

static _Noreturn void end_launch(culprit who, const char *cause, sim_error error)
{
    device *d = who.launch->device;

    // If several host threads share the launch, only the first to fail says so.
    if (!atomic_exchange(&who.launch->team->has_failed, true)) {
        blame(who, cause, &d->reports.tally.faults);
        who.launch->team->error = error;
    }
    longjmp(who.launch->on_fault, 1);
}

/** Ends the launch for a fault whose cause a hazard has named already. */
static _Noreturn void end_launch_silently(launch *l, sim_error error)
{
    l->device->reports.tally.faults++;
    l->team->has_failed = true;
    l->team->error = error;
    longjmp(l->on_fault, 1);
}

void fault(const warp *w, const instruction *in, unsigned lane, sim_error error,
           const char *pattern, ...)
{
    launch *l = w->block->launch;

    if (l->sample != NULL && l->sample->may_fault_falsely)
        sample_give_up(l, "it cannot run on values that an earlier sample has left uncomputed. "
                          "Make its input on the host");
    if (l->has_pipeline_hazard && (error == SIM_LAUNCH_FAILURE || error == SIM_LAUNCH_TIMEOUT))
        end_launch_silently(l, error);
    FORMATTED(cause);
    // Observers report first, since an undefined value may be the cause of a wild address or an
    // endless loop. But a missed barrier (`SIM_LAUNCH_FAILURE`) is more likely the cause of an
    // undefined value, so it goes first if the launch gets only one report.
    if (l->device->settings.continues_after_hazards || error != SIM_LAUNCH_FAILURE)
        ANNOUNCE(l, launch_stops, l);
    end_launch(culprit_of(w, in, lane), cause, error);
}

void end_launch_if_explained(const warp *w, const instruction *in, sim_error error)
{
    launch *l = w->block->launch;
    sim_tally *tally = &l->device->reports.tally;
    const size_t hazards_before = tally->hazards;

    ANNOUNCE(l, launch_stops, l);
    if (tally->hazards > hazards_before && hazard_has_named(l->device, in->source->where))
        end_launch_silently(l, error);
}

bool hazard_is_new(device *d, location one, location other)
{
    report_log *log = &d->reports;

    for (size_t i = 0; i < log->hazard_pair_count; i++)
        for (int side = 0; side < 2; side++)
            if (is_same_line(log->hazard_pairs[i][side], one) &&
                is_same_line(log->hazard_pairs[i][!side], other))
                return false;
    if (d->settings.continues_after_hazards) // Otherwise each launch has only its first report.
        memcpy(APPEND(log->hazard_pairs, log->hazard_pair_count), (location[]){one, other},
               sizeof *log->hazard_pairs);
    return true;
}

bool hazard_has_named(const device *d, location where)
{
    for (size_t i = 0; i < d->reports.hazard_pair_count; i++)
        if (is_same_line(d->reports.hazard_pairs[i][0], where) ||
            is_same_line(d->reports.hazard_pairs[i][1], where))
            return true;
    return false;
}

void hazard(culprit who, const char *pattern, ...)
{
    device *d = who.launch->device;

    FORMATTED(cause);
    if (!d->settings.continues_after_hazards)
        end_launch(who, cause, SIM_LAUNCH_FAILURE);
    blame(who, cause, &d->reports.tally.hazards);
}

void pipeline_hazard(culprit who, const char *pattern, ...)
{
    launch *l = who.launch;
    const location where = who.in->source->where;

    if (l->device->settings.skips_checks)
        return;

    const bool is_new =
        hazard_is_new(l->device, where,
                      who.rival != NULL ? who.rival->in->source->where : (location){0}) &&
        !l->has_pipeline_hazard;
    l->has_pipeline_hazard = true;
    if (!is_new)
        return;
    FORMATTED(cause);
    hazard(who, "%s", cause);
}

void hazard_from_rehearsal(device *d, const char *text)
{
    report(d, text, &d->reports.tally.hazards);
}

void host_hazard(host_site *site, const char *pattern, ...)
{
    device *d = host_site_device(site);

    FORMATTED(cause);
    if (d->sticky_error != SIM_SUCCESS)
        return;
    report(d, with_line(d, host_site_line(site), cause), &d->reports.tally.hazards);
    if (!d->settings.continues_after_hazards)
        d->sticky_error = SIM_LAUNCH_FAILURE;
}

void require_whole_warp(const warp *w, const instruction *in, lanes active)
{
    if (active != ALL_LANES)
        fault(w, in, first_lane(active), SIM_LAUNCH_FAILURE,
              "not all lanes reach this matrix instruction: only 0x%08x do.\nIt is the work of a "
              "whole warp, so any condition around it must be the same for all 32 threads.",
              active);
}
