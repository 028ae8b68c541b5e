#include "editor/databases.h"

#include "exercises/starter.h"
#include "exercises/workspace.h"
#include "host/card.h"
#include "host/json.h"
#include "host/memory.h"
#include "host/output_file.h"
#include "host/process.h"
#include "toolchain/source.h"
#include "toolchain/user_program.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const char *file;
    const char *headers; /**< The folder of its track or problem. */
} entry;

typedef struct {
    entry *entries;
    size_t count;
    words for_cuda, for_c; /**< The start of each command. */
} database;

static void put_database(FILE *json, const void *content)
{
    const database *d = content;

    fputc('[', json);
    for (size_t i = 0; i < d->count; i++) {
        const entry *e = &d->entries[i];
        words command = fnmatch("*.c", e->file, 0) == 0 ? d->for_c : d->for_cuda;

        WORDS_ADD(&command, "-DSTEP_ID=\"\"", "-I", e->headers, "-I",
                  format("%s/common", course_root()), "-I", format("%s/tools", course_root()), "-I",
                  format("%s/lib", folder_of(e->headers)), "-c", e->file);
        fprintf(json, "%s\n{\"directory\":", json_separator(i));
        json_put_string(json, course_root());
        fputs(",\"file\":", json);
        json_put_string(json, e->file);
        fputs(",\"arguments\":[", json);
        for (size_t k = 0; k < command.count; k++) {
            fputs(json_separator(k), json);
            json_put_string(json, command.at[k]);
        }
        fputs("]}", json);
    }
    fputs("\n]\n", json);
}

/** `option` and the folder, for each folder of headers that nvcc searches unasked. */
static void add_toolkit_headers(words *command, const char *option)
{
    const char *output;

    process_capture(ARGUMENTS(getenv("CUDACXX"), "--dryrun", "-E", "-x", "cu", "/dev/null"),
                    &output);
    for (const char *line; (line = next_line(&output)) != NULL;) {
        const words quoted = words_split(line, "\"");

        for (size_t i = 1; fnmatch("#$ *INCLUDES=*", line, 0) == 0 && i < quoted.count; i++) {
            const char *folder =
                real_path(quoted.at[i] + (starts_with(quoted.at[i], "-I") ? 2 : 0));

            if (folder != NULL)
                WORDS_ADD(command, option, folder);
        }
    }
}

static void write_database(const char *folder, const char *name, const database *d)
{
    const char *own_folder = format("%s/.editor/%s", folder, name);

    if (process_run(ARGUMENTS("mkdir", "-p", "--", own_folder)) == 0)
        output_write(format("%s/compile_commands.json", own_folder), put_database, d);
}

static void put_ignore_all(FILE *file, const void *unused)
{
    (void)unused;
    fputs("*\n", file);
}

static void write_both(const char *folder, database d)
{
    words headers = {0};

    add_toolkit_headers(&headers, "-isystem");
    WORDS_ADD(&d.for_c, "gcc", "-std=gnu11", "-D_GNU_SOURCE",
              format("-DBUILT_FOR=%d", ARCH_WITHOUT_CARD));
    words_add_all(&d.for_c, headers.at);

    database for_clangd = d, for_nvcc = d;
    WORDS_ADD(&for_clangd.for_cuda, "clang++", "-xcuda", COURSE_STANDARD, "--cuda-host-only",
              "-nocudainc", "-nocudalib", "-ferror-limit=0", "-Xclang",
              "-fcuda-allow-variadic-functions", "-include",
              format("%s/tools/editor/clangd_prelude.h", course_root()));
    words_add_all(&for_clangd.for_cuda, headers.at);
    // This target has all of compute capability 9.0, so it suits the files with wgmma and the rest.
    WORDS_ADD(&for_nvcc.for_cuda, getenv("CUDACXX"), target_option(ARCH_WITHOUT_CARD, true),
              COURSE_STANDARD, WITH_DEVICE_LAMBDAS, "-x", "cu");
    write_database(folder, "clangd", &for_clangd);
    write_database(folder, "nvcc", &for_nvcc);
    output_write(format("%s/.editor/.gitignore", folder), put_ignore_all, NULL);
    free(d.entries);
}

static void add_exercise(database *d, const char *workspace, const exercise *e)
{
    *APPEND(d->entries, d->count) =
        (entry){format("%s/%s", workspace, workspace_path(e)), folder_of(exercise_source(e))};
}

/** Every exercise has an entry before it is started, since an editor may not read the database
 * again. */
static void add_workspace(database *d, const char *workspace)
{
    const exercise_range ranges[] = {all_exercises(), all_challenges()};
    const words loose = find_paths(workspace, "*.cu");

    for (const exercise_range *r = ranges; r < ranges + COUNT_OF(ranges); r++)
        for (const exercise *e = r->first; e < r->first + r->count; e++)
            add_exercise(d, workspace, e);
    // The file of an instructor's own problem names that problem's folder.
    for (size_t i = 0; i < loose.count; i++) {
        const char *folder = real_path(text_after(loose.at[i], CHECK_FIELD));

        if (folder != NULL)
            *APPEND(d->entries, d->count) = (entry){loose.at[i], folder};
    }
}

void editor_write_databases(void)
{
    const char *usual = format("%s/exercises", course_root());
    const char *workspace = real_path(workspace_folder());
    const words sources =
        find_paths(course_root(), "{day*,teaching,tools,common}/{*,*/*}/*.{c,cu}");
    database of_course = {0}, of_workspace = {0};

    for (size_t i = 0; i < sources.count; i++)
        *APPEND(of_course.entries, of_course.count) =
            (entry){sources.at[i], folder_of(sources.at[i])};
    add_workspace(&of_course, usual);
    write_both(course_root(), of_course);
    if (workspace == NULL || strcmp(workspace, usual) == 0 || strcmp(workspace, course_root()) == 0)
        return;

    add_workspace(&of_workspace, workspace);
    write_both(workspace, of_workspace);
    for (const char *const *name = ARGUMENTS(".clangd", ".vscode"); *name != NULL; name++)
        if (access(format("%s/%s", workspace, *name), F_OK) != 0) // A student's own settings stay.
            process_run(
                ARGUMENTS("cp", "-R", "--", format("%s/%s", course_root(), *name), workspace));
}
