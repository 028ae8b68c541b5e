#include "sim/runtime/registry.h"

#include "host/card.h"
#include "host/memory.h"
#include "sim/machine/heap.h"
#include "sim/machine/report.h"
#include "sim/runtime/source_name.h"

struct unit {
    struct unit *next;
    const char *embedded;
    size_t length;
    char *text; /**< A terminated copy, once it is loaded. */
    bool is_usable;
    module module;
};

static unit *units;
static kernel *kernels;
static int newest_arch;

unit *registry_add_unit(const char *ptx, size_t length, int arch)
{
    unit *u = allocate(1, sizeof *u);

    *u = (unit){.next = units, .embedded = ptx, .length = length};
    if (arch > newest_arch)
        newest_arch = arch;
    return units = u;
}

void registry_add_kernel(unit *u, const void *host_function, const char *symbol)
{
    kernel *k = allocate(1, sizeof *k);

    *k =
        (kernel){kernels, host_function, symbol, source_name(symbol), u, .most_dynamic_shared = -1};
    kernels = k;
}

card_model registry_card(void)
{
    return card_model_for(newest_arch > 0 ? newest_arch : ARCH_WITHOUT_CARD);
}

static bool place_variables(module *m, message *error)
{
    for (variable *v = m->variables; v < m->variables + m->variable_count; v++) {
        if (v->space == SHARED)
            continue;

        const allocation *a = heap_allocate(v->bytes, VARIABLE_MEMORY);
        if (a == NULL) {
            *error = message_of("there is no room for its variables");
            return false;
        }
        v->address = a->address;
    }
    for (const variable *v = m->variables; v < m->variables + m->variable_count; v++)
        if (v->space != SHARED && !module_initialise(m, v, heap_find(v->address)->data, error))
            return false;
    return true;
}

static bool load(unit *u, message *error)
{
    if (u->embedded == NULL) {
        *error = message_of("its object holds no plain PTX. Compile with -no-compress, and with "
                            "a target that keeps PTX, such as -arch=sm_90");
    } else if (u->text == NULL) {
        u->text = memcpy(allocate(u->length + 1, 1), u->embedded, u->length);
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
        const function *f = module_find_function(m, (span){k->symbol, (int)strlen(k->symbol)});

        if (f != NULL && program_build(&k->program, m, f, &error))
            return true;
        arena_free(&k->program.memory);
    }
    report_problem("the simulator cannot run %s: %s.", k->name.chars, error.chars);
    return false;
}

kernel *registry_find_kernel(const void *host_function)
{
    for (kernel *k = kernels; k != NULL; k = k->next) {
        if (k->host_function == host_function) {
            k->is_built = k->is_built || build(k);
            return k->is_built ? k : NULL;
        }
    }
    report_problem("%p is not a kernel.", host_function);
    return NULL;
}
