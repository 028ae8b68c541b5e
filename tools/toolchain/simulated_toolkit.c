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
    const char *place = format("%s/%s", folder, name);

    if (symlink(target, place) != 0 && errno != EEXIST)
        fail(EXIT_FAILED, "cannot make '%s': %s", place, strerror(errno));
}

/** Makes a look-alike of the toolkit's folder, for builds that go by `CUDA_HOME` or the like. */
static const char *make_toolkit(const build *b, const char *nvcc)
{
    static const char *const parts[] = {"include", "lib", "lib64", "nvvm", "targets"};
    const char *folder = format("%s/toolkit", b->folder);
    const char *real = installation_of_nvcc(nvcc);

    if (!has_text(real))
        fail_machine("'%s --dryrun' does not say where its toolkit is", nvcc);
    mkdir(folder, 0777);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        link_into(folder, parts[i], format("%s/%s", real, parts[i]));
    link_into(folder, "bin", format("%s/tools/toolchain/wrappers/compiler", course_root()));
    return folder;
}

static void put_first(const char *variable, const char *value, const char *separator)
{
    const char *rest = getenv(variable);

    setenv(variable, rest != NULL ? format("%s%s%s", value, separator, rest) : value, 1);
}

void simulated_toolkit_enter(int arch)
{
    static const char *const flags[] = {SIMULATOR_FLAGS};

    if (getenv("COURSE_NVCC") != NULL)
        fail(EXIT_BAD_INPUT, "this is running under './course with' already");

    const build b = build_choose("sim", arch);
    build_target(&b, "simulated_cuda");

    // With the "a", Hopper's own instructions compile too.
    const char *target = format("%d%s", b.arch, b.arch == 90 ? "a" : "");
    const char *toolkit = make_toolkit(&b, getenv("CUDACXX"));
    const char *nvcc = format("%s/bin/nvcc", toolkit);

    for (size_t i = 0; i < COUNT_OF(flags); i++)
        put_first("NVCC_APPEND_FLAGS", flags[i], " ");
    // The PTX and the cubin get an option each, since CUDA 12.0 misreads code=[A,B] here.
    put_first("NVCC_APPEND_FLAGS",
              format("-gencode=arch=compute_%s,code=compute_%s", target, target), " ");
    put_first("NVCC_APPEND_FLAGS", format("-gencode=arch=compute_%s,code=sm_%s", target, target),
              " ");
    // nvcc would split a path with a space in it, so the compiler finds the header by CPATH.
    put_first("NVCC_APPEND_FLAGS", "-include=simulator_mark.h", " ");
    put_first("CPATH", format("%s/tools/toolchain/wrappers/include", course_root()), ":");
    put_first("PATH", format("%s/bin", toolkit), ":");
    put_first("COMPILER_PATH", format("%s/tools/toolchain/wrappers/linker", course_root()), ":");
    setenv("COURSE_SIM_TARGET", target, 1);
    setenv("COURSE_SIM_LIBRARY", format("%s/common/sim/libsimulated_cuda.so", b.folder), 1);
    setenv("COURSE_TOOL", real_path("/proc/self/exe"), 1);
    setenv("COURSE_NVCC", getenv("CUDACXX"), 1);
    setenv("CUDACXX", nvcc, 1);
    setenv("CUDA_NVCC_EXECUTABLE", nvcc, 1); // For CMake's find_package(CUDA).
    setenv("CUDA_HOME", toolkit, 1);
    setenv("CUDA_PATH", toolkit, 1);
}
