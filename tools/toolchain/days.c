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
    glob_t folders = find_files(course_root(), "day[0-9][0-9]_*");
    words days = {0};

    for (size_t i = 0; i < folders.gl_pathc; i++) {
        const char *day = day_of(name_of(folders.gl_pathv[i]));

        known = format("%s %s", known, day);
        if (typed == NULL || starts_with(id, day))
            WORDS_ADD(&days, day);
    }
    globfree(&folders);
    if (days.count == 0)
        fail(EXIT_BAD_INPUT, "there is no step '%s'. An ID looks like day15/fwt/04; the days are%s",
             typed, known);
    return days;
}

static int by_name(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static bool is_handout(void)
{
    return access(format("%s/tests", course_root()), F_OK) != 0;
}

glob_t find_steps(const char *typed)
{
    const words parts = words_split(step_id_normalise(typed), "/");
    glob_t files = find_files(course_root(), format("%s_*/%s/%s_*{.c,.cu," STARTER_EXTENSION "}",
                                                    parts.count > 0 ? parts.at[0] : "",
                                                    parts.count > 1 ? parts.at[1] : "*",
                                                    parts.count > 2 ? parts.at[2] : "[0-9][0-9]"));

    if (parts.count == 0 || files.gl_pathc == 0)
        fail(EXIT_BAD_INPUT, "there is no step '%s'. An ID looks like day15/fwt/04%s", typed,
             is_handout() ? ".\nA handout leaves out the steps that would give an answer away"
                          : "");
    qsort(files.gl_pathv, files.gl_pathc, sizeof *files.gl_pathv, by_name);
    return files;
}

const char *file_of_step(const char *typed)
{
    glob_t files = find_steps(typed);
    const char *file = format("%s", files.gl_pathv[0]);
    const size_t count = files.gl_pathc;

    globfree(&files);
    if (count > 1)
        fail(EXIT_BAD_INPUT, "'%s' is %zu steps, and here it must be one step", typed, count);
    return file;
}

const char *script_of_a_day(const char *name)
{
    glob_t files = find_files(course_root(), format("day[0-9][0-9]_*/%s", name));
    const char *script = files.gl_pathc > 0 ? format("%s", files.gl_pathv[0]) : name;

    globfree(&files);
    return script;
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
