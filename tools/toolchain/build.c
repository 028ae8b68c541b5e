#include "toolchain/build.h"

#include "host/fail.h"
#include "host/process.h"
#include "host/progress.h"
#include "toolchain/machine.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static void require_known_arch(const machine *m, int arch)
{
    const char *output, *known = " ";

    process_capture(ARGUMENTS(m->nvcc, "--list-gpu-arch"), &output);
    for (const char *line; (line = next_line(&output)) != NULL;)
        if (starts_with(line, "compute_"))
            known = format("%s%ld ", known, strtol(line + strlen("compute_"), NULL, 10));
    if (strstr(known, format(" %d ", arch)) == NULL)
        fail(EXIT_BAD_INPUT, "--arch %d is none that this nvcc knows:%s", arch, known);
}

build build_choose(const char *backend, int arch)
{
    const machine m = machine_probe();
    const obstacle toolkit = toolkit_obstacle(&m);
    obstacle gpu = gpu_obstacle(&m);
    build b = {.arch = arch != 0 ? arch : card_target(&m.card)};

    if (is_obstacle(&toolkit))
        fail(EXIT_MACHINE_FAILED, "%s.\n%s", toolkit.cause, toolkit.cure);
    if (arch != 0)
        require_known_arch(&m, arch);
    if (!is_obstacle(&gpu) && b.arch > m.card.arch)
        gpu = (obstacle){format("the %s cannot run code for sm_%d", m.card.name, b.arch),
                         "Leave out --arch."};

    b.simulated = backend != NULL ? strcmp(backend, "sim") == 0 : is_obstacle(&gpu);
    if (!b.simulated && is_obstacle(&gpu))
        fail(EXIT_BAD_INPUT, "--backend gpu: %s.\n%s", gpu.cause, gpu.cure);
    if (b.simulated && backend == NULL)
        fprintf(stderr, "Using the simulator, since %s.\n", gpu.cause);
    return build_for(b.arch, b.simulated);
}

build build_for(int arch, bool simulated)
{
    return (build){arch, simulated, format("%s/build/course/sm_%d", course_root(), arch)};
}

/** Shows CMake's percentages on the progress line, drops its chatter, and prints all else. */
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
    const int lock = open(format("%s/build/course/lock", course_root()), O_RDONLY | O_CLOEXEC);

    flock(lock, LOCK_EX); // The script ./course takes this lock too.
    return lock;
}

static int configure(const build *b, const char *target)
{
    const char *arch = format("-DCOURSE_ARCH=%d", b->arch);

    return process_read(
        ARGUMENTS("cmake", "-G", "Unix Makefiles", "-S", course_root(), "-B", b->folder, arch),
        show_line, (void *)target);
}

/** CMake makes a folder for the library's MPI part only if it has found MPI. */
static bool has_mpi_part(const build *b)
{
    return find_paths(b->folder, "*/lib/mpi").count > 0;
}

bool build_finds_mpi(const build *b)
{
    const int lock = take_lock();

    if (!has_mpi_part(b))
        configure(b, "");
    close(lock);
    return has_mpi_part(b);
}

/**
 * The script ./course renews the file `sources` whenever a source has changed. A program that has
 * been deleted shows in the time of the build's folder.
 */
static bool is_up_to_date(const build *b, const char *marker)
{
    const double sources_changed = saved_at(format("%s/build/course/sources", course_root()));

    return sources_changed > 0 && saved_at(marker) > fmax(sources_changed, saved_at(b->folder));
}

static void mark_as_built(const char *marker)
{
    mkdir(folder_of(marker), 0777);
    close(creat(marker, 0666));
}

bool build_try_target(const build *b, const char *target)
{
    const char *folder = b->folder;
    const char *jobs = format("%ld", sysconf(_SC_NPROCESSORS_ONLN));
    const char *unfinished = format("%s/build/course/unfinished", course_root());
    const char *marker = format("%s/built/%s", folder, target);

    if (is_up_to_date(b, marker))
        return true;

    const int lock = take_lock();
    // If the build is killed, this file stays, and tells ./course to clean up.
    close(creat(unfinished, 0666));
    progress("Building %s", target);
    // Once there is a Makefile, the build itself configures again when it must.
    int status = 0;
    if (access(format("%s/Makefile", folder), F_OK) != 0)
        status = configure(b, target);
    if (status == 0)
        status = process_read(
            ARGUMENTS("cmake", "--build", folder, "--parallel", jobs, "--target", target),
            show_line, (void *)target);
    if (status == 0)
        mark_as_built(marker);
    if (status < 128)
        unlink(unfinished);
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

const char *build_program(const build *b, const char *name)
{
    const char *target = format("%s%s", name, b->simulated ? "_sim" : "");

    build_target(b, target);
    return format("%s/%s", b->folder, target);
}
