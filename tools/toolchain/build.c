#include "toolchain/build.h"

#include "host/fail.h"
#include "host/process.h"
#include "host/progress.h"
#include "toolchain/machine.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static void collect_arch(const char *line, void *known)
{
    if (starts_with(line, "compute_"))
        collect_line(label_of("%ld ", strtol(line + strlen("compute_"), NULL, 10)).chars, known);
}

static void require_known_arch(const machine *m, int arch)
{
    message known = {" "};

    process_read(ARGUMENTS(m->nvcc, "--list-gpu-arch"), collect_arch, &known);
    if (strstr(known.chars, label_of(" %d ", arch).chars) == NULL)
        fail(EXIT_BAD_INPUT, "--arch %d is none that this nvcc knows:%s", arch, known.chars);
}

build build_choose(const char *backend, int arch)
{
    const machine m = machine_probe();
    const obstacle toolkit = toolkit_obstacle(&m);
    obstacle gpu = gpu_obstacle(&m);
    build b = {.arch = arch != 0 ? arch : card_target(&m.card)};

    if (is_obstacle(&toolkit))
        fail(EXIT_MACHINE_FAILED, "%s.\n%s", toolkit.cause.chars, toolkit.cure.chars);
    if (arch != 0)
        require_known_arch(&m, arch);
    if (!is_obstacle(&gpu) && b.arch > m.card.arch)
        gpu = (obstacle){message_of("the %s cannot run code for sm_%d", m.card.name, b.arch),
                         message_of("Leave out --arch.")};

    b.simulated = backend != NULL ? strcmp(backend, "sim") == 0 : is_obstacle(&gpu);
    if (!b.simulated && is_obstacle(&gpu))
        fail(EXIT_BAD_INPUT, "--backend gpu: %s.\n%s", gpu.cause.chars, gpu.cure.chars);
    if (b.simulated && backend == NULL)
        fprintf(stderr, "Using the simulator, since %s.\n", gpu.cause.chars);
    return build_for(b.arch, b.simulated);
}

build build_for(int arch, bool simulated)
{
    return (build){arch, simulated, path_of("%s/build/course/sm_%d", course_root(), arch)};
}

/** What CMake says about its own progress is shown in passing. All else is for the user to read. */
static void show_line(const char *line, void *target)
{
    if (line[0] == '[') {
        progress("Building %s %.6s", (const char *)target, line);
    } else if (!starts_with(line, "-- ") && !starts_with(line, "Consolidate ") &&
               !starts_with(line, "Scanning ")) {
        progress_clear();
        fputs(line, stderr);
    }
}

static int take_lock(void)
{
    const int lock =
        open(path_of("%s/build/course/lock", course_root()).chars, O_RDONLY | O_CLOEXEC);

    flock(lock, LOCK_EX); // The same one that ./course takes.
    return lock;
}

static int configure(const build *b, const char *target)
{
    const label arch = label_of("-DCOURSE_ARCH=%d", b->arch);

    return process_read(ARGUMENTS("cmake", "-G", "Unix Makefiles", "-S", course_root(), "-B",
                                  b->folder.chars, arch.chars),
                        show_line, (void *)target);
}

bool build_finds_mpi(const build *b)
{
    const path its_part = path_of("%s/day20_fused/lib/mpi", b->folder.chars);
    const int lock = take_lock();

    if (access(its_part.chars, F_OK) != 0)
        configure(b, "");
    close(lock);
    return access(its_part.chars, F_OK) == 0;
}

bool build_try_target(const build *b, const char *target)
{
    const char *folder = b->folder.chars;
    const label jobs = label_of("%ld", sysconf(_SC_NPROCESSORS_ONLN));
    const path unfinished = path_of("%s/build/course/unfinished", course_root());
    const int lock = take_lock();

    close(creat(unfinished.chars, 0666)); // If this is left, ./course clears up after the build.
    progress("Building %s", target);
    // Once there is a Makefile, the build itself configures again when it must.
    int status = 0;
    if (access(path_of("%s/Makefile", folder).chars, F_OK) != 0)
        status = configure(b, target);
    if (status == 0)
        status = process_read(
            ARGUMENTS("cmake", "--build", folder, "--parallel", jobs.chars, "--target", target),
            show_line, (void *)target);
    if (status < 128)
        unlink(unfinished.chars);
    progress_clear();
    close(lock);
    return status == 0;
}

void build_target(const build *b, const char *target)
{
    if (!build_try_target(b, target))
        fail(EXIT_FAILED,
             "the build of '%s' failed. If the cause above is not in your code, try './course "
             "doctor'",
             target);
}

path build_program(const build *b, const char *name)
{
    const label target = label_of("%s%s", name, b->simulated ? "_sim" : "");

    build_target(b, target.chars);
    return path_of("%s/%s", b->folder.chars, target.chars);
}
