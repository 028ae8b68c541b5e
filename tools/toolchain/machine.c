#include "toolchain/machine.h"

#include "host/memory.h"
#include "host/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// From the driver API's CUresult.
enum { STUB_LIBRARY = 34, NO_DEVICE = 100, DRIVER_MISMATCH = 803 };

const char *cuda_version_text(int version)
{
    return format("%d.%d", version / 1000, version % 1000 / 10);
}

static void find_release(const char *line, void *version)
{
    const char *rest = strstr(line, "release ");
    size_t major, minor;

    if (rest == NULL)
        return;
    rest += strlen("release ");
    if (read_number(&rest, &major) && *rest++ == '.' && read_number(&rest, &minor))
        *(int *)version = (int)(1000 * major + 10 * minor);
}

machine machine_probe(void)
{
    const char *nvcc = getenv("CUDACXX");
    machine m = {.nvcc = nvcc != NULL ? nvcc : "", .card = card_probe()};

    if (m.nvcc[0] != '\0')
        process_read(ARGUMENTS(m.nvcc, "--version"), find_release, &m.toolkit_version);
    return m;
}

obstacle toolkit_obstacle(const machine *m)
{
    const char *unset = "Unset CUDACXX, and './course run' finds or fetches a compiler.";

    if (m->nvcc[0] == '\0')
        return (obstacle){"there is no nvcc of CUDA 12 or 13",
                          "'./course run' fetches one. It needs no root for that."};
    if (m->toolkit_version == 0)
        return (obstacle){format("CUDACXX names '%s', which is not a working nvcc", m->nvcc),
                          unset};
    if (m->toolkit_version < 12000)
        return (obstacle){format("'%s' is CUDA %s, and the course needs 12 or 13", m->nvcc,
                                 cuda_version_text(m->toolkit_version)),
                          unset};
    return (obstacle){0};
}

static obstacle driver_obstacle(const machine *m)
{
    const card *c = &m->card;
    const bool is_cuda_12 = m->toolkit_version / 1000 == 12; // Without nvcc, set-up fetches 13.

    if (!c->has_driver)
        return (obstacle){"there is no NVIDIA driver (libcuda.so.1)",
                          format("If the machine has an NVIDIA card, install its driver, of "
                                 "version %d or newer for CUDA %d.\n"
                                 "On Ubuntu, 'ubuntu-drivers list' shows the versions. %s\n"
                                 "For WSL2, install it in Windows, never inside Linux. Start a "
                                 "container with --gpus all.",
                                 is_cuda_12 ? 525 : 580, is_cuda_12 ? 12 : 13,
                                 is_cuda_12
                                     ? "On Debian, it is the package nvidia-driver."
                                     : "Debian's own package is too old\n(550 in Debian 13), "
                                       "so take it from NVIDIA's CUDA repository.")};
    if (c->driver_error == STUB_LIBRARY)
        return (obstacle){"the libcuda.so.1 that is found is the toolkit's stub, not a driver",
                          "Take the 'stubs' folder out of LD_LIBRARY_PATH."};
    if (c->driver_error == NO_DEVICE)
        return (obstacle){"the NVIDIA driver sees no card",
                          "Check that nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES "
                          "does not hide it."};
    if (c->driver_error == DRIVER_MISMATCH)
        return (obstacle){"the NVIDIA driver's library and kernel module differ in version",
                          "Reboot: the driver was updated while the old one was running."};
    return (obstacle){format("the NVIDIA driver does not start (CUresult %d)", c->driver_error),
                      "Run nvidia-smi for its reason. A reboot often helps."};
}

obstacle gpu_obstacle(const machine *m)
{
    const card *c = &m->card;

    if (c->arch == 0)
        return driver_obstacle(m);
    if (c->arch < OLDEST_ARCH)
        return (obstacle){format("the %s is not supported: its compute capability is %d.%d, and "
                                 "the course needs 7.5",
                                 c->name, c->arch / 10, c->arch % 10),
                          "Use a card from Turing (T4, GTX 16, RTX 20) on."};
    // Within one major version, a driver runs the machine code of a newer toolkit.
    if (c->driver_version / 1000 < m->toolkit_version / 1000)
        return (obstacle){
            format("the driver is older than the toolkit: it runs CUDA %s, and nvcc is %s",
                   cuda_version_text(c->driver_version), cuda_version_text(m->toolkit_version)),
            "Update the driver (CUDA 12 needs 525 or newer, CUDA 13 needs 580),\nor set "
            "CUDACXX to the nvcc of a toolkit that this driver runs."};
    return (obstacle){0};
}

obstacle counter_obstacle(const char *parameter_path, bool is_root)
{
    if (system_number(parameter_path, "RmProfilingAdminOnly: ", 1) != 1 || is_root)
        return (obstacle){0};
    return (obstacle){
        "only administrators may read the counters: ncu will stop with ERR_NVGPUCTRPERM",
        "Run ncu with sudo; in a container, add --cap-add SYS_ADMIN. Or allow everyone, "
        "and reboot:\necho 'options nvidia NVreg_RestrictProfilingToAdminUsers=0' | sudo "
        "tee /etc/modprobe.d/nvidia-counters.conf\nEverything but profiling works without."};
}
