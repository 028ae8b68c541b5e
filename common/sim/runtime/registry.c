#include "sim/runtime/registry.h"

#include "host/card.h"
#include "host/memory.h"
#include "sim/machine/heap.h"
#include "sim/machine/lock.h"
#include "sim/machine/report.h"
#include "sim/ops/load.h"
#include "sim/ptx/source_name.h"
#include "sim/runtime/cubin.h"
#include "sim/sim.h"

struct unit {
    struct unit *next;
    device_code code;
    char *text; /**< A terminated copy, once it is loaded. */
    bool is_usable;
    module module;
};

typedef struct {
    const void *host_variable;
    const char *symbol;
    unit *unit;
} device_variable;

static unit *units;
static kernel *kernels;
static device_variable *variables;
static size_t variable_count;
static int newest_arch;

static span span_of(const char *text)
{
    return (span){text, (int)strlen(text)};
}

unit *registry_add_unit(const device_code *code)
{
    unit *u = allocate(1, sizeof *u);

    *u = (unit){.next = units, .code = *code};
    if (code->arch > newest_arch)
        newest_arch = code->arch;
    return units = u;
}

void registry_add_variable(unit *u, const void *host_variable, const char *symbol)
{
    *APPEND(variables, variable_count) = (device_variable){host_variable, symbol, u};
}

void registry_add_kernel(unit *u, const void *host_function, const char *symbol)
{
    kernel *k = allocate(1, sizeof *k);

    *k = (kernel){kernels, host_function,           symbol, source_name(span_of(symbol)),
                  u,       .max_dynamic_shared = -1};
    kernels = k;
}

card_model registry_card(void)
{
    return card_model_for(newest_arch > 0 ? newest_arch : ARCH_WITHOUT_CARD);
}

static bool initialise_variables(const module *m, message *error)
{
    for (size_t i = 0; i < m->variable_count; i++) {
        const variable *v = &m->variables[i];

        if (v->space != SHARED && !module_initialise(m, v, heap_find(v->address)->data, error))
            return false;
    }
    return true;
}

static bool place_variables(module *m, message *error)
{
    for (size_t i = 0; i < m->variable_count; i++) {
        variable *v = &m->variables[i];

        if (v->space == SHARED)
            continue;

        allocation *a = heap_allocate(v->bytes, v->is_managed          ? MANAGED_MEMORY
                                                : v->space == CONSTANT ? CONSTANT_MEMORY
                                                                       : VARIABLE_MEMORY);
        if (a == NULL) {
            *error = message_of("there is no room for its variables");
            return false;
        }
        a->symbol = v->name;
        v->address = a->address;
    }
    return initialise_variables(m, error);
}

void registry_reset(void)
{
    message unused;

    for (const unit *u = units; u != NULL; u = u->next)
        if (u->is_usable)
            initialise_variables(&u->module, &unused);
    for (kernel *k = kernels; k != NULL; k = k->next) {
        k->max_dynamic_shared = -1;
        k->allows_large_clusters = false;
    }
}

static bool load(unit *u, message *error)
{
    if (u->code.ptx == NULL) {
        *error = message_of("its object holds no plain PTX. Delete the objects that were built for "
                            "a GPU, and build again under './course with'");
    } else if (u->text == NULL) {
        u->text = memcpy(allocate(u->code.ptx_bytes + 1, 1), u->code.ptx, u->code.ptx_bytes);
        u->is_usable =
            module_parse(&u->module, u->text, error) && place_variables(&u->module, error);
    }
    return u->is_usable;
}

static bool build(kernel *k)
{
    message error = message_of("its source file could not be loaded");

    if (load(k->unit, &error)) {
        const module *m = &k->unit->module;
        const function *f = module_find_function(m, span_of(k->symbol));

        k->registers = cubin_register_count(k->unit->code.cubin, k->symbol);
        k->stack_bytes = cubin_stack_bytes(k->unit->code.cubin, k->symbol);
        if (f != NULL && program_load(&k->program, m, f, sim_settings.own_file, &error))
            return true;
        arena_free(&k->program.memory);
    }
    report_problem("the simulator cannot run %s: %s.", k->name.chars, error.chars);
    return false;
}

kernel *registry_find_kernel(const void *host_function)
{
    LOCK_SIMULATOR();
    for (kernel *k = kernels; k != NULL; k = k->next) {
        if (k->host_function == host_function) {
            k->is_built = k->is_built || build(k);
            return k->is_built ? k : NULL;
        }
    }
    report_problem("%p is not a kernel.", host_function);
    return NULL;
}

allocation *registry_find_variable(const void *host_variable)
{
    LOCK_SIMULATOR();
    allocation *managed = heap_find((uint64_t)host_variable);
    message error =
        message_of("pass the variable itself, not its name in quotes or its device address");

    if (managed != NULL && managed->kind == MANAGED_MEMORY && managed->symbol.length > 0)
        return managed;
    for (size_t i = 0; i < variable_count; i++) {
        const device_variable *known = &variables[i];
        const variable *v = known->host_variable == host_variable && load(known->unit, &error)
                                ? module_find_variable(&known->unit->module, span_of(known->symbol))
                                : NULL;

        if (v != NULL)
            return heap_find(v->address);
    }
    report_problem("%p is not a __device__ or __constant__ variable: %s.", host_variable,
                   error.chars);
    return NULL;
}
