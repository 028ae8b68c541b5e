/**
 * @file
 * The kernels that the program has registered. Their PTX is read when they are first used.
 */
#ifndef SIM_RUNTIME_REGISTRY_H
#define SIM_RUNTIME_REGISTRY_H

#include "sim/machine/card_model.h"
#include "sim/ptx/program.h"

/** The device code of one source file. */
typedef struct unit unit;

typedef struct kernel {
    struct kernel *next;
    const void *host_function; /**< What the program calls it by. */
    const char *symbol;
    label name; /**< As the user wrote it. */
    unit *unit;
    bool is_built;
    program program;
    int most_dynamic_shared; /**< What it has opted in to; negative if it has not. */
} kernel;

/** `ptx` is NULL if the file was built without readable PTX. It need not be terminated. */
unit *registry_add_unit(const char *ptx, size_t length, int arch);

void registry_add_kernel(unit *u, const void *host_function, const char *symbol);

/** The kernel, ready to run. NULL, after a report, if it is none or cannot be read. */
kernel *registry_find_kernel(const void *host_function);

/** The card for the newest target that any of the program was built for. */
card_model registry_card(void);

#endif
