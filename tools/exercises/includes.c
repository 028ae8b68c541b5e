#include "exercises/includes.h"

#include "driver/step_id.h"
#include "host/memory.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define HEADERS "*.{h,hh,hpp,cuh,inc,inl}"

const char *step_solved_by(const char *header)
{
    const words pairs = course_facts("finished_kernel");

    for (size_t i = 0; i + 1 < pairs.count; i += 2)
        if (strcmp(name_of(header), format("%s.cuh", pairs.at[i])) == 0)
            return pairs.at[i + 1];
    return NULL;
}

static bool is_solution(const exercise *e, const char *file)
{
    static const char *const patterns[] = {"/day*/[0-9][0-9]_*", "/day*/lib/*", "/tests/*",
                                           "/teaching/*/solution.cu"};

    if (is_problem(e) && is_same_file(file, exercise_source(e)))
        return true;
    if (is_challenge(e) && is_within(file, e->folder))
        return fnmatch("*.cu", file, 0) == 0;
    if (!is_within(file, course_root()))
        return false;

    const char *in_course = file + strlen(course_root());
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], in_course, 0) == 0)
            return true;
    return starts_with(in_course, "/common/kernels/") && !is_custom_problem(e) &&
           step_solved_by(file) != NULL && strcmp(day_of(step_solved_by(file)), day_of(e->id)) >= 0;
}

void includes_allow_headers(sandbox *box, const exercise *e)
{
    static const char pattern[] = "{common/{driver,host,problem,step,timing,tracks,verify},{common/"
                                  "kernels,day*,day*/*}/" HEADERS "}";
    const words headers = find_paths(course_root(), pattern);

    for (size_t i = 0; i < headers.count; i++)
        if (!is_solution(e, headers.at[i]))
            sandbox_allow(box, headers.at[i]);
    if (is_problem(e))
        sandbox_allow_matches(box, e->folder, HEADERS);
}

void includes_allow_loose_file(sandbox *box, const char *file)
{
    sandbox_allow(box, file);
    sandbox_allow_matches(box, folder_of(file), HEADERS);
}

/** The path in a line of nvcc's dependency file, in which a backslash escapes each space. */
static const char *named_in(const char *line)
{
    text_builder name;

    text_begin(&name);
    for (line += indent_of(line); *line != '\0' && *line != ' '; line++) {
        line += line[0] == '\\' && line[1] != '\0';
        fputc(*line, name.stream);
    }
    return text_end(&name);
}

void includes_allow_listed(sandbox *box, const char *dependencies)
{
    const source list = source_read(dependencies);

    for (size_t i = 1; i < list.count; i++)
        sandbox_allow(box, named_in(list.lines[i]));
}

const char *includes_find_library(const char *dependencies)
{
    static const char *const libraries[][2] = {{"*/cub/device/*", "CUB"},
                                               {"*/cub/block/*", "CUB"},
                                               {"*/cub/warp/*", "CUB"},
                                               {"*/thrust/*", "Thrust"},
                                               {"*/cublas*.h", "cuBLAS"}};
    const source list = source_read(dependencies);

    for (size_t k = 0; k < COUNT_OF(libraries); k++)
        for (size_t i = 1; i < list.count; i++)
            if (fnmatch(format("*/include%s", libraries[k][0]), named_in(list.lines[i]), 0) == 0)
                return libraries[k][1];
    return "";
}

const char *includes_find_forbidden(const sandbox *box, const exercise *e, const char *dependencies,
                                    const char *submitted)
{
    const source list = source_read(dependencies);

    for (size_t i = 1; i < list.count; i++) {
        const char *real = real_path(named_in(list.lines[i]));

        if (real == NULL || strcmp(real, submitted) == 0)
            continue;
        if (is_solution(e, real) ||
            (fnmatch("*.cu", real, FNM_CASEFOLD) == 0 && !sandbox_has(box, real)))
            return real;
    }
    return "";
}
