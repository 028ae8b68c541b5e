#include "class/staging.h"

#include "class/archive.h"
#include "class/download.h"
#include "host/fail.h"
#include "host/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_STAGED_BYTES = 16 << 20, MAX_ARCHIVE_DEPTH = 3, MAX_NAME_BYTES = 200 };

typedef struct {
    student *student;
    archive_budget budget;
    bool is_confined;
} staging;

/** A file or a folder, by its three paths. It inherits its version from what it lies in. */
typedef struct {
    student_file as;
    int archive_depth;
} place;

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

/** Cuts off what Canvas and browsers add to a name that is taken, and adds its numbers to `*sum`.
 */
static const char *without_version(const char *name, size_t *sum)
{
    enum { SUFFIX = 1, EXTENSION = 2, GROUPS };
    regmatch_t match[GROUPS];
    regex_t suffix;

    regcomp(&suffix, "(-[0-9]{1,3}| ?\\([0-9]{1,3}\\)|-[0-9a-f]{8}-[-0-9a-f]{27})(\\.[^.]+)$",
            REG_EXTENDED);
    while (regexec(&suffix, name, GROUPS, match, 0) == 0 && match->rm_so > 0) {
        const char *text = name + match[SUFFIX].rm_so;

        *sum += match[SUFFIX].rm_eo - match[SUFFIX].rm_so > 8
                    ? 1
                    : strtoul(text + strspn(text, "- ("), NULL, 10);
        name = format("%.*s%s", match->rm_so, name, name + match[EXTENSION].rm_so);
    }
    regfree(&suffix);
    return name;
}

/** A path in `folder` that nvcc can take. Nothing is there yet, so no link can redirect a write. */
static const char *free_path(const char *folder, const char *name)
{
    char *plain = strndup(name, MAX_NAME_BYTES);
    struct stat status;

    for (char *c = plain; (c = strpbrk(c, "\"\\\r\n/")) != NULL;)
        *c = '_';

    const char *path = format("%s/%s", folder, plain);
    for (unsigned number = 2; lstat(path, &status) == 0; number++)
        path = format("%s/%u_%s", folder, number, plain);
    free(plain);
    return path;
}

static void require(bool has_worked, const char *shown)
{
    if (!has_worked)
        fail_machine("cannot copy '%s', which may have a student's work: %s", shown,
                     strerror(errno));
}

static void copy_file(const char *from, const student_file *to)
{
    const int source = open(from, O_RDONLY),
              target = open(to->staged, O_WRONLY | O_CREAT | O_EXCL, 0600);
    ssize_t sent = -1;

    while (source >= 0 && target >= 0 &&
           (sent = sendfile(target, source, NULL, MAX_STAGED_BYTES)) > 0) {
    }
    require(sent == 0 && close(target) == 0, to->shown);
    close(source);
}

/** A link is never graded, since it may lead to a classmate's file. It may still be included. */
static void copy_link(staging *s, const char *from, const student_file *to)
{
    char target[PATH_MAX] = "";

    require(readlink(from, target, sizeof target - 1) >= 0 && symlink(target, to->staged) == 0,
            to->shown);
    WORDS_ADD(&s->student->strays, format("%s (a link, which is not followed)", to->shown));
}

static void copy_tree(staging *s, const char *root, const char *root_name, const place *into);

static void copy_archive(staging *s, const char *file, place here)
{
    const char *why = format("archives may lie %d deep", MAX_ARCHIVE_DEPTH);
    const char *unpacked = here.archive_depth++ < MAX_ARCHIVE_DEPTH
                               ? archive_unpack(file, &s->budget, s->is_confined, &why)
                               : NULL;

    if (unpacked == NULL) {
        WORDS_ADD(&s->student->refused, format("%s was not unpacked: %s", here.as.shown, why));
        return;
    }
    here.as.version.of_archive += here.as.version.of_file;
    here.as.version.of_file = 0;
    here.as.is_from_archive = true;
    require(mkdir(here.as.staged, 0700) == 0, here.as.shown);
    copy_tree(s, unpacked, NULL, &here);
}

static void copy_entry(staging *s, const FTSENT *entry, const char *name, const place *here)
{
    const bool is_source = matches("*.cu", name);

    if (entry->fts_info == FTS_SL) {
        copy_link(s, entry->fts_path, &here->as);
    } else if (entry->fts_info != FTS_F) {
        return;
    } else if (access(entry->fts_path, R_OK) != 0) {
        require(!is_source && !is_archive(name), here->as.shown);
    } else if (is_archive(name)) {
        copy_archive(s, entry->fts_path, *here);
    } else if (entry->fts_statp->st_size > MAX_STAGED_BYTES && is_source) {
        WORDS_ADD(&s->student->refused,
                  format("%s is larger than %s", here->as.shown, bytes_text(MAX_STAGED_BYTES)));
    } else if (matches("*.@(cu.txt|tar|tgz|gz|xz|bz2|7z|rar)", name)) {
        WORDS_ADD(&s->student->strays, here->as.shown);
    } else if (entry->fts_statp->st_size <= MAX_STAGED_BYTES) {
        copy_file(entry->fts_path, &here->as);
        *APPEND(s->student->files, s->student->file_count) = here->as;
    }
}

