#include "toolchain/system_files.h"

#include "host/memory.h"
#include "toolchain/installations.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const tools[] = {"g++", "gcc", "as", "ld", "objcopy", "addr2line", "sh", "env"};

/** Where the shell would find a command. Empty if nowhere. */
static path find_command(const char *name)
{
    if (name == NULL || strchr(name, '/') != NULL)
        return path_of("%s", name != NULL ? name : "");
    for (const char *rest = getenv("PATH"); rest != NULL && *rest != '\0';) {
        const int length = (int)strcspn(rest, ":");
        const path file = path_of("%.*s/%s", length, rest, name);

        if (*rest == '/' && access(file.chars, X_OK) == 0)
            return file;
        rest += length + (rest[length] == ':');
    }
    return (path){0};
}

/** The folder that a program is installed under: `/opt/gcc` for `/opt/gcc/bin/g++`. */
static path prefix_of(const char *program)
{
    path real;

    return realpath(program, real.chars) != NULL ? path_of("%s", dirname(dirname(real.chars)))
                                                 : (path){0};
}

/** The folder of the NVIDIA driver's libraries. Empty if there is no driver. */
static path driver_folder(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    path folder = {0};

    if (driver != NULL)
        dlinfo(driver, RTLD_DI_ORIGIN, folder.chars);
    return folder;
}

static void add_matches(glob_t *files, const char *prefix, const char *pattern)
{
    glob(path_of("%s%s", glob_escaped(prefix).chars, pattern).chars,
         GLOB_BRACE | (files->gl_pathc > 0 ? GLOB_APPEND : 0), NULL, files);
}

static void add_installation(glob_t *files, const char *prefix)
{
    add_matches(files, prefix, "/{bin,include,lib,lib64,libexec,nvvm,targets,*-linux-gnu}");
}

static void add_command(glob_t *files, const char *name)
{
    const path command = find_command(name);

    if (command.chars[0] == '\0')
        return;
    add_matches(files, command.chars, "");
    add_installation(files, prefix_of(command.chars).chars);
}

static void add_compilers_behind_scripts(glob_t *files)
{
    const char *const host_compilers[] = {"g++", "gcc", getenv("NVCC_CCBIN")};

    if (getenv("CUDACXX") != NULL)
        add_installation(files, installation_of_nvcc(getenv("CUDACXX")).chars);
    for (size_t i = 0; i < COUNT_OF(host_compilers) && host_compilers[i] != NULL; i++)
        add_installation(files, installation_of_gcc(host_compilers[i]).chars);
}

glob_t system_files_to_read(bool uses_the_gpu)
{
    glob_t files = {0};

    add_installation(&files, "");
    add_installation(&files, "/usr");
    add_installation(&files, "/usr/local");
    add_command(&files, getenv("CUDACXX"));
    add_compilers_behind_scripts(&files);
    add_command(&files, getenv("NVCC_CCBIN"));
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        add_command(&files, tools[i]);
    add_matches(&files, "/etc/", "{ld.so.cache,nvcc.profile}");
    add_matches(&files, "/", "{dev/{zero,urandom},proc/meminfo,sys/fs/cgroup/memory.max}");
    if (uses_the_gpu) {
        add_matches(&files, driver_folder().chars, "");
        add_matches(&files, "/proc/", "{cpuinfo,devices,driver,modules,sys/vm}");
        add_matches(&files, "/sys/", "{bus/pci,devices,module}");
    }
    return files;
}

glob_t system_files_to_write(bool uses_the_gpu)
{
    glob_t files = {0};

    add_matches(&files, "/", uses_the_gpu ? "{dev/{null,nvidia*,dxg},proc/self}" : "dev/null");
    return files;
}

char **system_environment(bool uses_the_gpu)
{
    static const char *const passed_on[] = {"NVCC_CCBIN", "CUDA_VISIBLE_DEVICES",
                                            "CUDA_DEVICE_ORDER"};
    const path compiler = installation_of_gcc("g++");
    char **entries = allocate(COUNT_OF(passed_on) + 3, sizeof *entries), **next = entries;
    path folders = {0};

    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        path command = find_command(tools[i]);

        if (command.chars[0] != '\0')
            folders = path_of("%s%s:", folders.chars, dirname(command.chars));
    }
    *next++ = strdup(path_of("PATH=%s/usr/bin:/bin", folders.chars).chars);
    *next++ = strdup(path_of("LD_LIBRARY_PATH=%s/lib64:%s/lib%s%s", compiler.chars, compiler.chars,
                             uses_the_gpu ? ":" : "", uses_the_gpu ? driver_folder().chars : "")
                         .chars);
    for (size_t i = 0; i < (uses_the_gpu ? COUNT_OF(passed_on) : 1); i++)
        if (getenv(passed_on[i]) != NULL)
            *next++ = strdup(path_of("%s=%s", passed_on[i], getenv(passed_on[i])).chars);
    return entries;
}
