#include "class/download.h"

#include "class/archive.h"
#include "host/fail.h"
#include "host/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <regex.h>
#include <stdlib.h>
#include <sys/stat.h>

/** What a name at the top of the download says. */
typedef struct {
    platform platform;
    const char *student, *id, *file;
    size_t number;
    bool is_late;
} parsed_name;

bool is_litter(const char *name)
{
    return name[0] == '.' || strcmp(name, "__MACOSX") == 0;
}

/** The text of each group, with the text before the match in place of group 0. None if no match. */
static words groups_of(const char *pattern, const char *text)
{
    enum { GROUPS = 8 };
    regmatch_t match[GROUPS];
    regex_t compiled;
    words groups = {0};

    regcomp(&compiled, pattern, REG_EXTENDED);
    if (regexec(&compiled, text, GROUPS, match, 0) == 0) {
        match[0] = (regmatch_t){0, match[0].rm_so};
        for (const regmatch_t *m = match; m < match + GROUPS; m++)
            WORDS_ADD(&groups,
                      m->rm_so < 0 ? "" : format("%.*s", m->rm_eo - m->rm_so, text + m->rm_so));
    }
    regfree(&compiled);
    return groups;
}

/** Whether what look like a user's and a file's ID are a year and a month, or a date and a time. */
static bool is_date(const char *user, const char *file)
{
    return groups_of("^20[0-9]{2}(_1[0-2]|[01][0-9][0-3][0-9]_[12][0-9][0-5][0-9]([0-5][0-9])?)$",
                     format("%s_%s", user, file))
               .count > 0;
}

static parsed_name parse(const char *name, bool is_folder)
{
    const words moodle = groups_of("_([0-9]+)_assignsubmission_[a-z]+(_(.*))?$", name);
    const words canvas = groups_of("(^|_)(LATE_|late_)?(anon_[A-Za-z0-9]+|[1-9][0-9]*)_(([1-9][0-9]"
                                   "*)_(.+)|(text|link)\\.html)$",
                                   name);

    if (moodle.count > 0)
        return (parsed_name){MOODLE, moodle.at[0], moodle.at[1],
                             has_text(moodle.at[3]) ? moodle.at[3] : NULL};
    // A name of nothing but digits would else be taken for the user's ID.
    const size_t digits = strspn(name, "0123456789");
    if (digits > 0 && !is_folder) {
        parsed_name rest = parse(name + digits, false);

        rest.student = format("%.*s%s", (int)digits, name, or_empty(rest.student));
        return rest;
    }
    if (canvas.count > 0 && is_date(canvas.at[3], canvas.at[5]))
        return (parsed_name){NO_PLATFORM};
    // Canvas writes names in lower case, unlike a phone's Screenshot_20270102_141500_Chrome.png.
    if (canvas.count == 0 || is_folder || fnmatch("*[A-Z]*", canvas.at[0], 0) == 0)
        return (parsed_name){NO_PLATFORM};
    return (parsed_name){CANVAS,
                         canvas.at[0],
                         canvas.at[3],
                         has_text(canvas.at[6]) ? canvas.at[6] : canvas.at[4],
                         strtoull(canvas.at[5], NULL, 10),
                         has_text(canvas.at[2])};
}

static bool is_folder(const char *path, bool follows_links)
{
    struct stat status;

    return (follows_links ? stat : lstat)(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/** A student's name may start with a dot, so a platform's entry is never litter. */
static int is_listed(const struct dirent *entry)
{
    return !is_litter(entry->d_name) ||
           (!starts_with(entry->d_name, "._") && parse(entry->d_name, true).platform == MOODLE);
}

static words names_in(const char *folder)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_listed, alphasort);
    words names = {0};

    if (count < 0)
        fail(EXIT_BAD_INPUT, "cannot read the folder '%s': %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        WORDS_ADD(&names, format("%s", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return names;
}

static size_t count_platform_names(const char *folder, words names)
{
    size_t count = 0;

    for (size_t i = 0; i < names.count; i++)
        count +=
            parse(names.at[i], is_folder(format("%s/%s", folder, names.at[i]), true)).platform !=
            NO_PLATFORM;
    return count;
}

/** Whether an archive's only folder holds a class, as when a download was unpacked and zipped
 * again. */
static bool holds_a_class(const char *folder)
{
    const words names = names_in(folder);
    bool has_students_only = names.count > 1;

    for (size_t i = 0; i < names.count; i++)
        has_students_only &=
            fnmatch("@(*.cu|exercises|day[0-9][0-9]*)", names.at[i], FNM_EXTMATCH) != 0;
    return has_students_only || 2 * count_platform_names(folder, names) > names.count;
}

static student *student_for(class_work *c, const parsed_name *n)
{
    FOR_STUDENTS(s, c)
    if (s->platform == n->platform && strcmp(s->platform_id, or_empty(n->id)) == 0 &&
        (n->platform == MOODLE || !has_text(n->student) || strcmp(s->name, n->student) == 0))
        return s;

    student *added = APPEND(c->students, c->count);
    *added = (student){has_text(n->student) ? n->student : n->id, n->platform, or_empty(n->id)};
    return added;
}

class_work download_read(const char *path)
{
    const bool is_packed = is_archive(path) && !is_folder(path, true) && real_path(path) != NULL;
    const char *folder = is_packed ? archive_unpack_download(path) : path;
    class_work c = {.shown = path};
    words names = names_in(folder);

    if (is_packed && names.count == 1 && is_folder(format("%s/%s", folder, names.at[0]), false) &&
        parse(names.at[0], true).platform == NO_PLATFORM &&
        holds_a_class(format("%s/%s", folder, names.at[0]))) {
        c.shown = format("%s/%s", path, names.at[0]);
        names = names_in(folder = format("%s/%s", folder, names.at[0]));
    }

    const bool is_from_platform = count_platform_names(folder, names) > 0;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.at[i], *entry = format("%s/%s", folder, name);
        const char *shown = format("%s/%s", c.shown, name);
        const bool has_files = is_folder(entry, !is_packed);
        parsed_name n = parse(name, has_files);

        if (fnmatch("*_@(feedback|summary.txt)", name, FNM_EXTMATCH) == 0 &&
            n.platform == NO_PLATFORM)
            continue; // An earlier run has written it.
        if (n.platform == NO_PLATFORM && has_files) {
            n = (parsed_name){.student = name};
        } else if (n.platform == NO_PLATFORM && is_archive(name) && !is_from_platform) {
            n = (parsed_name){.student = format("%.*s", (int)(strrchr(name, '.') - name), name),
                              .file = name};
        } else if (n.platform == NO_PLATFORM) {
            WORDS_ADD(&c.unowned, shown);
            continue;
        }

        student *s = student_for(&c, &n);
        s->is_late |= n.is_late;
        *APPEND(s->uploads, s->upload_count) = (upload){has_files ? real_path(entry) : entry, shown,
                                                        has_files        ? NULL
                                                        : n.file != NULL ? n.file
                                                                         : name,
                                                        n.number};
    }
    if (c.count == 0)
        fail(EXIT_BAD_INPUT,
             "'%s' must be a download of Canvas or Moodle, or have a folder for each student",
             path);
    return c;
}
