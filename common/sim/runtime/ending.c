/**
 * @file
 * What is said when a program ends, well or by a crash, and what a reset of the device undoes.
 */
#include "sim/machine/addresses.h"
#include "sim/runtime/registry.h"
#include "sim/runtime/streams.h"
#include "sim/sim.h"

#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

static void free_unless_variable(allocation *a)
{
    if (a->symbol.length == 0) {
        a->freed_at = host_site_here();
        heap_free(a);
    }
}

unsigned device_resets;

cudaError_t cudaDeviceReset(void)
{
    LOCK_SIMULATOR();
    device_resets++;
    cudaDeviceSynchronize();
    heap_visit(free_unless_variable);
    registry_reset();
    lasting_error = cudaSuccess;
    cudaGetLastError();
    return cudaSuccess;
}

static void note_leak(allocation *a)
{
    if (a->made_at != NULL && a->kind != REGISTERED_MEMORY)
        report_note_at(host_site_line(a->made_at), "an allocation of %s is never freed with %s.",
                       bytes_text((double)a->bytes).chars,
                       a->kind == PINNED_MEMORY ? "cudaFreeHost" : "cudaFree");
}

void sim_note_loose_ends(void)
{
    LOCK_SIMULATOR();
    const operation *printer = timeline_last_printer();

    if (printer != NULL && !host_has_awaited(printer))
        report_note_at(
            host_site_line(printer->site),
            "the program ends without waiting for this launch of %s, so on a GPU its printf "
            "may never show. Call cudaDeviceSynchronize() after it.",
            printer->name);
    heap_visit(note_leak);
    // Said at the call, it would land in the middle of the line that prints the time.
    if (has_given_a_time) {
        fputc('\n', stderr);
        report_note("times are meaningless on the simulator. cudaEventElapsedTime gives 0, so a "
                    "rate may print as inf or nan.");
    }
}

/**
 * x86 does not say which address it was, if it is as far out as the device's are. So this looks
 * through the registers. Returns how many different allocations they point at, and one of those.
 */
static int allocations_in_registers(const ucontext_t *context, const allocation **found)
{
    const char *registers = (const char *)&context->uc_mcontext;
    int count = 0;

    for (size_t at = 0; at < sizeof context->uc_mcontext; at += sizeof(uint64_t)) {
        uint64_t value;

        memcpy(&value, registers + at, sizeof value);

        const allocation *a = window_of(value) == DEVICE_WINDOW ? heap_find(value) : NULL;
        if (a != NULL && a != *found) {
            *found = a;
            count++;
        }
    }
    return count;
}

static void explain_crash(int number, siginfo_t *info, void *context)
{
    host_site *site = host_site_of_signal();
    const allocation *near = heap_find((uint64_t)info->si_addr);
    const int suspects = near == NULL && info->si_code == SI_KERNEL
                             ? allocations_in_registers(context, &near)
                             : near != NULL;
    const message history = allocation_history(suspects == 1 ? near : NULL);

    if (near == NULL)
        report_problem_at(site, "the host code crashed here, at address %p.", info->si_addr);
    else if (is_on_host(near))
        report_problem_at(site, "the host code crashed by using memory that has been freed.%s",
                          history.chars);
    else
        report_problem_at(site,
                          "the host code crashed, most likely by following a device pointer.\nOnly "
                          "kernels can reach memory from cudaMalloc. Copy it back with cudaMemcpy "
                          "first.%s",
                          history.chars);
    raise(number);
}

void sim_explain_crashes(void)
{
    const struct sigaction on_crash = {.sa_sigaction = explain_crash,
                                       .sa_flags = SA_SIGINFO | SA_RESETHAND};

    sigaction(SIGSEGV, &on_crash, NULL);
    sigaction(SIGBUS, &on_crash, NULL);
}

void sim_refuse(const char *name)
{
    report_problem("the simulator does not have %s%s.\nThis is its limit and no bug of yours: run "
                   "this program on a GPU.",
                   name,
                   starts_with(name, "cuTensorMap")
                       ? ", which is for the Tensor Memory Accelerator (TMA)"
                       : "");
    exit(EXIT_FAILURE);
}
