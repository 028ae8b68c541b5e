#include "class/archive.h"

#include "exercises/confine.h"
#include "host/fail.h"
#include "host/process.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** The exit statuses of unzip, and of a program that is not there. */
enum { HAS_WARNINGS = 1, CANNOT_WRITE = 50, WRONG_PASSWORD = 82, NOT_INSTALLED = 127 };

/** Names are UTF-8, the password is empty so that none is asked for, and no options are inherited.
 */
#define UNZIP "env", "-u", "UNZIP", "-u", "ZIPINFO", "LC_ALL=C.UTF-8", "unzip"
#define UNPACK(link, folder) ARGUMENTS(UNZIP, "-qq", "-o", "-P", "", link, "-d", folder)

static const limits UNZIP_LIMITS = {20, 60};

archive_budget archive_full_budget(void)
{
    return (archive_budget){MAX_FILE_BYTES, 2000, 100};
}

bool is_archive(const char *name)
{
    return fnmatch("*.zip", name, FNM_CASEFOLD) == 0;
}

/** unzip would take a `*` or a `[` in an archive's own name for a pattern. */
static const char *plain_link_to(const char *file)
{
    const char *link = format("%s.zip", scratch_path());

    if (real_path(file) == NULL || symlink(real_path(file), link) != 0)
        fail_machine("cannot read '%s': %s", file, strerror(errno));
    return link;
}

static void require_unzip(int status)
{
    if (status == NOT_INSTALLED)
        fail_machine(
            "a zip file needs the program unzip. Install it, as with 'apt-get install unzip'");
}

/** An archive can give its files modes that would keep them from being read, or removed. */
static const char *made_accessible(const char *folder)
{
    process_run(ARGUMENTS("chmod", "-R", "u+rwX", "--", folder));
    return folder;
}

static bool leaves_its_folder(const char *name)
{
    return strchr("/\\", name[0]) != NULL || words_have(words_split(name, "/\\"), "..");
}

/** Reads the listing, whose last line has the totals. Returns why the archive is refused, or NULL.
 */
static const char *refusal_of(FILE *listing, archive_budget *budget)
{
    const archive_budget full = archive_full_budget();
    const char *escaping = NULL, *totals = "";
    size_t entries = 0, bytes = 0, room = 0;
    char *line = NULL;

    rewind(listing);
    for (; entries <= budget->entries + 1 && getline(&line, &room, listing) > 0; entries++) {
        line[strcspn(line, "\n")] = '\0';
        if (escaping == NULL && has_text(line) && leaves_its_folder(line))
            escaping = format("%s", line);
        totals = or_empty(strchr(format("%s", line), ','));
    }
    free(line);
    totals += strspn(totals, ", ");
    read_number(&totals, &bytes);
    if (escaping != NULL)
        return format("it has a path that leaves its folder, %s", escaping);
    if (entries > budget->entries + 1 || bytes > budget->bytes)
        return format(
            "it is too large. A student's archives may unpack to %s in %zu files, so leave "
            "out build/",
            bytes_text((double)full.bytes), full.entries);
    budget->entries -= entries > 0 ? entries - 1 : 0;
    budget->bytes -= bytes;
    return NULL;
}

static const char *cause_of(int status, confinement *c)
{
    const char *trouble = health_conclude(&c->health, c->box.folder);

    if (has_text(trouble))
        fail_machine("%s", trouble);
    if (status == WRONG_PASSWORD)
        return "it has a password";
    return status < 0 || status == CANNOT_WRITE ? "it holds more than it says, and is too large"
                                                : "it is damaged, or is no zip file";
}

const char *archive_unpack(const char *file, archive_budget *budget, bool is_confined,
                           const char **why)
{
    if (budget->archives == 0) {
        *why = format("a student may have %zu archives", archive_full_budget().archives);
        return NULL;
    }
    budget->archives--;

    const char *link = plain_link_to(file), *folder = scratch_folder();
    confinement c = {
        {folder, .is_enforced = is_confined}, confine_memory_file(), .health = health_begin()};

    sandbox_allow(&c.box, file);
    sandbox_allow(&c.box, folder);

    int status = confine_run(&c, ARGUMENTS(UNZIP, "-Z", "-2", "-t", link), UNZIP_LIMITS);
    require_unzip(status);
    *why = status == 0 || status == HAS_WARNINGS ? refusal_of(c.log, budget) : cause_of(status, &c);
    if (*why == NULL) {
        status = confine_run(&c, UNPACK(link, folder), UNZIP_LIMITS);
        made_accessible(folder);
        *why = status == 0 || status == HAS_WARNINGS ? NULL : cause_of(status, &c);
    }
    fclose(c.log);
    free(c.box.readable);
    return *why == NULL ? folder : NULL;
}

const char *archive_unpack_download(const char *file)
{
    const char *link = plain_link_to(file), *folder = scratch_folder(), *output;
    const int status = process_capture(UNPACK(link, folder), &output);

    require_unzip(status);
    made_accessible(folder);
    if (status > HAS_WARNINGS)
        fail(EXIT_BAD_INPUT,
             "cannot unpack '%s'. Is the download whole, and is there room in %s?\n%.300s", file,
             temporary_folder(), text_replace(output, link, file));
    return folder;
}
