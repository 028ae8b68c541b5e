#include "exercises/migration.h"

#include "host/memory.h"
#include "toolchain/source.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** Names and headers of formats 1 and 2, each with what has taken its place. */
static const char *const replacements[][2] = {
    {"knob", "tunable"},
    {"step_knob", "step_tunable"},
    {"MOST_KEPT_BITS", "MAX_KEPT_BITS"},
    {"MOST_MODULI", "MAX_MODULI"},
    {"MOST_ROW_BITS", "MAX_ROW_BITS"},
    {"MOST_THREADS", "MAX_FUSED_THREADS"},
    {"driver/backend.h", "step/backend.h"},
    {"driver/cuda_check.h", "step/cuda_check.h"},
    {"driver/element.h", "step/element.h"},
    {"driver/reduction.h", "step/reduction.h"},
    {"driver/step.h", "step/step.h"},
    {"driver/track.h", "verify/track.h"},
    {"timing/baselines.h", "tracks/baselines.h"},
};

/** This macro of formats 1 and 2 has no successor, so a copy that uses it gets its definition. */
#define QUAD_LOOP "FOR_MY_QUADS"
static const char quad_loop_definition[] =
    "#define " QUAD_LOOP "(i, n) _Pragma(\"unroll 8\") for (unsigned turns = quads_per_thread(n), "
    "i = threadIdx.x; turns > 0; turns--, i += blockDim.x)\n";

/** Matches an include, a name, or a literal. Literals are matched only so that they are skipped. */
static const char token_pattern[] = "#[ \t]*include[ \t]*([\"<][^\">\r\n]*[\">])"
                                    "|([A-Za-z0-9_]+)"
                                    "|\"([^\"\\\\\r\n]|\\\\.)*\"|'\\\\?\"'";
enum { INCLUDED = 1, NAME = 2, GROUPS = 3 };

/** No real submission comes near this size. A larger file is compiled without being migrated. */
enum { MAX_MIGRATED_BYTES = 1 << 20 };

typedef struct {
    const char *original, *migrated_text;
} migrated_file;

typedef struct {
    const sandbox *box;
    const char *header_folder;
    regex_t token;
    migrated_file *files; /**< The file to be compiled, and then the headers found so far. */
    size_t count;
    bool has_changed, uses_quad_loop;
} migration;

size_t format_of(const char *file)
{
    const char *stated = heading_field(file, FORMAT_FIELD);
    size_t number;

    return read_number(&stated, &number) ? number : LAST_UNSTATED_FORMAT;
}

static const char *replacement_for(migration *m, const char *name)
{
    m->uses_quad_loop |= strcmp(name, QUAD_LOOP) == 0;
    for (size_t i = 0; i < COUNT_OF(replacements); i++) {
        if (strcmp(name, replacements[i][0]) == 0) {
            m->has_changed = true;
            return replacements[i][1];
        }
    }
    return name;
}

/** The path of a file's migrated copy. Adds the file to `m->files` if it is not there yet. */
static const char *copy_of(migration *m, const char *original)
{
    size_t number = 0;

    while (number < m->count && strcmp(m->files[number].original, original) != 0)
        number++;
    if (number == m->count)
        APPEND(m->files, m->count)->original = original;
    return format("%s/migrated%zu", m->box->folder, number);
}

static bool find_in(const char *folder, const char *name, const char **found)
{
    return (*found = real_path(format("%s/%s", folder, name))) != NULL &&
           strpbrk(*found, "\"\\\r\n") == NULL;
}

/** A copy does not lie beside the original's headers, so it names them by their full paths. */
static void put_include(FILE *to, migration *m, const char *includer, char *quoted)
{
    const char opening = quoted[0], *name = quoted + 1;
    const char *found;

    quoted[strlen(quoted) - 1] = '\0';
    if ((opening == '"' && find_in(folder_of(includer), name, &found)) ||
        (m->header_folder != NULL && find_in(m->header_folder, name, &found)))
        fprintf(to, "\"%s\"", sandbox_has(m->box, found) ? copy_of(m, found) : found);
    else
        fprintf(to, opening == '"' ? "\"%s\"" : "<%s>", replacement_for(m, name));
}

static void put_migrated(FILE *to, migration *m, const char *original, const char *text, int length)
{
    regmatch_t match[GROUPS] = {{0, length}};
    int written = 0;

    for (; regexec(&m->token, text, GROUPS, match, REG_STARTEND) == 0;
         *match = (regmatch_t){match->rm_eo, length}) {
        const regmatch_t part = match[match[INCLUDED].rm_so >= 0 ? INCLUDED : NAME];

        if (part.rm_so < 0)
            continue;

        char *token = strndup(text + part.rm_so, part.rm_eo - part.rm_so);
        fwrite(text + written, 1, part.rm_so - written, to);
        if (match[INCLUDED].rm_so >= 0)
            put_include(to, m, original, token);
        else
            fputs(replacement_for(m, token), to);
        free(token);
        written = part.rm_eo;
    }
    fwrite(text + written, 1, length - written, to);
}

static const char *migrated_text_of(migration *m, const char *original)
{
    char *text = allocate(MAX_MIGRATED_BYTES + 1, 1);
    text_builder migrated;
    FILE *to = text_begin(&migrated);
    const int length = read_start(original, text, MAX_MIGRATED_BYTES);
    const int start = starts_with(text, BYTE_ORDER_MARK) ? (int)strlen(BYTE_ORDER_MARK) : 0;

    if (length < 0 || length == MAX_MIGRATED_BYTES) {
        fprintf(to, "#include \"%s\"\n", original);
    } else {
        fprintf(to, "#line 1 \"%s\"\n", original);
        put_migrated(to, m, original, text + start, length - start);
    }
    free(text);
    return text_end(&migrated);
}

const char *migrate(const char *file, const char *header_folder, const sandbox *box)
{
    migration m = {box, header_folder};

    if (format_of(file) >= CURRENT_FORMAT || !sandbox_has(box, file))
        return file;

    const char *copy = copy_of(&m, file);
    regcomp(&m.token, token_pattern, REG_EXTENDED);
    for (size_t i = 0; i < m.count; i++) {
        const char *text = migrated_text_of(&m, m.files[i].original); // This may move `m.files`.

        m.files[i].migrated_text = text;
    }
    regfree(&m.token);

    const bool needs_copies = m.has_changed || m.uses_quad_loop;
    const char *prologue = m.uses_quad_loop ? quad_loop_definition : "";
    for (size_t i = 0; i < m.count && needs_copies; i++)
        scratch_write(copy_of(&m, m.files[i].original),
                      format("%s%s", prologue, m.files[i].migrated_text));
    free(m.files);
    return needs_copies ? copy : file;
}
