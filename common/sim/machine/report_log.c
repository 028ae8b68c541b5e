#include "sim/machine/report_log.h"

#include "host/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/** A program in a loop can draw reports without end. */
enum { MAX_LOGGED = 200 };

static report_list logged;

/** The last few, in a ring. */
static struct {
    location where;
    message words;
} mentions[MAX_NAMED_LINES];
static size_t mention_count;

void report_log_mention(location where, const char *words)
{
    mentions[mention_count % MAX_NAMED_LINES].where = where;
    mentions[mention_count++ % MAX_NAMED_LINES].words = message_of("%s", words);
}

/** "a.cu:1" is not named by "a.cu:12". */
static const char *find_mention(const char *text, const char *words)
{
    const char *found = strstr(text, words);

    while (found != NULL && isdigit((unsigned char)found[strlen(words)]))
        found = strstr(found + 1, words);
    return found;
}

void report_log_add(const char *kind, const message *text)
{
    if (logged.count == MAX_LOGGED)
        return;

    logged_report *r = APPEND(logged.reports, logged.count);
    *r = (logged_report){kind, *text};
    for (size_t i = 0; i < MAX_NAMED_LINES && i < mention_count; i++) {
        const char *found = find_mention(text->chars, mentions[i].words.chars);

        if (found == NULL)
            continue;
        r->lines[r->line_count++] = found == text->chars ? r->lines[0] : mentions[i].where;
        if (found == text->chars)
            r->lines[0] = mentions[i].where;
    }
}

const report_list *report_log(void)
{
    return &logged;
}

void report_log_clear(void)
{
    free(logged.reports);
    logged = (report_list){0};
}
