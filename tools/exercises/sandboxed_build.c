#include "exercises/sandboxed_build.h"

#include "exercises/includes.h"
#include "exercises/migration.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "host/words.h"
#include "toolchain/simulated_toolkit.h"
#include "toolchain/source.h"
#include "toolchain/user_program.h"

#include <errno.h>
#include <fnmatch.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/**
 * nvcc reads `<cmath>` three times, and C++17's Bessel functions and their kin take a quarter of a
 * small file's compile time. No exercise needs them, so this defines their header's include guard.
 */
#define WITHOUT_SPECIAL_FUNCTIONS "-D_GLIBCXX_BITS_SPECFUN_H"

/** On ARM a `char` is unsigned and the compiler fuses products with sums. No verdict may depend on
 * that. */
#define AS_ON_X86 "-Xcompiler=-fsigned-char,-ffp-contract=off"

const char *sandboxed_file(const sandboxed_build *sandboxed, const char *name)
{
    return format("%s/%s", sandboxed->folder, name);
}

const char *sandboxed_output(const sandboxed_build *sandboxed, const char *name)
{
    return format("%s/output/%s", sandboxed->folder, name);
}

sandboxed_build sandboxed_make(const exercise *e, const char *student_folder, bool is_confined)
{
    const char *folder = scratch_folder();
    sandboxed_build sandboxed = {e, folder,
                                 .confined = {{folder, .is_enforced = is_confined},
                                              confine_memory_file(),
                                              .health = health_begin()}};

    if (mkdir(sandboxed_output(&sandboxed, ""), 0700) != 0)
        fail_machine("cannot make a folder in '%s': %s", temporary_folder(), strerror(errno));
    if (student_folder != NULL)
        sandbox_allow(&sandboxed.confined.box, student_folder);
    sandboxed.has_student_folder = student_folder != NULL;
    sandbox_allow(&sandboxed.confined.box, folder);
    includes_allow_headers(&sandboxed.confined.box, e);
    return sandboxed;
}

void sandboxed_clear(sandboxed_build *sandboxed)
{
    free(sandboxed->confined.box.readable);
    fclose(sandboxed->confined.log);
    process_run(ARGUMENTS("rm", "-rf", sandboxed->folder));
}

/** A longer line of the log is cut to this length, since a program may print megabytes. */
enum { LOG_LINE_BYTES = 1000 };

/** Reads the log's next line into `line`, without its newline. False at the log's end. */
static bool read_log_line(FILE *log, char line[static LOG_LINE_BYTES + sizeof " ..."])
{
    size_t length = 0;
    int c;

    while ((c = getc(log)) != EOF && c != '\n')
        if (length++ < LOG_LINE_BYTES)
            line[length - 1] = (char)c;
    if (length > LOG_LINE_BYTES)
        memcpy(line + LOG_LINE_BYTES, " ...", sizeof " ...");
    else
        line[length] = '\0';
    return c != EOF || length > 0;
}

const char *sandboxed_take_log(const sandboxed_build *sandboxed, bool only_the_end)
{
    enum { START_BYTES = 6144, END_BYTES = 2048 };
    FILE *log = sandboxed->confined.log;
    const char *wrapper = sandboxed_file(sandboxed, "wrapper.c");
    char line[LOG_LINE_BYTES + sizeof " ..."];
    text_builder text;

    text_begin(&text);
    if (only_the_end && fseek(log, -END_BYTES, SEEK_END) == 0)
        read_log_line(log, line); // Skips the rest of the line in which the seek has landed.
    else
        rewind(log);
    while (ftell(text.stream) < START_BYTES && read_log_line(log, line))
        if (strstr(line, wrapper) == NULL)
            fprintf(text.stream, "%s\n", from_current_folder(line));
    rewind(log);
    (void)!ftruncate(fileno(log), 0);
    return text_end(&text);
}

/** The log's first line that matches a pattern of fnmatch(). Empty if there is none. */
static const char *first_line_like(const sandboxed_build *sandboxed, const char *pattern)
{
    char line[LOG_LINE_BYTES + sizeof " ..."];

    rewind(sandboxed->confined.log);
    while (read_log_line(sandboxed->confined.log, line))
        if (fnmatch(pattern, line, FNM_EXTMATCH) == 0 && has_text(line))
            return format("%s", from_current_folder(line));
    return "";
}

