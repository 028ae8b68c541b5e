#include "exercises/workplace.h"

#include "exercises/includes.h"
#include "exercises/migration.h"
#include "host/fail.h"
#include "host/process.h"
#include "toolchain/own_program.h"
#include "toolchain/simulated_toolkit.h"
#include "toolchain/words.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/**
 * nvcc reads `<cmath>` three times, and C++17's Bessel functions and their kin take a quarter of a
 * small file's time. No exercise needs them, so their header is marked as read.
 */
#define WITHOUT_SPECIAL_FUNCTIONS "-D_GLIBCXX_BITS_SPECFUN_H"

path workplace_file(const workplace *w, const char *name)
{
    return path_of("%s/%s", w->folder.chars, name);
}

path workplace_output(const workplace *w, const char *name)
{
    return path_of("%s/output/%s", w->folder.chars, name);
}

workplace workplace_make(const exercise *e, const char *own_folder, bool is_confined)
{
    const path folder = scratch_folder();
    workplace w = {e, folder,
                   .confined = {{folder, .is_enforced = is_confined},
                                confine_memory_file(),
                                .health = health_begin()}};

    if (mkdir(workplace_output(&w, "").chars, 0700) != 0)
        fail_machine("cannot make a folder in '%s': %s", temporary_folder(), strerror(errno));
    if (own_folder != NULL)
        sandbox_allow(&w.confined.box, own_folder);
    w.has_own_folder = own_folder != NULL;
    sandbox_allow(&w.confined.box, folder.chars);
    includes_allow_headers(&w.confined.box, e);
    return w;
}

void workplace_clear(workplace *w)
{
    sandbox *box = &w->confined.box;

    while (box->readable_count > 0)
        free(box->readable[--box->readable_count]);
    free(box->readable);
    fclose(w->confined.log);
    process_run(ARGUMENTS("rm", "-rf", w->folder.chars));
}

static void empty_log(const workplace *w)
{
    rewind(w->confined.log);
    (void)!ftruncate(fileno(w->confined.log), 0);
}

void workplace_take_log(const workplace *w, char *text, size_t size, bool only_the_end)
{
    enum { END_BYTES = 2048 };
    FILE *log = w->confined.log;
    const path wrapper = workplace_file(w, "wrapper.c");
    size_t length = strlen(text);
    message line;

    if (only_the_end && fseek(log, -END_BYTES, SEEK_END) == 0)
        (void)!fgets(line.chars, sizeof line, log); // What is left of a line that was cut.
    else
        rewind(log);
    while (fgets(line.chars, sizeof line, log) != NULL && length + strlen(line.chars) < size)
        if (strstr(line.chars, wrapper.chars) == NULL)
            length += sprintf(text + length, "%s", from_current_folder(line.chars));
    empty_log(w);
}

/** The log's first line that matches a pattern of fnmatch(). Empty if there is none. */
static message first_line_like(const workplace *w, const char *pattern)
{
    message line, found = {0};

    rewind(w->confined.log);
    while (found.chars[0] == '\0' && fgets(line.chars, sizeof line, w->confined.log) != NULL) {
        line.chars[strcspn(line.chars, "\n")] = '\0';
        if (fnmatch(pattern, line.chars, 0) == 0)
            found = message_of("%s", from_current_folder(line.chars));
    }
    return found;
}

/** `extra_flag` goes to nvcc after the usual flags, unless it is NULL. */
static int compile(workplace *w, const char *file, const char *object, int arch,
                   const char *extra_flag, limits l)
{
    const exercise *e = w->exercise;
    path solution = exercise_source(e);

    // A starter's variables are unused until its gaps are filled, and a file may have a main of
    // its own for './course sim'.
    return confine_run(
        &w->confined,
        ARGUMENTS(
            getenv("CUDACXX"), label_of("-arch=sm_%d", arch).chars, COURSE_DIALECT, SIMULATOR_FLAGS,
            WITHOUT_SPECIAL_FUNCTIONS, "--default-stream=per-thread", "--diag-suppress=177,550",
            "-Dmain=own_main",
            label_of("-DSTEP_ID=\"%s%s\"", is_instructors_own(e) ? "own/" : "", e->id.chars).chars,
            "-I", dirname(solution.chars), "-I", path_of("%s/common", course_root()).chars, "-MD",
            "-MF", workplace_file(w, "dependencies").chars, "-c", file, "-o",
            workplace_file(w, object).chars, extra_flag),
        l);
}

/** Writes the file for nvcc, which includes `source` or its migrated copy. */
static path write_wrapper(const workplace *w, const char *source, const char *name)
{
    const exercise *e = w->exercise;
    const path wrapper = workplace_file(w, name);

    wrapper_write(
        wrapper.chars,
        migrate(source, is_instructors_own(e) ? e->folder.chars : NULL, &w->confined.box).chars);
    return wrapper;
}

/** The reference is the instructor's own code, and what it includes a student may include too. */
static void compile_reference(workplace *w, int arch, limits l)
{
    const path reference = path_of("%s/reference.c", w->exercise->folder.chars);
    sandbox *box = &w->confined.box;
    const bool is_enforced = box->is_enforced;

    sandbox_allow(box, reference.chars);
    box->is_enforced = false;
    if (compile(w, write_wrapper(w, reference.chars, "wrapper.c").chars, "reference.o", arch, NULL,
                l) != 0)
        fail(EXIT_BAD_INPUT, "the exercise's own reference does not compile: %s",
             first_line_like(w, "* error*").chars);
    box->is_enforced = is_enforced;
    includes_allow_listed(box, workplace_file(w, "dependencies").chars);
}

