#include "sim/machine/report.h"

#include "sim/sim.h"

#include <stdarg.h>
#include <stdio.h>

static message last_report;
static bool is_quiet;

void sim_keep_reports(void)
{
    is_quiet = true;
}

const char *sim_report(void)
{
    return last_report.chars[0] != '\0' ? last_report.chars : NULL;
}

void report_problem(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(last_report.chars, sizeof last_report.chars, format, arguments);
    va_end(arguments);
    if (!is_quiet) {
        fflush(stdout);
        fprintf(stderr, "%s\n", last_report.chars);
    }
}

static label index_text(uint3 index, dim3 size)
{
    if (size.z > 1)
        return label_of("(%u, %u, %u)", index.x, index.y, index.z);
    return size.y > 1 ? label_of("(%u, %u)", index.x, index.y) : label_of("%u", index.x);
}

void fault(const warp *w, const instruction *in, unsigned lane, cudaError_t error,
           const char *format, ...)
{
    grid *g = w->block->grid;
    const launch *l = &g->launch;
    const uint3 thread = coordinates(w->index * WARP_SIZE + lane, l->block_size);
    message cause;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause.chars, sizeof cause.chars, format, arguments);
    va_end(arguments);
    report_problem("%s:%u: in %s, block %s, thread %s:\n%s",
                   in->where.file != NULL ? from_current_folder(in->where.file)
                                          : "(no line information)",
                   in->where.line, l->name, index_text(w->block->index, l->grid_size).chars,
                   index_text(thread, l->block_size).chars, cause.chars);
    g->error = error;
    longjmp(g->on_fault, 1);
}
