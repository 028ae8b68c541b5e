#include "toolchain/simulated_toolkit.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/text.h"
#include "toolchain/build.h"
#include "toolchain/installations.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void link_into(const char *folder, const char *name, const char *target)
{
    const path place = path_of("%s/%s", folder, name);

    if (symlink(target, place.chars) != 0 && errno != EEXIST)
        fail(EXIT_FAILED, "cannot make '%s': %s", place.chars, strerror(errno));
}

/** A folder that looks like the toolkit's, for builds that take its place from the environment. */
static path make_toolkit(const build *b, const char *nvcc)
{
    static const char *const parts[] = {"include", "lib", "lib64", "nvvm", "targets"};
    const path folder = path_of("%s/toolkit", b->folder.chars);
    const path real = installation_of_nvcc(nvcc);

    if (real.chars[0] == '\0')
        fail_machine("'%s --dryrun' does not say where its toolkit is", nvcc);
    mkdir(folder.chars, 0777);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        link_into(folder.chars, parts[i], path_of("%s/%s", real.chars, parts[i]).chars);
    link_into(folder.chars, "bin",
              path_of("%s/tools/toolchain/wrappers/compiler", course_root()).chars);
    return folder;
}

static void put_first(const char *variable, const char *value, const char *separator)
{
    const char *rest = getenv(variable);
    char *joined;

    if (asprintf(&joined, "%s%s%s", value, rest != NULL ? separator : "",
                 rest != NULL ? rest : "") < 0)
        fail(EXIT_FAILED, "out of memory");
    setenv(variable, joined, 1);
    free(joined);
}

void simulated_toolkit_enter(int arch)
{
    static const char *const flags[] = {SIMULATOR_FLAGS};

    if (getenv("COURSE_NVCC") != NULL)
        fail(EXIT_BAD_INPUT, "this is running under './course with' already");

    const build b = build_choose("sim", arch);
    build_target(&b, "simulated_cuda");

    // With the "a", Hopper's own instructions compile, and the simulator can refuse them by name.
    const label target = label_of("%d%s", b.arch, b.arch == 90 ? "a" : "");
    const path toolkit = make_toolkit(&b, getenv("CUDACXX"));
    const path nvcc = path_of("%s/bin/nvcc", toolkit.chars);

    for (size_t i = 0; i < COUNT_OF(flags); i++)
        put_first("NVCC_APPEND_FLAGS", flags[i], " ");
    put_first("NVCC_APPEND_FLAGS",
              label_of("-gencode=arch=compute_%s,code=[sm_%s,compute_%s]", target.chars,
                       target.chars, target.chars)
                  .chars,
              " ");
    // nvcc would split a path with a space in it, so the compiler finds the header by CPATH.
    put_first("NVCC_APPEND_FLAGS", "-include=simulator_mark.h", " ");
    put_first("CPATH", path_of("%s/tools/toolchain/wrappers/include", course_root()).chars, ":");
    put_first("PATH", path_of("%s/bin", toolkit.chars).chars, ":");
    put_first("COMPILER_PATH", path_of("%s/tools/toolchain/wrappers/linker", course_root()).chars,
              ":");
    setenv("COURSE_SIM_TARGET", target.chars, 1);
    setenv("COURSE_SIM_LIBRARY",
           path_of("%s/common/sim/libsimulated_cuda.so", b.folder.chars).chars, 1);
    setenv("COURSE_NVCC", getenv("CUDACXX"), 1);
    setenv("CUDACXX", nvcc.chars, 1);
    setenv("CUDA_HOME", toolkit.chars, 1);
    setenv("CUDA_PATH", toolkit.chars, 1);
}
