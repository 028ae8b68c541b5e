/**
 * @file
 * What is said when a program ends, well or by a crash, and what a reset of the device undoes.
 */
#include "sim/api/modules.h"
#include "sim/public/sim.h"
#include "sim/runtime/device_settings.h"
#include "sim/runtime/streams.h"

#include <stdlib.h>

static void free_unless_variable(allocation *a)
{
    if (a->symbol.length == 0) {
        a->freed_at = host_site_here(runtime_device);
        a->is_freed_by_reset = true;
        heap_free(a);
    }
}

unsigned device_resets;

cudaError_t cudaDeviceReset(void)
{
    LOCK_SIMULATOR();
    cudaDeviceSynchronize();
    device_resets++;
    heap_visit(runtime_device, free_unless_variable);
    modules_reset(runtime_device);
    device_settings_reset();
    runtime_device->sticky_error = SIM_SUCCESS;
    cudaGetLastError();
    return cudaSuccess;
}

static void note_leak(allocation *a)
{
    if (a->made_at != NULL && a->kind != REGISTERED_MEMORY)
        report_note(runtime_device, host_site_line(a->made_at),
                    "an allocation of %s is never freed with %s.", bytes_text((double)a->bytes),
                    a->kind == PINNED_MEMORY ? "cudaFreeHost" : "cudaFree");
}

void sim_note_loose_ends(void)
{
    LOCK_SIMULATOR();
    const operation *printer = runtime_device->timeline.last_printer;

    if (printer != NULL && !host_has_awaited(printer))
        report_note(
            runtime_device, host_site_line(printer->site),
            "the program ends without waiting for this launch of %s, so on a GPU its printf "
            "may never show. Call cudaDeviceSynchronize() after it.",
            printer->name);
    heap_visit(runtime_device, note_leak);
    // Said at the call, it would land in the middle of the line that prints the time.
    if (has_given_a_time) {
        fputc('\n', stderr);
        report_note(runtime_device, (location){0},
                    "times are meaningless on the simulator. cudaEventElapsedTime gives 0, so a "
                    "rate may print as inf or nan.");
    }
}

/**
 * x86 does not say which address it was, if it is as far out as the device's are. So this looks
 * through the registers. Returns how many different allocations they point at, and one of those.
 */
static int allocations_in_registers(const os_crash *crash, const allocation **found)
{
    const char *registers = crash->registers;
    int count = 0;

    for (size_t at = 0; at < crash->register_bytes; at += sizeof(uint64_t)) {
        uint64_t value;

        memcpy(&value, registers + at, sizeof value);

        const allocation *a =
            window_of(value) == DEVICE_WINDOW ? heap_find(runtime_device, value) : NULL;
        if (a != NULL && a != *found) {
            *found = a;
            count++;
        }
    }
    return count;
}

/** ARM ignores an address's top byte, and does not report it. So each that the device uses is
 * tried. */
static const allocation *allocation_at_crash(uint64_t address)
{
    enum { TOP_BYTE_SHIFT = 56 };

    for (uint64_t top = DEVICE_WINDOW; window_of(top) == DEVICE_WINDOW;
         top += (uint64_t)1 << TOP_BYTE_SHIFT) {
        const allocation *a = heap_find(runtime_device, top | address);

        if (a != NULL && (top | address) - a->address < a->bytes)
            return a;
    }
    return heap_find(runtime_device, address);
}

static void (*after_crash)(void);

static void explain_crash(const os_crash *crash)
{
    host_site *site = host_site_here(runtime_device);
    const allocation *near = allocation_at_crash(crash->address);
    const int suspects =
        near == NULL && !crash->has_address ? allocations_in_registers(crash, &near) : near != NULL;
    const char *history = allocation_history(suspects == 1 ? near : NULL);

    if (near == NULL)
        report_problem_at(site, "the host code crashed here, at address %p.",
                          (void *)crash->address);
    else if (is_on_host(near))
        report_problem_at(site, "the host code crashed by using memory that has been freed.%s",
                          history);
    else
        report_problem_at(site,
                          "the host code crashed, most likely by following a device pointer.\nOnly "
                          "kernels can reach memory from cudaMalloc. Copy it back with cudaMemcpy "
                          "first.%s",
                          history);
    after_crash();
}

void sim_explain_crashes(void (*then)(void))
{
    after_crash = then;
    os_on_crash(explain_crash);
}

void sim_refuse(const char *name)
{
    report_problem("the simulator does not have %s.\nThis is its limit and no bug of yours: run "
                   "this program on a GPU.",
                   name);
    exit(EXIT_FAILURE);
}
