#include "exercises/class.h"

#include "driver/step_id.h"
#include "exercises/starter.h"
#include "exercises/workspace.h"
#include "host/fail.h"
#include "host/memory.h"
#include "toolchain/source.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/** How sure it is that a file is meant for an exercise. */
typedef enum { NOT_AT_ALL, BY_NOTHING_ELSE, BY_HEADING, BY_NAME, BY_PATH } certainty;

typedef struct {
    const exercise *exercise; /**< NULL if the file's path, name and heading match no exercise. */
    certainty certainty;
} claim;

/** Which exercise a file is meant for. `names` has workspace_name() of each of `exercises`. */
static claim claim_of(const FTSENT *file, exercise_range exercises, words names)
{
    const exercise *by_path = exercise_of(step_id_normalise(file->fts_path));
    const char *heading = heading_field(file->fts_path, CHECK_FIELD);
    claim best = {exercise_of(heading), BY_HEADING};

    if (by_path != NULL)
        return (claim){by_path, BY_PATH};
    // Two tracks may have files of the same name, and then the heading decides.
    if (best.exercise != NULL && strcasecmp(workspace_name(best.exercise), file->fts_name) == 0)
        return (claim){best.exercise, BY_NAME};
    for (size_t i = 0; i < exercises.count; i++) {
        const exercise *e = &exercises.first[i];

        if (strcasecmp(names.at[i], file->fts_name) == 0)
            return (claim){e, BY_NAME};
        if (strcmp(name_of(heading), e->id) == 0)
            best.exercise = e;
    }
    return best.exercise != NULL ? best : (claim){NULL, BY_NOTHING_ELSE};
}

/** Skips hidden files, `__MACOSX`, and the folders of a copy of the course but `exercises/`. */
static bool is_skipped(const FTSENT *entry)
{
    const int folder_length = (int)(entry->fts_pathlen - entry->fts_namelen);

    return entry->fts_level > 0 &&
           (entry->fts_name[0] == '.' || strcmp(entry->fts_name, "__MACOSX") == 0 ||
            (entry->fts_info == FTS_D && strcmp(entry->fts_name, "exercises") != 0 &&
             access(format("%.*stools/commands/commands.def", folder_length, entry->fts_path),
                    F_OK) == 0));
}

/** Like getc(), but skips carriage returns and a byte order mark, which depend on the editor. */
static int next_of_text(FILE *file)
{
    int c;

    do
        c = getc(file);
    while (c == '\r' || (c > 0x7f && ftell(file) <= 3));
    return c;
}

static bool is_same_text(const char *first, const char *second)
{
    FILE *files[] = {fopen(first, "rb"), fopen(second, "rb")};
    bool is_same = files[0] != NULL && files[1] != NULL;

    for (int c = 0; is_same && c != EOF;)
        is_same = (c = next_of_text(files[0])) == next_of_text(files[1]);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i] != NULL)
            fclose(files[i]);
    return is_same;
}

static void note_passed_over(const char *file, const char *chosen)
{
    if (has_text(file) && !is_same_text(file, chosen))
        fprintf(stderr, "note: '%s' is not graded, since '%s' has the better claim.\n", file,
                chosen);
}

static void offer(submission *s, certainty *best, const char *file, certainty how)
{
    if (how > *best) {
        note_passed_over(s->file, file);
        *best = how;
        s->file = format("%s", file);
        s->grade = (grade){0};
    } else if (how < *best) {
        note_passed_over(file, s->file);
    } else if (!is_same_text(file, s->file)) {
        s->grade =
            (grade){NOT_BUILT, .why = format("two files are for this exercise: %s and %s. Keep one",
                                             s->file, file)};
    }
}

static bool is_named_like(const FTSENT *entry, const char *pattern)
{
    return entry->fts_info == FTS_F &&
           fnmatch(pattern, entry->fts_name, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

static int by_name(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

/** Fills in one submission for each exercise. */
static void collect_student(submission *submissions, const char *folder, exercise_range exercises,
                            words names)
{
    certainty *best = allocate(exercises.count, sizeof *best);
    FTS *walk = fts_open((char *[]){(char *)folder, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    const char *strays = ""; // Files that may hold work, and belong to no exercise.

    for (FTSENT *entry; walk != NULL && (entry = fts_read(walk)) != NULL;) {
        // A link is not followed, since it may lead to a classmate's file.
        const bool is_link = entry->fts_info == FTS_SL;
        bool is_stray = is_link || is_named_like(entry, "*.@(cu.txt|zip|tar|tgz|gz|xz|bz2|7z|rar)");

        if (is_skipped(entry)) {
            fts_set(walk, entry, FTS_SKIP);
            continue;
        }
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR ||
            (is_named_like(entry, "*.cu") && access(entry->fts_path, R_OK) != 0))
            fail_machine("cannot read '%s', which may have a student's work", entry->fts_path);
        if (is_named_like(entry, "*.cu")) {
            const claim c = claim_of(entry, exercises, names);

            is_stray = c.exercise == NULL && exercises.count > 1;
            for (size_t i = 0; i < exercises.count && !is_stray; i++)
                if (c.exercise == submissions[i].exercise || c.exercise == NULL)
                    offer(&submissions[i], &best[i], entry->fts_path, c.certainty);
        }
        if (is_stray)
            strays = format("%s%s%s%s", strays, has_text(strays) ? ", " : "", entry->fts_path,
                            is_link ? " (a link, which is not followed)" : "");
    }
    for (submission *s = submissions; s < submissions + exercises.count; s++) {
        if (s->grade.outcome == NOT_BUILT)
            s->file = "";
        if (s->grade.outcome == MISSING && has_text(strays))
            s->grade.why = format("no file is known to be for it. Unpack or rename: %s", strays);
    }
    fts_close(walk);
    free(best);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "__MACOSX") != 0;
}

submission_list class_collect(const char *folder, exercise_range exercises)
{
    static struct dirent **entries; // The submissions point to their names.
    const int entry_count = scandir(folder, &entries, is_visible, alphasort);

    if (entry_count < 0)
        fail(EXIT_BAD_INPUT, "cannot read the folder '%s': %s", folder, strerror(errno));

    submission_list list = {submissions_allocate(entry_count * exercises.count + 1)};
    words names = {0};
    for (size_t i = 0; i < exercises.count; i++)
        WORDS_ADD(&names, workspace_name(&exercises.first[i]));
    for (int i = 0; i < entry_count; i++) {
        const char *student_folder = format("%s/%s", folder, entries[i]->d_name);
        struct stat status;

        if (stat(student_folder, &status) != 0 || !S_ISDIR(status.st_mode)) {
            fprintf(stderr, "note: '%s' is no student's folder, and is not graded.\n",
                    student_folder);
            continue;
        }
        for (size_t k = 0; k < exercises.count; k++) {
            list.items[list.count] = submission_missing(&exercises.first[k]);
            list.items[list.count].student_folder = student_folder;
            list.items[list.count++].student = entries[i]->d_name;
        }
        collect_student(&list.items[list.count - exercises.count], student_folder, exercises,
                        names);
    }
    if (list.count == 0)
        fail(EXIT_BAD_INPUT, "'%s' must have a folder for each student, and has none", folder);
    return list;
}

size_t class_score(const submission_list *list, const submission *s, size_t exercise_count)
{
    const submission *first = s - (s - list->items) % exercise_count;
    size_t passed = 0;

    for (size_t i = 0; i < exercise_count; i++)
        passed += first[i].grade.outcome == PASSES;
    return passed;
}
