#include "problem/rehearsal.h"

#include "host/memory.h"
#include "problem/layout.h"
#include "problem/values.h"
#include "tracks/stated.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/** The pages of one array. The last of them cannot be touched. */
typedef struct {
    char *start;
    size_t usable_bytes;
} fenced_pages;

static job_layout layout;
static fenced_pages *pages; /**< One for each field. */
static size_t page_bytes;
static const char *running_function;

static void explain_crash(int signal_number, siginfo_t *crash, void *context)
{
    (void)context;
    for (size_t i = 0; i < layout.field_count; i++) {
        const job_field *f = &layout.fields[i];
        const uintptr_t offset = (uintptr_t)crash->si_addr - (uintptr_t)pages[i].start;

        if (pages[i].start == NULL || offset >= pages[i].usable_bytes + page_bytes)
            continue;
        problem_mistake(
            f->file, f->line,
            offset < pages[i].usable_bytes
                ? format("'%s' writes %s, which is listed as an input", running_function, f->name)
                : format("'%s' goes past the %zu elements of %s", running_function, f->count,
                         f->name));
    }
    problem_mistake(the_reference.file, the_reference.line,
                    format("'%s' has crashed: %s. Does 'describe' list every array that it uses? "
                           "'adapt_input' gets no outputs",
                           running_function, strsignal(signal_number)));
}

static void *give_array(size_t i)
{
    const job_field *f = &layout.fields[i];
    const size_t usable = (bytes_in_field(f) / page_bytes + 1) * page_bytes;

    pages[i] = (fenced_pages){allocate_shared(usable + page_bytes), usable};
    mprotect(pages[i].start + usable, page_bytes, PROT_NONE);
    return *(void **)field_in(&layout, f, layout.job) = pages[i].start + usable - bytes_in_field(f);
}

static bool has_only_zeros(const job_field *f)
{
    const char *bytes = values_in(&layout, f, layout.job);

    return f->count == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, bytes_in_field(f) - 1) == 0);
}

static void run_reference(void)
{
    bool has_input = false, has_result = false;

    for (size_t i = 0; i < layout.field_count; i++) {
        const job_field *f = &layout.fields[i];

        has_input |= is_read(f);
        if (!is_read(f))
            continue;
        // Filling a page at a time starts no threads, which the driver's later fork() would lose.
        give_array(i);
        for (size_t done = 0; done < pages[i].usable_bytes; done += page_bytes)
            values_randomise(f->type, pages[i].start + done, page_bytes / f->type.bytes,
                             random_bits(i, done));
    }
    running_function = "adapt_input";
    if (the_reference.adapt_input != NULL)
        the_reference.adapt_input(layout.job, 0, &(random_stream){0});
    if (the_reference.compute == NULL)
        return;

    for (size_t i = 0; i < layout.field_count; i++) {
        if (layout.fields[i].role == OUTPUT_ARRAY)
            give_array(i);
        if (layout.fields[i].role == INPUT_ARRAY)
            mprotect(pages[i].start, pages[i].usable_bytes, PROT_READ);
    }
    running_function = "compute";
    for (size_t row = 0; row < layout.work.rows; row++)
        the_reference.compute(layout.job, row);
    for (const job_field *f = layout.fields; f < layout.fields + layout.field_count; f++)
        has_result |= is_output(f) && !has_only_zeros(f);
    if (has_input && !has_result)
        problem_mistake(the_reference.file, the_reference.line,
                        "'compute' gives nothing but zeros at the counted shape. Is every scalar "
                        "of the job set?");
}

void rehearse_reference(void)
{
    struct sigaction before;

    layout = layout_describe(the_stated.counted);
    pages = allocate(layout.field_count, sizeof *pages);
    page_bytes = sysconf(_SC_PAGESIZE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = explain_crash, .sa_flags = SA_SIGINFO},
              &before);
    run_reference();
    sigaction(SIGSEGV, &before, NULL);
    for (size_t i = 0; i < layout.field_count; i++)
        if (pages[i].start != NULL)
            munmap(pages[i].start, pages[i].usable_bytes + page_bytes);
    free(pages);
    layout_free(&layout);
}
