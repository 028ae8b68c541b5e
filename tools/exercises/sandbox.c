#include "exercises/sandbox.h"

#include "exercises/system_calls.h"
#include "host/fail.h"
#include "host/isolate.h"
#include "host/memory.h"
#include "host/process.h"
#include "toolchain/folders.h"
#include "toolchain/system_files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/** Only the rights of Landlock's first version are used, so every kernel with it acts alike. */
enum {
    ALL_RIGHTS = 2 * LANDLOCK_ACCESS_FS_MAKE_SYM - 1,
    OF_FILES =
        LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE,
    TO_READ =
        LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    TO_USE = TO_READ | LANDLOCK_ACCESS_FS_WRITE_FILE,
    // No right to make links or pipes, since `./course` later opens files in that folder.
    TO_WRITE = TO_USE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE |
               LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_DIR,
};

void sandbox_allow(sandbox *box, const char *file)
{
    const char *real = real_path(file);

    if (real != NULL)
        *APPEND(box->readable, box->readable_count) = real;
}

void sandbox_allow_matches(sandbox *box, const char *folder, const char *pattern)
{
    const words found = find_paths(folder, pattern);

    for (size_t i = 0; i < found.count; i++)
        sandbox_allow(box, found.at[i]);
}

bool sandbox_has(const sandbox *box, const char *file)
{
    const char *real = real_path(file);

    for (size_t i = 0; real != NULL && i < box->readable_count; i++)
        if (is_within(real, box->readable[i]))
            return true;
    return false;
}

static void grant(int ruleset, const char *file, unsigned rights)
{
    const int opened = open(file, O_PATH | O_CLOEXEC);
    struct stat status;

    if (opened < 0 || fstat(opened, &status) != 0)
        return;

    const struct landlock_path_beneath_attr rule = {
        S_ISDIR(status.st_mode) ? rights : rights & OF_FILES, opened};
    if (syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
        fail_machine("Landlock refuses a rule for '%s': %s", file, strerror(errno));
    close(opened);
}

static void grant_all(int ruleset, words files, unsigned rights)
{
    for (size_t i = 0; i < files.count; i++)
        grant(ruleset, files.at[i], rights);
}

static void restrict_files(const sandbox *box)
{
    const struct landlock_ruleset_attr handled = {ALL_RIGHTS};
    const int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);

    if (ruleset < 0)
        fail_machine("the kernel has no Landlock (%s)", strerror(errno));
    grant_all(ruleset, system_files_to_read(box->uses_the_gpu), TO_READ);
    grant_all(ruleset, system_files_to_write(box->uses_the_gpu), TO_USE);
    for (size_t i = 0; i < box->readable_count; i++)
        grant(ruleset, box->readable[i], TO_READ);
    grant(ruleset, box->folder, TO_WRITE);
    if (syscall(SYS_landlock_restrict_self, ruleset, 0) != 0)
        fail_machine("the kernel cannot apply Landlock (%s)", strerror(errno));
    close(ruleset);
}

/** Root keeps only its right to ignore a file's mode, which it needs for files that others own. */
static void drop_capabilities(void)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct had[2] = {0}, kept[2] = {0};

    syscall(SYS_capget, &header, had);
    kept->permitted = kept->effective = had->permitted & CAP_TO_MASK(CAP_DAC_OVERRIDE);
    syscall(SYS_capset, &header, kept);
}

void sandbox_enter(const sandbox *box)
{
    const char *users_folder = or_empty(real_path("."));

    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (box->is_enforced) {
        const words entries = system_environment(box->uses_the_gpu);

        restrict_files(box);
        clearenv();
        for (size_t i = 0; i < entries.count; i++)
            putenv((char *)entries.at[i]);
        setenv("HOME", box->folder, 1);
    }
    if (chdir(box->folder) != 0)
        fail_machine("cannot use '%s': %s", box->folder, strerror(errno));
    setenv("TMPDIR", box->folder, 1);
    setenv("LC_ALL", "C", 1); // The compiler's messages are searched for words.
    // Huge pages, and a heap that keeps freed memory, spare the compiler and the simulator most of
    // their page faults. On a GPU they would change the times of copies from pageable memory.
    if (!box->uses_the_gpu)
        setenv("GLIBC_TUNABLES",
               "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x800000:"
               "glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x4000000",
               1);
    setenv(USERS_FOLDER_VARIABLE, users_folder, 1);
    drop_capabilities();
    if (!system_calls_restrict(box->uses_the_gpu) && box->is_enforced)
        fail_machine("the kernel has no seccomp filters (%s)", strerror(errno));
}

/**
 * Landlock knows a file by its inode. Some file systems make a new inode at each lookup, and there
 * a rule allows nothing. Docker Desktop and WSL2 share the host's folders through such ones.
 */
static void try_sandbox(void *students_folder)
{
    const char *folder = *(const char **)students_folder;
    const char *const needed[] = {format("%s/common/step/step.h", course_root()),
                                  folder != NULL ? real_path(folder) : NULL, NULL};
    sandbox box = {temporary_folder(), .is_enforced = true};

    for (const char *const *file = needed; *file != NULL; file++)
        sandbox_allow(&box, *file);
    sandbox_enter(&box);
    for (const char *const *file = needed; *file != NULL; file++)
        if (open(*file, O_RDONLY) < 0 && errno == EACCES)
            fail_machine("Landlock does not work on the file system of '%s'", *file);
    free(box.readable);
}

const char *sandbox_obstacle(const char *students_folder)
{
    const char *why = "";

    isolate(try_sandbox, &students_folder, sizeof students_folder, &why);
    return why;
}
