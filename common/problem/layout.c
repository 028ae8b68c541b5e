#include "problem/layout.h"

#include "host/fail.h"
#include "host/memory.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

void problem_mistake(const char *file, int line, const char *mistake)
{
    fail_machine("%s:%d: %s", from_current_folder(file), line, mistake);
}

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE};
static struct sigaction handlers_before[COUNT_OF(crashes)];
static const char *running_function;

static void blame_reference(int signal_number)
{
    // Not fail_machine(): an answer that has damaged the host's memory must not stop a whole class.
    fail(EXIT_FAILED, "%s:%d: the function '%s' of this problem has crashed: %s",
         from_current_folder(the_reference.file), the_reference.line, running_function,
         strsignal(signal_number));
}

void reference_enter(const char *function)
{
    running_function = function;
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &(struct sigaction){.sa_handler = blame_reference},
                  &handlers_before[i]);
}

void reference_leave(void)
{
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &handlers_before[i], NULL);
}

/** The layout to which problem_add_field() adds, or NULL outside the reference's `describe`. */
static job_layout *being_described;

static const char *mistake_in(const job_layout *l, const job_field *added)
{
    if (l == NULL)
        return "fields can be added only in the function 'describe'";
    if ((uintptr_t)added->field - (uintptr_t)l->job >= the_reference.job_bytes)
        return format("'%s' is no field of the job", added->name);
    for (size_t i = 0; i < l->field_count; i++)
        if (l->fields[i].field == added->field)
            return format("'%s' was added on line %d already", added->name, l->fields[i].line);
    if (added->is_judged && the_reference.judge == NULL)
        return format("'%s' is to be judged, and PROBLEM names no 'judge'", added->name);
    if (is_output(added) && !added->is_judged && the_reference.compute == NULL)
        return format("'%s' is to be compared, and PROBLEM names no 'compute'", added->name);
    return added->error >= 0 && added->error < 1 ? NULL : "an error must be between 0 and 1";
}

void problem_add_field(job_field added)
{
    const char *mistake = mistake_in(being_described, &added), *arrow = strstr(added.name, "->");

    if (mistake != NULL)
        problem_mistake(added.file, added.line, mistake);
    if (arrow != NULL) // An answer gets its job by value.
        added.name = format("job.%s", arrow + strlen("->"));
    *APPEND(being_described->fields, being_described->field_count) = added;
}

job_layout layout_describe(const size_t *size)
{
    job_layout l = {allocate(1, the_reference.job_bytes)};
    double largest = 1, moved_bytes = 0;
    bool has_output = false;

    being_described = &l;
    reference_enter("describe");
    l.work = the_reference.describe(l.job, size);
    reference_leave();
    being_described = NULL;

    l.work.rows += l.work.rows == 0;
    for (const job_field *f = l.fields; f < l.fields + l.field_count; f++) {
        if (is_output(f) && f->count % l.work.rows != 0)
            problem_mistake(f->file, f->line,
                            format("the %zu elements of %s do not split into %zu rows", f->count,
                                   f->name, l.work.rows));
        has_output |= is_output(f);
        moved_bytes += (double)bytes_in_field(f) * (is_read(f) + is_output(f));
        if (f->role != WORKSPACE_ARRAY)
            largest = fmax(largest, (double)f->count);
    }
    if (!has_output)
        problem_mistake(the_reference.file, the_reference.line, "'describe' adds no output");
    if (l.work.operations == 0)
        l.work.operations = largest;
    if (l.work.moved_bytes == 0)
        l.work.moved_bytes = moved_bytes;
    return l;
}

void layout_free(job_layout *l)
{
    free(l->job);
    free(l->fields);
}
