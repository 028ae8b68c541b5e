#include "sim/runtime/registry.h"

#include "host/memory.h"
#include "sim/api/modules.h"
#include "sim/ptx/source_name.h"
#include "sim/public/sim.h"
#include "sim/runtime/compiled_frames.h"
#include "sim/runtime/compiled_widths.h"
#include "sim/runtime/cubin.h"
#include "sim/runtime/runtime.h"

struct unit {
    device_code code;
    bool has_been_read;
    loaded_module *module; /**< NULL until it has been read, and if that has failed. */
};

typedef struct {
    const void *host_address; /**< What the program calls it by. */
    const char *symbol;
    unit *unit;
    kernel *kernel; /**< Once a kernel has been loaded. */
} registration;

static registration *kernels, *variables;
static size_t kernel_count, variable_count;

void sim_use_card(int arch)
{
    static int newest_arch;

    if (arch > newest_arch)
        runtime_device->card = card_model_for(newest_arch = arch);
}

void sim_use_sm_count(int count)
{
    runtime_device->card.sm_count = count;
}

unit *registry_add_unit(const device_code *code)
{
    unit *u = allocate(1, sizeof *u);

    *u = (unit){*code};
    sim_use_card(code->arch);
    return u;
}

void registry_add_variable(unit *u, const void *host_variable, const char *symbol)
{
    *APPEND(variables, variable_count) = (registration){host_variable, symbol, u};
    heap_add_stand_in(runtime_device, host_variable, symbol);
}

void registry_add_kernel(unit *u, const void *host_function, const char *symbol)
{
    *APPEND(kernels, kernel_count) = (registration){host_function, symbol, u};
}

static bool load(unit *u, const char **error)
{
    if (u->code.ptx == NULL)
        *error = "its object holds no plain PTX. Delete the objects that were built for a GPU, and "
                 "build again under './course with'";
    else if (!u->has_been_read)
        u->module = module_load(runtime_device, u->code.ptx, u->code.ptx_bytes, error);
    u->has_been_read = true;
    return u->module != NULL;
}

static kernel *load_kernel(const registration *r)
{
    const char *error = "its source file could not be loaded";
    kernel *k = load(r->unit, &error) ? module_kernel(r->unit->module, r->symbol, &error) : NULL;

    if (k == NULL) {
        report_problem("the simulator cannot run %s: %s.",
                       source_name((span){r->symbol, (int)strlen(r->symbol)}), error);
        return NULL;
    }
    read_compiled_frames(&k->program, r->unit->code.cubin);
    k->registers = cubin_attribute(r->unit->code.cubin, r->symbol, CUBIN_REGISTER_COUNT);
    k->stack_bytes = cubin_attribute(r->unit->code.cubin, r->symbol, CUBIN_STACK_BYTES);
    read_compiled_widths(&k->program, r->unit->code.cubin);
    return k;
}

bool registry_has_loaded(const void *host_function)
{
    for (size_t i = 0; i < kernel_count; i++)
        if (kernels[i].host_address == host_function && kernels[i].kernel != NULL)
            return true;
    return false;
}

kernel *registry_find_kernel(const void *host_function)
{
    LOCK_SIMULATOR();
    for (size_t i = kernel_count; i-- > 0;) {
        registration *r = &kernels[i];

        if (r->host_address == host_function)
            return r->kernel != NULL ? r->kernel : (r->kernel = load_kernel(r));
    }
    report_problem("%p is not a kernel.", host_function);
    return NULL;
}

cudaError_t registry_kernel_error(const void *host_function)
{
    LOCK_SIMULATOR();
    for (size_t i = 0; i < kernel_count; i++)
        if (kernels[i].host_address == host_function)
            return record(cudaErrorInvalidPtx);
    // CUDA 13 takes any address that it does not know for a cudaKernel_t.
    return record(host_function != NULL && CUDART_VERSION >= 13000
                      ? cudaErrorInvalidResourceHandle
                      : cudaErrorInvalidDeviceFunction);
}

allocation *registry_find_variable(const void *host_variable)
{
    LOCK_SIMULATOR();
    allocation *managed = heap_find(runtime_device, (uint64_t)host_variable);
    const char *error = "pass the variable itself, not its name in quotes or its device address";

    if (managed != NULL && managed->kind == MANAGED_MEMORY && managed->symbol.length > 0)
        return managed;
    for (size_t i = 0; i < variable_count; i++) {
        const registration *r = &variables[i];
        allocation *a = r->host_address == host_variable && load(r->unit, &error)
                            ? module_variable(r->unit->module, r->symbol)
                            : NULL;

        if (a != NULL)
            return a;
    }
    report_problem("%p is not a __device__ or __constant__ variable: %s.", host_variable, error);
    return NULL;
}