bool sandboxed_log_names_a_cause(const sandboxed_build *sandboxed)
{
    return has_text(first_line_like(
        sandboxed,
        "*@(:[0-9]*: ?(fatal )error|, line [0-9]*; error|undefined reference to|multiple "
        "definition of|ptxas error)*"));
}

/** `extra_flag` goes to nvcc after the usual flags, unless it is NULL. */
static int compile(sandboxed_build *sandboxed, const char *file, const char *object, int arch,
                   const char *extra_flag, limits l)
{
    const exercise *e = sandboxed->exercise;
    const char *solution = exercise_source(e);
    const bool has_wgmma = includes_wgmma(solution) ||
                           (sandboxed->source != NULL && includes_wgmma(sandboxed->source));

    // The warnings are off because a starter's variables are unused until its gaps are filled.
    // `main` is renamed because a submission may have one, for './course sim'.
    return confine_run(
        &sandboxed->confined,
        ARGUMENTS(getenv("CUDACXX"), target_option(arch, has_wgmma), COURSE_DIALECT,
                  SIMULATOR_FLAGS, WITHOUT_SPECIAL_FUNCTIONS, "--default-stream=per-thread",
                  "--diag-suppress=177,550", AS_ON_X86, "-Dmain=own_main",
                  format("-DSTEP_ID=\"%s%s\"", is_custom_problem(e) ? "own/" : "", e->id), "-I",
                  folder_of(solution), "-I", format("%s/common", course_root()), "-MD", "-MF",
                  sandboxed_file(sandboxed, "dependencies"), "-c", file, "-o",
                  sandboxed_file(sandboxed, object), extra_flag),
        l);
}

/** What the compiler is to read in place of `file`: itself, or its migrated copy. */
static const char *migrated(const sandboxed_build *sandboxed, const char *file)
{
    return migrate(file, sandboxed->exercise->folder, &sandboxed->confined.box);
}

static const char *initialiser_of(shape at)
{
    return format("{%zu, %zu, %zu}", at.size[0], at.size[1], at.size[2]);
}

/** The definition that tracks/stated.h declares, as C. */
static const char *stated_shapes_of(const exercise *e)
{
    const char *chosen = "";

    for (size_t i = 0; i < e->chosen_count; i++)
        chosen = format("%s%s, ", chosen, initialiser_of(e->chosen[i]));
    return format("#include \"tracks/stated.h\"\n"
                  "const stated_shapes the_stated = {%s, %s, %s, %s, %s, %a, {%s}};\n",
                  initialiser_of(e->smallest), initialiser_of(e->largest),
                  initialiser_of(e->multiples), initialiser_of(e->counted),
                  initialiser_of(e->timed), exercise_error(e), chosen);
}

/**
 * Compiles a problem's reference.c, which is the instructor's code and so needs no sandbox.
 * The submission may then include whatever the reference includes.
 */
static void compile_reference(sandboxed_build *sandboxed, int arch, limits l)
{
    const char *reference = format("%s/reference.c", sandboxed->exercise->folder);
    const char *wrapper = sandboxed_file(sandboxed, "wrapper.c");
    sandbox *box = &sandboxed->confined.box;
    const bool is_enforced = box->is_enforced;

    sandbox_allow(box, reference);
    box->is_enforced = false;
    scratch_write(wrapper, format("#include \"%s\"\n%s", migrated(sandboxed, reference),
                                  stated_shapes_of(sandboxed->exercise)));
    if (compile(sandboxed, wrapper, "reference.o", arch, NULL, l) != 0)
        fail(EXIT_BAD_INPUT, "the exercise's own reference does not compile: %s",
             first_line_like(sandboxed, "* error*"));
    box->is_enforced = is_enforced;
    includes_allow_listed(box, sandboxed_file(sandboxed, "dependencies"));
}

/**
 * The flag for `__device__` lambdas doubles a small file's compile time, and few files need it. So
 * a file gets it if its text, or that of a header beside it, looks as if it might have one: a name
 * with "device" or "host" in it follows a `]`, or a macro stands for `__device__`.
 */
