#include "driver/step_id.h"

#include "host/paths.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

const char *step_id_normalise(const char *text)
{
    static const char form[] = "(^|/)(day[0-9]{2})(_[a-z]+)?((/[a-z]+)(/"
                               "([0-9]{1,2})(_[a-z0-9_]+(\\.cu?|\\.starter)?)?)?)?/*$";
    enum { DAY = 2, TRACK = 5, NUMBER = 7, GROUPS };
    regmatch_t group[GROUPS];
    regex_t pattern;

    if (real_path(text) != NULL) // So that "fwt" and "." work inside a day's folder.
        text = real_path(text);
    regcomp(&pattern, form, REG_EXTENDED);
    const bool matches = regexec(&pattern, text, GROUPS, group, 0) == 0;
    regfree(&pattern);
    if (!matches)
        return "";

    const char *id =
        format("%.*s", (int)(group[DAY].rm_eo - group[DAY].rm_so), text + group[DAY].rm_so);
    if (group[TRACK].rm_so >= 0)
        id = format("%s%.*s", id, (int)(group[TRACK].rm_eo - group[TRACK].rm_so),
                    text + group[TRACK].rm_so);
    if (group[NUMBER].rm_so >= 0)
        id = format("%s/%02ld", id, strtol(text + group[NUMBER].rm_so, NULL, 10));
    return id;
}

const char *day_of(const char *id)
{
    return format("%.*s", (int)strcspn(id, "/_"), id);
}

bool names_challenges(const char *id)
{
    return strstr(id, "/challenges") != NULL;
}

bool step_id_selects(const char *id, const char *step_id)
{
    return *id != '\0' && is_within(step_id, id);
}
