#include "exercises/includes.h"

#include "host/memory.h"
#include "toolchain/source.h"

#include <fnmatch.h>
#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#define HEADERS "*.{h,hh,hpp,cuh,inc,inl}"

label day_solved_by(const char *header)
{
    return label_of("%.5s", text_after(header, "A test holds this text to ").chars);
}

static bool is_solution(const exercise *e, const char *file)
{
    static const char *const patterns[] = {"/day*/[0-9][0-9]_*", "/day20_fused/lib/*", "/tests/*",
                                           "/teaching/*/solution.cu"};

    if (is_instructors_own(e) && is_same_file(file, exercise_source(e).chars))
        return true;
    if (!is_within(file, course_root()))
        return false;

    const char *in_course = file + strlen(course_root());
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], in_course, 0) == 0)
            return true;
    return starts_with(in_course, "/common/kernels/") && !is_instructors_own(e) &&
           strncmp(day_solved_by(file).chars, e->id.chars, strlen("day15")) >= 0;
}

void includes_allow_headers(sandbox *box, const exercise *e)
{
    static const char pattern[] =
        "{common/{driver,host,step,timing,tracks,verify},{common/kernels,day*,day*/*}/" HEADERS "}";
    glob_t headers = {0};

    glob(path_of("%s/%s", glob_escaped(course_root()).chars, pattern).chars, GLOB_BRACE, NULL,
         &headers);
    for (size_t i = 0; i < headers.gl_pathc; i++)
        if (!is_solution(e, headers.gl_pathv[i]))
            sandbox_allow(box, headers.gl_pathv[i]);
    globfree(&headers);
    if (is_instructors_own(e))
        sandbox_allow_matches(box, e->folder.chars, HEADERS);
}

void includes_allow_loose_file(sandbox *box, const char *file)
{
    path folder = path_of("%s", file);

    sandbox_allow(box, file);
    sandbox_allow_matches(box, dirname(folder.chars), HEADERS);
}

/** A line has one path, with a backslash before each space in it and another at its end. */
static path named_in(const char *line)
{
    path name = {0};
    size_t length = 0;

    for (line += indent_of(line); *line != '\0' && *line != ' ' && length + 1 < sizeof name;
         line++) {
        line += line[0] == '\\' && line[1] != '\0';
        name.chars[length++] = *line;
    }
    return name;
}

void includes_allow_listed(sandbox *box, const char *dependencies)
{
    source list = source_read(dependencies);

    for (size_t i = 1; i < list.count; i++)
        sandbox_allow(box, named_in(list.lines[i]).chars);
    source_free(&list);
}

path includes_find_forbidden(const sandbox *box, const exercise *e, const char *dependencies,
                             const char *own_file)
{
    source list = source_read(dependencies);
    path found = {0}, real;

    for (size_t i = 1; i < list.count && found.chars[0] == '\0'; i++) {
        if (realpath(named_in(list.lines[i]).chars, real.chars) == NULL ||
            strcmp(real.chars, own_file) == 0)
            continue;
        if (is_solution(e, real.chars) ||
            (fnmatch("*.cu", real.chars, FNM_CASEFOLD) == 0 && !sandbox_has(box, real.chars)))
            found = real;
    }
    source_free(&list);
    return found;
}