/** Skips litter, and all folders of a copy of the course but `exercises/`. */
static bool is_skipped(const FTSENT *entry)
{
    const int folder_length = (int)(entry->fts_pathlen - entry->fts_namelen);

    return entry->fts_level > 0 &&
           (is_litter(entry->fts_name) ||
            (entry->fts_info == FTS_D && strcmp(entry->fts_name, "exercises") != 0 &&
             access(format("%.*stools/commands/commands.def", folder_length, entry->fts_path),
                    F_OK) == 0));
}

static int by_name(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

/** Copies a folder's contents into `into` or, if it has a `root_name`, the file `root` itself. */
static void copy_tree(staging *s, const char *root, const char *root_name, const place *into)
{
    FTS *walk = fts_open((char *[]){(char *)root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);

    require(walk != NULL, into->as.shown);
    for (FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
        const char *name = entry->fts_level > 0 ? entry->fts_name : root_name;

        if (entry->fts_info == FTS_DP && entry->fts_level > 0)
            free(entry->fts_pointer);
        if (entry->fts_info == FTS_DP || is_skipped(entry)) {
            fts_set(walk, entry, FTS_SKIP);
            continue;
        }

        place here = entry->fts_level > 1 ? *(place *)entry->fts_parent->fts_pointer : *into;
        if (entry->fts_level > 0)
            here.as.shown = format("%s/%s", here.as.shown, name);
        errno = entry->fts_errno;
        require(entry->fts_info != FTS_DNR && entry->fts_info != FTS_NS &&
                    entry->fts_info != FTS_ERR,
                here.as.shown);
        if (name == NULL)
            continue;
        here.as.staged = free_path(here.as.staged, name);
        here.as.path = format(
            "%s/%s", here.as.path,
            entry->fts_info == FTS_D ? name : without_version(name, &here.as.version.of_file));
        if (entry->fts_info != FTS_D) {
            copy_entry(s, entry, name, &here);
            continue;
        }
        require(mkdir(here.as.staged, 0700) == 0, here.as.shown);
        entry->fts_pointer = memcpy(allocate(1, sizeof here), &here, sizeof here);
    }
    fts_close(walk);
}

/** Canvas renames a header that is handed in again, and the file that includes it does not know. */
static void restore_header_names(const student *s)
{
    for (const student_file *f = s->files; f < s->files + s->file_count; f++) {
        const char *original = format("%s%s", s->folder, f->path);
        bool is_latest = f->version.of_file > 0 && !f->is_from_archive && !matches("*.cu", f->path);

        for (const student_file *other = s->files; is_latest && other < s->files + s->file_count;
             other++)
            is_latest = strcmp(other->path, f->path) != 0 ||
                        other->version.upload_number <= f->version.upload_number;
        if (is_latest && (unlink(original) == 0 || errno == ENOENT))
            require(link(f->staged, original) == 0, f->shown);
    }
}

void staging_copy(student *s, const char *class_folder, bool is_confined)
{
    staging state = {s, archive_full_budget(), is_confined};

    s->folder = free_path(class_folder, s->name);
    require(mkdir(s->folder, 0700) == 0, s->name);
    for (const upload *u = s->uploads; u < s->uploads + s->upload_count; u++)
        copy_tree(&state, u->path, u->name, &(place){{s->folder, u->shown, "", {u->number}}});
    if (s->platform == CANVAS)
        restore_header_names(s);
}

/** A message has a path either in full or relative to the current folder. */
static const char *replace_path(const char *text, const char *staged, const char *shown)
{
    text = text_replace(text, staged, shown);
    return strcmp(from_current_folder(staged), staged) != 0
               ? text_replace(text, from_current_folder(staged), shown)
               : text;
}

static void restore_in(const char **text, const student *s, const class_work *c)
{
    if (!has_text(*text) || strstr(*text, name_of(c->staged)) == NULL)
        return;
    for (size_t i = s->file_count; i-- > 0;) // Backwards, so that a.cuh comes before a.cu.
        *text = replace_path(*text, s->files[i].staged, s->files[i].shown);
    *text = replace_path(*text, c->staged, c->shown);
}

void staging_restore_paths(const student *s, const class_work *c)
{
    for (submission *item = s->submissions; item < s->submissions + c->exercises.count; item++) {
        restore_in(&item->timed.why, s, c);
        restore_in(&item->output, s, c);
        restore_in(&item->file, s, c);
        for (const char ***text = GRADE_TEXTS(item->grade); *text != NULL; text++)
            restore_in(*text, s, c);
    }
}
