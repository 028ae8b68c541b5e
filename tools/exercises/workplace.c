#include "exercises/workplace.h"

#include "host/process.h"
#include "toolchain/own_program.h"
#include "toolchain/simulated_toolkit.h"

#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

path workplace_file(const workplace *w, const char *name)
{
    return path_of("%s/%s", w->folder.chars, name);
}

workplace workplace_make(void)
{
    workplace w = {scratch_folder()};

    w.wrapper = workplace_file(&w, "wrapper.cu");
    w.dependencies = workplace_file(&w, "dependencies");
    w.log = workplace_file(&w, "log");
    return w;
}

void workplace_take_log(const workplace *w, char *text, size_t size, bool only_the_end)
{
    enum { END_BYTES = 2048 };
    FILE *log = fopen(w->log.chars, "r");
    size_t length = strlen(text);
    message line;

    if (log == NULL)
        return;
    if (only_the_end && fseek(log, -END_BYTES, SEEK_END) == 0)
        (void)!fgets(line.chars, sizeof line, log); // What is left of a line that was cut.
    while (fgets(line.chars, sizeof line, log) != NULL && length + strlen(line.chars) < size)
        if (strstr(line.chars, w->wrapper.chars) == NULL)
            length += sprintf(text + length, "%s", from_current_folder(line.chars));
    fclose(log);
    unlink(w->log.chars);
}

/** Empty if there is none. */
static message first_line_with(const workplace *w, const char *text)
{
    FILE *log = fopen(w->log.chars, "r");
    message line, found = {0};

    while (log != NULL && found.chars[0] == '\0' && fgets(line.chars, sizeof line, log) != NULL) {
        line.chars[strcspn(line.chars, "\n")] = '\0';
        if (strstr(line.chars, text) != NULL)
            found = message_of("%s", from_current_folder(line.chars));
    }
    if (log != NULL)
        fclose(log);
    return found;
}

/** `extra_flag` goes to nvcc after the usual flags, unless it is NULL. */
static int compile(const workplace *w, const char *file, const char *object, const exercise *e,
                   int arch, const char *extra_flag, limits l)
{
    path solution = exercise_source(e);

    // A starter's variables are unused until its gaps are filled, and a file may have a main of
    // its own for './course sim'.
    return confine_run(
        ARGUMENTS(
            "env", path_of("TMPDIR=%s", w->folder.chars).chars, "LC_ALL=C", getenv("CUDACXX"),
            label_of("-arch=sm_%d", arch).chars, COURSE_DIALECT, SIMULATOR_FLAGS,
            "--default-stream=per-thread", "--diag-suppress=177,550", "-Dmain=own_main",
            label_of("-DSTEP_ID=\"%s%s\"", is_instructors_own(e) ? "own/" : "", e->id.chars).chars,
            "-I", dirname(solution.chars), "-I", path_of("%s/common", course_root()).chars, "-MD",
            "-MF", w->dependencies.chars, "-c", file, "-o", workplace_file(w, object).chars,
            extra_flag),
        w->log.chars, l);
}

/**
 * The flag for `__device__` lambdas doubles a small file's compile time, and few files need it. So
 * it is added only for a second try, after a first without it has failed.
 */
static int compile_step(const workplace *w, const exercise *e, int arch, limits l)
{
    const int status = compile(w, w->wrapper.chars, "step.o", e, arch, NULL, l);

    if (status == 0 || status == RAN_OUT_OF_TIME)
        return status;
    unlink(w->log.chars); // The student sees only the second try's errors.
    return compile(w, w->wrapper.chars, "step.o", e, arch, WITH_DEVICE_LAMBDAS, l);
}

message workplace_compile(workplace *w, const char *file, const exercise *e, int arch, limits l)
{
    const path reference = path_of("%s/reference.c", e->folder.chars);

    if (is_instructors_own(e) && compile(w, reference.chars, "reference.o", e, arch, NULL, l) != 0)
        return message_of("the exercise's own reference does not compile: %s",
                          first_line_with(w, " error").chars);
    if (fnmatch("*.c", exercise_source(e).chars, 0) == 0) // A step for the CPU.
        w->wrapper = workplace_file(w, "wrapper.c");

    const message refusal = wrapper_write(file, w->wrapper.chars, &w->source);
    if (refusal.chars[0] != '\0')
        return refusal;

    const int status = compile_step(w, e, arch, l);
    if (status == RAN_OUT_OF_TIME)
        return message_of("it did not compile within %u s", l.wall_seconds);
    if (status != 0)
        return message_of("it does not compile: %s", first_line_with(w, " error").chars);

    // The file's globals become its own, so that they may have a name that the grader uses too.
    confine_run(ARGUMENTS("objcopy", "--wildcard", "-G", "_*", "-G", "DW.*",
                          workplace_file(w, "step.o").chars),
                w->log.chars, l);
    return (message){0};
}

message workplace_link(const workplace *w, const exercise *e, const build *b, const char *archive,
                       const char *program, limits l)
{
    const path reference = workplace_file(w, "reference.o");

    if (confine_run(ARGUMENTS("env", "LC_ALL=C", "g++", "-o", program,
                              workplace_file(w, "step.o").chars,
                              path_of("@%s/%s.link", b->folder.chars, archive).chars,
                              is_instructors_own(e) ? reference.chars : NULL),
                    w->log.chars, l) == 0)
        return (message){0};

    const message missing = first_line_with(w, "undefined reference to `");
    return missing.chars[0] == '\0' ? message_of("it does not link")
                                    : message_of("neither the file nor the simulator has %s",
                                                 strrchr(missing.chars, '`'));
}