static bool may_have_device_lambda(const sandbox *box, const char *file, int depth)
{
    enum { MAX_BYTES = 1 << 20, MAX_DEPTH = 3, MAX_HEADERS = 8 };
    FILE *from = sandbox_has(box, file) ? fopen(file, "rb") : NULL;
    regex_t sign;
    regmatch_t match[1];
    int headers = 0;

    if (from == NULL)
        return false;

    char *text = allocate(MAX_BYTES + 1, 1);
    bool found = fread(text, 1, MAX_BYTES, from) == MAX_BYTES || depth > MAX_DEPTH;
    fclose(from);
    regcomp(&sign,
            "][[:space:]\\]*[a-z_]*(device|host)|#[ \t]*define([^\n]|\\\r?\n)*__device__"
            "|#[ \t]*include[ \t]*\"",
            REG_EXTENDED | REG_ICASE);
    for (const char *rest = text; !found && regexec(&sign, rest, 1, match, 0) == 0;) {
        rest += match->rm_eo;
        found = rest[-1] != '"' || ++headers > MAX_HEADERS ||
                may_have_device_lambda(
                    box, format("%s/%.*s", folder_of(file), (int)strcspn(rest, "\"\n"), rest),
                    depth + 1);
    }
    regfree(&sign);
    free(text);
    return found;
}

static const char *forbidden(const char *file)
{
    return format("it includes %s, which is neither one of the student's own files nor a "
                  "header that this exercise may use",
                  from_current_folder(file));
}

static const char *explain_compiler(sandboxed_build *sandboxed, int status, limits l)
{
    static const char opening[] = "fatal error: ";
    const char *refused = first_line_like(sandboxed, "*: fatal error: *: Permission denied");

    if (status < 0)
        return format("the compiler was stopped: %s", confine_breach(status, l));
    if (has_text(refused)) {
        const char *file = strstr(refused, opening) + strlen(opening);

        return forbidden(format("%.*s", (int)(strrchr(file, ':') - file), file));
    }
    // Errors of the form "file(line): error" come from nvcc's front end, and are about the source.
    sandboxed->blames_the_file = has_text(first_line_like(sandboxed, "*[(][0-9]*): error*"));
    return format("it does not compile: %s", first_line_like(sandboxed, "* error*"));
}

const char *sandboxed_compile(sandboxed_build *sandboxed, const char *file, int arch, limits l)
{
    const bool is_for_cpu = fnmatch("*.c", exercise_source(sandboxed->exercise), 0) == 0;
    const char *refusal = source_refusal(file, &sandboxed->source);

    sandboxed->blames_the_file = true;
    if (has_text(refusal))
        return refusal;
    if (format_of(file) > CURRENT_FORMAT)
        return format("it is of format %zu, and this course reads up to %d. Update the course",
                      format_of(file), CURRENT_FORMAT);
    if (!sandboxed->has_student_folder)
        includes_allow_loose_file(&sandboxed->confined.box, sandboxed->source);
    if (is_problem(sandboxed->exercise))
        compile_reference(sandboxed, arch, l);

    sandboxed->blames_the_file = false;
    const char *wrapper = sandboxed_file(sandboxed, is_for_cpu ? "wrapper.c" : "wrapper.cu");
    wrapper_write(wrapper, migrated(sandboxed, sandboxed->source));

    const int status = compile(
        sandboxed, wrapper, "step.o", arch,
        may_have_device_lambda(&sandboxed->confined.box, sandboxed->source, 0) ? WITH_DEVICE_LAMBDAS
                                                                               : NULL,
        l);
    if (status != 0)
        return explain_compiler(sandboxed, status, l);

    // Make the submission's unmangled globals local, so that they cannot clash with the grader's.
    if (confine_run(&sandboxed->confined,
                    ARGUMENTS("objcopy", "--wildcard", "-G", "_*", "-G", "DW.*",
                              sandboxed_file(sandboxed, "step.o")),
                    l) != 0)
        return format("objcopy has failed: %s", first_line_like(sandboxed, "*objcopy*"));
    return "";
}