/**
 * The flag for `__device__` lambdas doubles a small file's compile time, and few files need it. So
 * it is added only for a second try, after a first without it has failed.
 */
static int compile_step(workplace *w, const char *wrapper, int arch, limits l)
{
    const int status = compile(w, wrapper, "step.o", arch, NULL, l);

    if (status <= 0)
        return status;
    empty_log(w); // The student sees only the second try's errors.
    return compile(w, wrapper, "step.o", arch, WITH_DEVICE_LAMBDAS, l);
}

static message forbidden(const char *file)
{
    return message_of("it includes %s, which is neither one of the student's own files nor a "
                      "header that this exercise may use",
                      from_current_folder(file));
}

static message explain_compiler(workplace *w, int status, limits l)
{
    static const char opening[] = "fatal error: ";
    message refused = first_line_like(w, "*: fatal error: *: Permission denied");

    if (status < 0)
        return message_of("the compiler was stopped: %s", confine_breach(status, l).chars);
    if (refused.chars[0] != '\0') {
        *strrchr(refused.chars, ':') = '\0';
        return forbidden(strstr(refused.chars, opening) + strlen(opening));
    }
    // nvcc's front end writes "file(line): error", and only about the text that it was given.
    w->blames_the_file = first_line_like(w, "*([0-9]*): error*").chars[0] != '\0';
    return message_of("it does not compile: %s", first_line_like(w, "* error*").chars);
}

message workplace_compile(workplace *w, const char *file, int arch, limits l)
{
    const bool is_for_cpu = fnmatch("*.c", exercise_source(w->exercise).chars, 0) == 0;
    const message refusal = source_refusal(file, &w->source);

    w->blames_the_file = true;
    if (refusal.chars[0] != '\0')
        return refusal;
    if (format_of(file) > CURRENT_FORMAT)
        return message_of("it is of format %zu, and this course reads up to %d. Update the course",
                          format_of(file), CURRENT_FORMAT);
    if (!w->has_own_folder)
        includes_allow_loose_file(&w->confined.box, w->source.chars);
    if (is_instructors_own(w->exercise))
        compile_reference(w, arch, l);

    w->blames_the_file = false;
    const path wrapper = write_wrapper(w, w->source.chars, is_for_cpu ? "wrapper.c" : "wrapper.cu");
    const int status = compile_step(w, wrapper.chars, arch, l);
    if (status != 0)
        return explain_compiler(w, status, l);

    // The file's globals become its own, so that they may have a name that the grader uses too.
    if (confine_run(&w->confined,
                    ARGUMENTS("objcopy", "--wildcard", "-G", "_*", "-G", "DW.*",
                              workplace_file(w, "step.o").chars),
                    l) != 0)
        return message_of("objcopy has failed: %s", first_line_like(w, "*objcopy*").chars);
    return (message){0};
}

message workplace_check_includes(workplace *w)
{
    const path found = includes_find_forbidden(
        &w->confined.box, w->exercise, workplace_file(w, "dependencies").chars, w->source.chars);

    w->blames_the_file = found.chars[0] != '\0';
    return w->blames_the_file ? forbidden(found.chars) : (message){0};
}

/** In a handout, day 16's kernel is an archive, for those exercises that may include its header. */
static path compiled_kernel(const workplace *w, const build *b)
{
    const path archive =
        path_of("%s/common/kernels/compiled/libcompiled_kernel.a", b->folder.chars);
    const path header = path_of("%s/common/kernels/block_fwt.cuh", course_root());

    return access(archive.chars, F_OK) == 0 && sandbox_has(&w->confined.box, header.chars)
               ? archive
               : (path){0};
}

message workplace_link(workplace *w, const build *b, const char *archive, const char *program,
                       limits l)
{
    const path object = workplace_file(w, "step.o"), reference = workplace_file(w, "reference.o"),
               kernel = compiled_kernel(w, b),
               rest = path_of("@%s/%s.link", b->folder.chars, archive);
    sandbox *box = &w->confined.box;
    words command = {{"g++", "-o", program, object.chars}, 4};

    if (is_instructors_own(w->exercise))
        words_add(&command, reference.chars);
    if (kernel.chars[0] != '\0')
        words_add(&command, kernel.chars);
    words_add(&command, rest.chars);

    // Only the linker may read the course's build, which has the solutions' objects too.
    box->folder = w->folder;
    sandbox_allow(box, b->folder.chars);
    const int status = confine_run(&w->confined, command.at, l);
    free(box->readable[--box->readable_count]);
    if (status == 0 && chmod(program, 0700) == 0) // The sandbox lets no program change a mode.
        return (message){0};

    const message missing = first_line_like(w, "*undefined reference to `*");
    return missing.chars[0] == '\0'
               ? message_of("it does not link: %s", first_line_like(w, "*").chars)
               : message_of("neither the file nor the simulator has %s",
                            strrchr(missing.chars, '`'));
}

int workplace_run(workplace *w, const char *const *arguments, bool uses_the_gpu, limits l)
{
    w->confined.box.folder = workplace_output(w, "");
    w->confined.box.uses_the_gpu = uses_the_gpu;
    return confine_run(&w->confined, arguments, l);
}
