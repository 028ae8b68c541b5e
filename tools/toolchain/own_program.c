#include "toolchain/own_program.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "host/progress.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/** nvcc would answer UTF-16, or a PDF, with a page of errors that name no cause. */
static bool has_zero_bytes(FILE *file)
{
    char start[256];

    return memchr(start, 0, fread(start, 1, sizeof start, file)) != NULL;
}

message source_refusal(const char *source, path *absolute)
{
    struct stat status;

    if (realpath(source, absolute->chars) == NULL || stat(source, &status) != 0)
        return message_of("cannot read '%s': %s", source, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return message_of("cannot read '%s': it is not a file", source);
    if (strpbrk(absolute->chars, "\"\\\r\n") != NULL)
        return message_of("nvcc cannot take a path with a quote, a backslash or a line break: %s",
                          absolute->chars);

    FILE *file = fopen(source, "rb");
    if (file == NULL)
        return message_of("cannot read '%s': %s", source, strerror(errno));

    const bool is_text = !has_zero_bytes(file);
    fclose(file);
    if (!is_text)
        return message_of("'%s' is UTF-16, or no text at all. Save it as UTF-8", source);
    return (message){0};
}

void wrapper_write(const char *wrapper, const char *absolute)
{
    FILE *file = fopen(wrapper, "w");

    if (file == NULL || fprintf(file, "#include \"%s\"\n", absolute) < 0 || fclose(file) != 0)
        fail_machine("cannot write '%s': %s", wrapper, strerror(errno));
}

static bool is_among(const char *word, const char *list)
{
    return strstr(list, message_of(" %s ", word).chars) != NULL;
}

bool nvcc_option_takes_value(const char *option)
{
    return is_among(
        option, " -I -D -U -L -l -o -x -std -arch -code -gencode -include -isystem -rdc -ccbin -t"
                " -maxrregcount -default-stream -Xcompiler -Xptxas -Xlinker -Xcudafe -diag-suppress"
                " --include-path --define-macro --library --library-path --output-file --std"
                " --gpu-architecture --generate-code --default-stream --compiler-options"
                " --ptxas-options --linker-options --relocatable-device-code --maxrregcount"
                " --threads --diag-suppress ");
}

static const char *extension_of(const char *file)
{
    return strrchr(file, '.') != NULL ? strrchr(file, '.') : "";
}

static bool is_compiled(const char *file)
{
    return is_among(extension_of(file), " .o .a .so ");
}

/** nvcc's command line, and the texts that were made for it. */
typedef struct {
    const char **words;
    size_t count;
    path *made;
    size_t made_count;
} command;

static void add(command *c, const char *word)
{
    *APPEND(c->words, c->count) = word;
}

/** `c->made` has room for one for each of the user's words. */
static bool add_file(command *c, const char *file, const char *folder, bool is_alone)
{
    // A file that is alone is CUDA, whatever it is called.
    const bool keeps_kind =
        is_compiled(file) || (!is_alone && is_among(extension_of(file), " .c .cc .cpp .cxx "));
    path *stand_in = &c->made[c->made_count], absolute;
    message refusal = {0};

    *stand_in =
        path_of("%s/file%zu%s", folder, c->made_count++, keeps_kind ? extension_of(file) : ".cu");
    if (!is_compiled(file))
        refusal = source_refusal(file, &absolute);
    else if (realpath(file, absolute.chars) == NULL ||
             symlink(absolute.chars, stand_in->chars) != 0)
        refusal = message_of("cannot read '%s': %s", file, strerror(errno));
    if (refusal.chars[0] != '\0')
        fprintf(stderr, "error: %s\n", refusal.chars);
    else if (!is_compiled(file))
        wrapper_write(stand_in->chars, absolute.chars);
    add(c, stand_in->chars);
    return refusal.chars[0] == '\0';
}

static void add_option(command *c, const char *word)
{
    if (strpbrk(word, "$`") != NULL)
        fail(EXIT_BAD_INPUT, "nvcc would hand the $ or ` of '%s' to a shell", word);
    add(c, is_among(word, " -dc --device-c ") ? "-rdc=true" : word);
}

static bool is_file(char *const *words, size_t i)
{
    return words[i][0] != '-' && (i == 0 || !nvcc_option_takes_value(words[i - 1]));
}

static bool add_words(command *c, char *const *words, size_t count, const char *folder)
{
    static const char *const dialect[] = {COURSE_DIALECT, WITH_DEVICE_LAMBDAS};
    bool has_standard = false, has_level = false;
    size_t files = 0;

    for (size_t i = 0; i < count; i++) {
        files += is_file(words, i);
        has_standard |= starts_with(words[i], "-std") || starts_with(words[i], "--std");
        has_level |= starts_with(words[i], "-O");
    }
    for (size_t i = 0; i < COUNT_OF(dialect); i++)
        if (!(has_standard && starts_with(dialect[i], "-std")) &&
            !(has_level && starts_with(dialect[i], "-O")))
            add(c, dialect[i]);
    for (size_t i = 0; i < count; i++) {
        if (is_among(words[i], " -o --output-file "))
            i++; // The program is only run, and not kept.
        else if (!is_file(words, i) && !is_among(words[i], " -c --compile "))
            add_option(c, words[i]);
        else if (is_file(words, i) && !add_file(c, words[i], folder, files == 1))
            return false;
    }
    return true;
}

static void show_compiler_line(const char *line, void *folder)
{
    progress_clear();
    if (strstr(line, path_of("from %s", (const char *)folder).chars) == NULL)
        fputs(line, stderr);
}

bool own_program_build(char *const *words, size_t count, path *program)
{
    path folder = scratch_folder();
    const path temporary = path_of("TMPDIR=%s", folder.chars);
    command c = {.made = allocate(count, sizeof(path))};
    int status = EXIT_BAD_INPUT;

    *program = path_of("%s/program", folder.chars);
    add(&c, "env"), add(&c, temporary.chars), add(&c, getenv("CUDACXX"));
    add(&c, "-o"), add(&c, program->chars);
    if (add_words(&c, words, count, folder.chars)) {
        add(&c, NULL);
        progress("Compiling");
        status = process_read(c.words, show_compiler_line, folder.chars);
        progress_clear();
        if (status > 128 && status < 128 + NSIG)
            fail(EXIT_FAILED, "the compiler was interrupted");
        if (status != 0)
            fputs("error: the program does not build.\n", stderr);
    }
    free(c.words);
    free(c.made);
    return status == 0;
}
