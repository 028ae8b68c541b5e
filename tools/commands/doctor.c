/**
 * @file
 * `./course doctor`: what is wrong with this machine, and the cure.
 */
#include "commands/commands.h"
#include "exercises/sandbox.h"
#include "host/fail.h"
#include "host/process.h"
#include "toolchain/machine.h"

#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static void print_finding(const char *topic, const obstacle *o, const char *otherwise)
{
    printf("%-9s %s\n", topic, is_obstacle(o) ? o->cause : otherwise);
    print_indented(12, or_empty(o->cure));
}

/** nvcc refuses a host compiler that is newer than itself. */
static obstacle try_compiling(const machine *m)
{
    const char *output = "";

    scratch_folder(); // This ends the program with the cause if it is TMPDIR that is unusable.
    if (process_capture(ARGUMENTS(m->nvcc, "-x", "cu", "-c", "/dev/null", "-o", "/dev/null"),
                        &output) == 0)
        return (obstacle){0};
    return (obstacle){format("'%s' cannot compile an empty file", m->nvcc),
                      format("If it rejects your gcc, install an older g++ and name it in both "
                             "CUDAHOSTCXX and NVCC_CCBIN.\nIt says: %s",
                             output)};
}

static obstacle under_wsl2(void)
{
    return (obstacle){"Windows decides who may read them, and WSL2 cannot see how",
                      "If ncu stops with ERR_NVGPUCTRPERM, allow all users access to the GPU's "
                      "performance\ncounters in the NVIDIA Control Panel, under Developer."};
}

static obstacle confinement_obstacle(void)
{
    const char *why = sandbox_obstacle(NULL);

    if (!has_text(why))
        return (obstacle){0};
    return (obstacle){format("unconfined: %s", why),
                      "Your own files are checked all the same. To grade a class, use "
                      "Linux 5.13 or newer with\nLandlock turned on."};
}

int command_doctor(int argc, char **argv)
{
    take_no_arguments(argc, argv,
                      "Says what is wrong with toolkit, driver, card or counter permission.");

    const machine m = machine_probe();
    obstacle toolkit = toolkit_obstacle(&m);
    const obstacle gpu = gpu_obstacle(&m);
    // Root in a container usually lacks the capability that the driver asks for.
    const bool is_root = geteuid() == 0 && prctl(PR_CAPBSET_READ, CAP_SYS_ADMIN) == 1;
    const obstacle counters = access("/dev/dxg", F_OK) == 0
                                  ? under_wsl2()
                                  : counter_obstacle("/proc/driver/nvidia/params", is_root);
    const obstacle confinement = confinement_obstacle();
    const int target = card_target(&m.card);

    if (!is_obstacle(&toolkit))
        toolkit = try_compiling(&m);
    print_finding("toolkit", &toolkit,
                  format("CUDA %s, %s", cuda_version_text(m.toolkit_version), m.nvcc));
    print_finding("GPU", &gpu,
                  format("%s; its driver runs CUDA %s", m.card.name,
                         cuda_version_text(m.card.driver_version)));
    print_finding("target", &(obstacle){0},
                  format("compute capability %d.%d", target / 10, target % 10));
    print_finding("counters", &counters,
                  m.card.has_driver ? "no restriction found" : "none, without a driver");
    print_finding("grading", &confinement, "confined, by Landlock and seccomp");

    if (!is_obstacle(&toolkit))
        printf("\n'./course run' will use %s.\n",
               is_obstacle(&gpu) ? "the simulator, which needs no GPU" : "the GPU");
    // Having no GPU at all is no fault, and neither is a locked profiler.
    return is_obstacle(&toolkit) || (is_obstacle(&gpu) && m.card.has_driver) ? EXIT_FAILED
                                                                             : EXIT_SUCCESS;
}
