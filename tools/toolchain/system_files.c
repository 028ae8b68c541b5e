#include "toolchain/system_files.h"

#include "host/memory.h"
#include "toolchain/installations.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const tools[] = {"g++", "gcc", "as", "ld", "objcopy", "addr2line", "sh", "env"};

/** Where the shell would find a command. Empty if nowhere. */
static const char *find_command(const char *name)
{
    if (name == NULL || strchr(name, '/') != NULL)
        return or_empty(name);

    const words folders = words_split(or_empty(getenv("PATH")), ":");
    for (size_t i = 0; i < folders.count; i++)
        if (folders.at[i][0] == '/' && access(format("%s/%s", folders.at[i], name), X_OK) == 0)
            return format("%s/%s", folders.at[i], name);
    return "";
}

/** The folder that a program is installed under: `/opt/gcc` for `/opt/gcc/bin/g++`. */
static const char *prefix_of(const char *program)
{
    return real_path(program) != NULL ? folder_of(folder_of(real_path(program))) : "";
}

/** The folder of the NVIDIA driver's libraries. Empty if there is no driver. */
static const char *driver_folder(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    char folder[PATH_MAX] = "";

    if (driver != NULL)
        dlinfo(driver, RTLD_DI_ORIGIN, folder);
    return format("%s", folder);
}

static void add_matches(words *files, const char *folder, const char *pattern)
{
    words_add_all(files, find_paths(folder, pattern).at);
}

static void add_installation(words *files, const char *prefix)
{
    add_matches(files, prefix, "{bin,include,lib,lib64,libexec,nvvm,targets,*-linux-gnu}");
}

static void add_command(words *files, const char *name)
{
    const char *command = find_command(name);

    if (!has_text(command))
        return;
    add_matches(files, command, "");
    add_installation(files, prefix_of(command));
}

static void add_compilers_behind_scripts(words *files)
{
    const char *const host_compilers[] = {"g++", "gcc", getenv("NVCC_CCBIN")};

    if (getenv("CUDACXX") != NULL)
        add_installation(files, installation_of_nvcc(getenv("CUDACXX")));
    for (size_t i = 0; i < COUNT_OF(host_compilers) && host_compilers[i] != NULL; i++)
        add_installation(files, installation_of_gcc(host_compilers[i]));
}

words system_files_to_read(bool uses_the_gpu)
{
    words files = {0};

    add_installation(&files, "");
    add_installation(&files, "/usr");
    add_installation(&files, "/usr/local");
    add_command(&files, getenv("CUDACXX"));
    add_compilers_behind_scripts(&files);
    add_command(&files, getenv("NVCC_CCBIN"));
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        add_command(&files, tools[i]);
    add_matches(&files, "/etc", "{ld.so.cache,nvcc.profile}");
    add_matches(&files, "", "{dev/{zero,urandom},proc/meminfo,sys/fs/cgroup/memory.max}");
    if (uses_the_gpu) {
        add_matches(&files, driver_folder(), "");
        add_matches(&files, "/proc", "{cpuinfo,devices,driver,modules,sys/vm}");
        add_matches(&files, "/sys", "{bus/pci,devices,module}");
    }
    return files;
}

words system_files_to_write(bool uses_the_gpu)
{
    words files = {0};

    add_matches(&files, "", uses_the_gpu ? "{dev/{null,nvidia*,dxg},proc/self}" : "dev/null");
    return files;
}

words system_environment(bool uses_the_gpu)
{
    static const char *const passed_on[] = {"NVCC_CCBIN", "CUDA_VISIBLE_DEVICES",
                                            "CUDA_DEVICE_ORDER"};
    const char *compiler = installation_of_gcc("g++");
    words entries = {0};
    const char *folders = "";

    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        const char *command = find_command(tools[i]);

        if (has_text(command))
            folders = format("%s%s:", folders, folder_of(command));
    }
    WORDS_ADD(&entries, format("PATH=%s/usr/bin:/bin", folders));
    WORDS_ADD(&entries, format("LD_LIBRARY_PATH=%s/lib64:%s/lib%s%s", compiler, compiler,
                               uses_the_gpu ? ":" : "", uses_the_gpu ? driver_folder() : ""));
    for (size_t i = 0; i < (uses_the_gpu ? COUNT_OF(passed_on) : 1); i++)
        if (getenv(passed_on[i]) != NULL)
            WORDS_ADD(&entries, format("%s=%s", passed_on[i], getenv(passed_on[i])));
    return entries;
}