bool sandboxed_add_baseline(sandboxed_build *sandboxed, int arch, limits l)
{
    const exercise *e = sandboxed->exercise;
    const char *wrapper = sandboxed_file(sandboxed, "wrapper.cu");

    wrapper_write(wrapper, format("%s/baseline.cu", e->folder));
    if (compile(sandboxed, wrapper, "baseline.o", arch, WITH_DEVICE_LAMBDAS, l) != 0)
        return false;
    WORDS_ADD(&sandboxed->baseline, sandboxed_file(sandboxed, "baseline.o"));
    if (e->baseline_library == NULL)
        return true;

    const char *toolkit = folder_of(folder_of(real_path(getenv("CUDACXX"))));
    const words found =
        find_paths(toolkit, format("lib{64,,/*-linux-gnu}/lib%s.so*", e->baseline_library));
    WORDS_ADD(&sandboxed->baseline,
              found.count > 0 ? found.at[0] : format("-l%s", e->baseline_library),
              found.count > 0 ? format("-Wl,-rpath,%s", folder_of(found.at[0])) : NULL);
    return true;
}

const char *sandboxed_check_includes(sandboxed_build *sandboxed)
{
    const char *found =
        includes_find_forbidden(&sandboxed->confined.box, sandboxed->exercise,
                                sandboxed_file(sandboxed, "dependencies"), sandboxed->source);

    const char *library = is_challenge(sandboxed->exercise)
                              ? includes_find_library(sandboxed_file(sandboxed, "dependencies"))
                              : "";

    sandboxed->blames_the_file = has_text(found) || has_text(library);
    if (has_text(library))
        return format("it includes %s, and a challenge is for kernels of your own", library);
    return has_text(found) ? forbidden(found) : "";
}

/**
 * The archive that stands in for day 16's kernel in a handout. Empty if there is none, or if the
 * exercise may not include that kernel's header.
 */
static const char *compiled_kernel(const sandboxed_build *sandboxed, const build *b)
{
    const char *archive = format("%s/common/kernels/compiled/libcompiled_kernel.a", b->folder);
    const char *header = format("%s/common/kernels/block_fwt.cuh", course_root());

    return access(archive, F_OK) == 0 && sandbox_has(&sandboxed->confined.box, header) ? archive
                                                                                       : "";
}

const char *sandboxed_link(sandboxed_build *sandboxed, const build *b, const char *archive,
                           const char *program, limits l)
{
    const char *kernel = compiled_kernel(sandboxed, b);
    sandbox *box = &sandboxed->confined.box;
    words command = {0};

    WORDS_ADD(&command, "g++", "-o", program, sandboxed_file(sandboxed, "step.o"));
    if (is_problem(sandboxed->exercise))
        WORDS_ADD(&command, sandboxed_file(sandboxed, "reference.o"));
    if (has_text(kernel))
        WORDS_ADD(&command, kernel);
    if (sandboxed->baseline.count > 0 && strcmp(archive, "runner_gpu") == 0)
        words_add_all(&command, sandboxed->baseline.at);
    WORDS_ADD(&command, format("@%s/%s.link", b->folder, archive));

    // Only the linker may read the course's build, which has the solutions' objects too.
    box->folder = sandboxed->folder;
    sandbox_allow(box, b->folder);
    const int status = confine_run(&sandboxed->confined, command.at, l);
    box->readable_count--;
    if (status == 0 && chmod(program, 0700) == 0) // The sandbox lets no program change a mode.
        return "";

    const char *missing = first_line_like(sandboxed, "*undefined reference to `*");
    return !has_text(missing)
               ? format("it does not link: %s", first_line_like(sandboxed, "*"))
               : format("neither the file nor the simulator has %s", strrchr(missing, '`'));
}

int sandboxed_run(sandboxed_build *sandboxed, const char *const *arguments, bool uses_the_gpu,
                  limits l)
{
    sandboxed->confined.box.folder = sandboxed_output(sandboxed, "");
    sandboxed->confined.box.uses_the_gpu = uses_the_gpu;
    return confine_run(&sandboxed->confined, arguments, l);
}
