#include "sim/machine/report_log.h"

#include "host/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/** A program in a loop can cause reports without end. */
enum { MAX_LOGGED = 200 };

const char *sim_location_text(location where)
{
    return where.file != NULL ? format("%s:%u", from_current_folder(where.file), where.line)
                              : "(no line information)";
}

bool is_same_line(location a, location b)
{
    return a.line == b.line &&
           (a.file == b.file || (a.file != NULL && b.file != NULL && strcmp(a.file, b.file) == 0));
}

/** Like `strstr`, but does not find "a.cu:1" in "a.cu:12". */
static const char *find_mention(const char *text, const char *words)
{
    const char *found = strstr(text, words);

    while (found != NULL && isdigit((unsigned char)found[strlen(words)]))
        found = strstr(found + 1, words);
    return found;
}

void report_log_add(report_log *log, const char *kind, const char *text)
{
    if (log->report_count == MAX_LOGGED)
        return;

    logged_report *r = APPEND(log->reports, log->report_count);
    *r = (logged_report){kind, text};
    for (size_t i = 0; i < MAX_NAMED_LINES && i < log->mention_count; i++) {
        const char *found = find_mention(text, sim_location_text(log->mentions[i]));

        if (found == NULL)
            continue;
        r->lines[r->line_count++] = found == text ? r->lines[0] : log->mentions[i];
        if (found == text)
            r->lines[0] = log->mentions[i];
    }
}

void report_log_free(report_log *log)
{
    free(log->hazard_pairs);
    free(log->notes);
    free(log->reports);
}
