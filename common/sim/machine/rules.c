#include "sim/machine/rules.h"

#include "sim/machine/report.h"

#include <stdarg.h>

void report_broken_rule(const warp *w, const instruction *in, unsigned lane, const char *pattern,
                        ...)
{
    device *d = device_of(w);
    va_list arguments;

    if (d->settings.skips_checks || !hazard_is_new(d, in->source->where, in->source->where))
        return;
    va_start(arguments, pattern);
    const char *cause = vformat(pattern, arguments);
    va_end(arguments);
    hazard(culprit_of(w, in, lane), "%s", cause);
}

unsigned spaces_reached_through(state_space space)
{
    // A card keeps constants and a kernel's arguments in global memory, and the parameters of other
    // functions in local memory.
    static const unsigned reached[] = {
        [GENERIC] = IN_GLOBAL | IN_CONSTANT | IN_SHARED | IN_LOCAL | IN_ARGUMENTS,
        [GLOBAL] = IN_GLOBAL | IN_CONSTANT | IN_ARGUMENTS,
        [CONSTANT] = IN_CONSTANT,
        [SHARED] = IN_SHARED,
        [LOCAL] = IN_LOCAL,
        [PARAMETER] = IN_ARGUMENTS | IN_LOCAL,
    };

    return reached[space];
}

static const char *const space_names[] = {[GLOBAL] = "global",
                                          [CONSTANT] = "constant",
                                          [SHARED] = "shared",
                                          [LOCAL] = "local",
                                          [PARAMETER] = "parameter"};

static const char *advice_on(const warp_access *a, state_space found, unsigned allowed)
{
    const span opcode = a->in->source->opcode;

    if (a->kind != READS && found == CONSTANT)
        return "A kernel can only read __constant__ memory. Declare the variable __device__, or "
               "set it from the host with cudaMemcpyToSymbol.";
    if (a->kind != READS && found == PARAMETER)
        return "A kernel can only read a __grid_constant__ argument. Change a copy of it.";
    if (a->in->is_non_coherent)
        return "__ldg() can only read global memory. Use a plain read here.";
    if ((a->in->flags & IS_ATOMIC) && found == LOCAL)
        return "Atomics do not work on a thread's own variables. If other threads are to share "
               "this one, put it in shared or global memory. Otherwise update it without an "
               "atomic.";
    if ((allowed & IN_GLOBAL) && (allowed & IN_SHARED))
        return format("'%.*s' needs an address in global or shared memory.", opcode.length,
                      opcode.start);
    return format("'%.*s' needs an address in %s memory.", opcode.length, opcode.start,
                  space_names[__builtin_ctz(allowed)]);
}

void report_wrong_space(const warp_access *a, int part, unsigned allowed)
{
    const extent *e = &a->parts[part].extent;
    const int lane = first_lane(a->parts[part].members);
    const state_space found = space_of_extent(e);
    const char *cause = format("wrong kind of memory: this %s %s, which is in %s memory.\n%s",
                               a->kind == READS     ? "reads"
                               : a->kind == UPDATES ? "updates"
                                                    : "writes",
                               extent_place(e, a->addresses[lane]), space_names[found],
                               advice_on(a, found, allowed));

    // An H100 runs through a store to constant memory, and a scalar atomic on local memory.
    if ((a->in->is_plain_access && a->kind == WRITES && found == CONSTANT) ||
        (a->kind == UPDATES && allowed == (IN_GLOBAL | IN_SHARED) && found == LOCAL))
        report_broken_rule(a->warp, a->in, lane, "%s", cause);
    else
        fault(a->warp, a->in, thread_lane(a, lane), SIM_ILLEGAL_ADDRESS, "%s", cause);
}
