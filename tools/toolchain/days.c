#include "toolchain/days.h"

#include "driver/step_id.h"
#include "host/fail.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool is_starter_file(const char *file)
{
    return fnmatch("*" STARTER_EXTENSION, file, 0) == 0;
}

words select_days(const char *typed)
{
    const char *id = step_id_normalise(or_empty(typed)), *known = "";
    const words folders = find_paths(course_root(), "day[0-9][0-9]_*");
    words days = {0};

    for (size_t i = 0; i < folders.count; i++) {
        const char *day = day_of(name_of(folders.at[i]));

        known = format("%s %s", known, day);
        if (typed == NULL || starts_with(id, day))
            WORDS_ADD(&days, day);
    }
    if (days.count == 0)
        fail(EXIT_BAD_INPUT, "there is no step '%s'. An ID looks like day15/fwt/04; the days are%s",
             typed, known);
    return days;
}

static int by_name(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

bool is_handout(void)
{
    return access(format("%s/tests", course_root()), F_OK) != 0;
}

words find_steps(const char *typed)
{
    const words parts = words_split(step_id_normalise(typed), "/");
    const words files = find_paths(
        course_root(),
        format("%s_*/%s/%s_*{.c,.cu," STARTER_EXTENSION "}", parts.count > 0 ? parts.at[0] : "",
               parts.count > 1 ? parts.at[1] : "*", parts.count > 2 ? parts.at[2] : "[0-9][0-9]"));

    if (parts.count == 0 || files.count == 0)
        fail(EXIT_BAD_INPUT, "there is no step '%s'. An ID looks like day15/fwt/04%s", typed,
             is_handout() ? ".\nA handout leaves out the steps that would give an answer away"
                          : "");
    qsort((void *)files.at, files.count, sizeof *files.at, by_name);
    return files;
}

const char *file_of_step(const char *typed)
{
    const words files = find_steps(typed);

    if (files.count > 1)
        fail(EXIT_BAD_INPUT, "'%s' is %zu steps, and here it must be one step", typed, files.count);
    return files.at[0];
}

const char *script_of_a_day(const char *name)
{
    const words files = find_paths(course_root(), format("day[0-9][0-9]_*/%s", name));

    return files.count > 0 ? files.at[0] : name;
}

words course_facts(const char *kind)
{
    const char *name = format("%s/common/course.txt", course_root());
    FILE *file = fopen(name, "r");
    words values = {0};
    char *line = NULL;
    size_t room = 0;

    if (file == NULL)
        fail(EXIT_FAILED, "cannot read '%s'", name);
    while (getline(&line, &room, file) >= 0)
        if (starts_with(line, format("%s:", kind)))
            words_add_all(&values, words_split(line + strlen(kind) + 1, " \r\n").at);
    free(line);
    fclose(file);
    return values;
}
