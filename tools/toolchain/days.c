#include "toolchain/days.h"

#include "driver/step_id.h"
#include "host/fail.h"
#include "host/memory.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool is_starter_file(const char *file)
{
    return fnmatch("*" STARTER_EXTENSION, file, 0) == 0;
}

static int is_day_folder(const struct dirent *entry)
{
    return fnmatch("day[0-9][0-9]_*", entry->d_name, 0) == 0;
}

day_list select_days(const char *typed)
{
    const label id = step_id_normalise(typed != NULL ? typed : "");
    struct dirent **folders = NULL;
    const int count = scandir(course_root(), &folders, is_day_folder, alphasort);
    day_list days = {0};
    message known = {0};

    for (int i = 0; i < count; i++) {
        const label day = label_of("%.5s", folders[i]->d_name);

        known = message_of("%s %s", known.chars, day.chars);
        if (typed == NULL || starts_with(id.chars, day.chars))
            *APPEND(days.names, days.count) = day;
        free(folders[i]);
    }
    free(folders);
    if (days.count == 0)
        fail(EXIT_BAD_INPUT, "there is no step '%s'. An ID looks like day15/fwt/04; the days are%s",
             typed, known.chars);
    return days;
}

static int by_name(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static bool is_handout(void)
{
    return access(path_of("%s/tests", course_root()).chars, F_OK) != 0;
}

glob_t find_steps(const char *typed)
{
    const label id = step_id_normalise(typed);
    label day = {0}, track = {"*"}, number = {"[0-9][0-9]"};
    glob_t files = {0};

    if (sscanf(id.chars, "%5s/%79[^/]/%2s", day.chars, track.chars, number.chars) < 1 ||
        glob(path_of("%s/%s_*/%s/%s_*{.c,.cu," STARTER_EXTENSION "}",
                     glob_escaped(course_root()).chars, day.chars, track.chars, number.chars)
                 .chars,
             GLOB_BRACE, NULL, &files) != 0)
        fail(EXIT_BAD_INPUT, "there is no step '%s'. An ID looks like day15/fwt/04%s", typed,
             is_handout() ? ".\nA handout leaves out the steps that would give an answer away"
                          : "");
    qsort(files.gl_pathv, files.gl_pathc, sizeof *files.gl_pathv, by_name);
    return files;
}

path file_of_step(const char *typed)
{
    glob_t files = find_steps(typed);
    const path file = path_of("%s", files.gl_pathv[0]);
    const size_t count = files.gl_pathc;

    globfree(&files);
    if (count > 1)
        fail(EXIT_BAD_INPUT, "'%s' is %zu steps, and here it must be one step", typed, count);
    return file;
}
