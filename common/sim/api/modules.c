#include "sim/api/modules.h"

#include "host/memory.h"
#include "sim/machine/heap.h"
#include "sim/ops/load.h"
#include "sim/ptx/source_name.h"

#include <stdlib.h>
#include <string.h>

static span span_of(const char *text)
{
    return (span){text, (int)strlen(text)};
}

static bool initialise_variables(device *d, const module *m, const char **error)
{
    for (size_t i = 0; i < m->variable_count; i++) {
        const variable *v = &m->variables[i];

        if (v->space != SHARED && !module_initialise(m, v, heap_find(d, v->address)->data, error))
            return false;
    }
    return true;
}

static bool place_variables(device *d, module *m, const char **error)
{
    for (size_t i = 0; i < m->variable_count; i++) {
        variable *v = &m->variables[i];
        const memory_kind kind = v->is_managed          ? MANAGED_MEMORY
                                 : v->space == CONSTANT ? CONSTANT_MEMORY
                                                        : VARIABLE_MEMORY;

        if (v->space == SHARED)
            continue;

        allocation *a = heap_allocate(d, v->bytes, kind);
        if (a == NULL) {
            *error = "there is no room for its variables";
            return false;
        }
        a->symbol = v->name;
        v->address = a->address;
    }
    return true;
}

loaded_module *module_load(device *d, const char *ptx, size_t bytes, const char **error)
{
    loaded_module *m = allocate(1, sizeof *m + bytes + 1);

    *m = (loaded_module){d->modules, d};
    memcpy(m->text, ptx, bytes);
    d->modules = m; // Even if loading fails, since some variables may have been placed.
    m->is_usable = module_parse(&m->module, m->text, error) &&
                   place_variables(d, &m->module, error) &&
                   initialise_variables(d, &m->module, error);
    return m->is_usable ? m : NULL;
}

kernel *module_kernel(loaded_module *m, const char *symbol, const char **error)
{
    const function *f = module_find_function(&m->module, span_of(symbol));
    program p = {0};

    for (size_t i = 0; i < m->kernel_count; i++)
        if (m->kernels[i]->program.routines[0].function == f)
            return m->kernels[i];
    *error = "the PTX of its source file does not have it";
    if (f == NULL || !program_load(&p, &m->module, f, m->device->settings.users_file, error)) {
        arena_free(&p.memory);
        return NULL;
    }

    kernel *k = allocate(1, sizeof *k);
    // Each kernel has a name of its own, since a profile tells kernels apart by that pointer.
    const char *name = source_name(span_of(symbol));
    char *own_name = memcpy(arena_allocate(&p.memory, strlen(name) + 1, 1), name, strlen(name));
    *k = (kernel){m->device, own_name, p, .max_dynamic_shared = -1};
    return *APPEND(m->kernels, m->kernel_count) = k;
}

allocation *module_variable(const loaded_module *m, const char *symbol)
{
    const variable *v = module_find_variable(&m->module, span_of(symbol));

    return v != NULL ? heap_find(m->device, v->address) : NULL;
}

void modules_reset(device *d)
{
    const char *unused;

    for (const loaded_module *m = d->modules; m != NULL; m = m->older) {
        if (m->is_usable)
            initialise_variables(d, &m->module, &unused);
        for (size_t i = 0; i < m->kernel_count; i++) {
            m->kernels[i]->max_dynamic_shared = -1;
            m->kernels[i]->allows_large_clusters = false;
        }
    }
}

void modules_free(device *d)
{
    while (d->modules != NULL) {
        loaded_module *older = d->modules->older;

        for (size_t i = 0; i < d->modules->kernel_count; i++) {
            arena_free(&d->modules->kernels[i]->program.memory);
            free(d->modules->kernels[i]);
        }
        arena_free(&d->modules->module.memory);
        free(d->modules->kernels);
        free(d->modules);
        d->modules = older;
    }
}
