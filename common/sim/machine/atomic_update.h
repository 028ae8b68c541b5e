/**
 * @file
 * The arithmetic that atomics and the reductions of bulk copies share.
 */
#ifndef SIM_MACHINE_ATOMIC_UPDATE_H
#define SIM_MACHINE_ATOMIC_UPDATE_H

#include "sim/ptx/type.h"

/** The modifiers that name the operations, in the order of ::atomic_operation. */
#define ATOMIC_OPERATION_NAMES "add min max and or xor inc dec exch cas"

typedef enum {
    ATOMIC_ADD,
    ATOMIC_MINIMUM,
    ATOMIC_MAXIMUM,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_AND_SWAP,
} atomic_operation;

typedef struct {
    atomic_operation operation;
    ptx_type type;
    bool flushes_subnormals;
} atomic_update;

/** The value that replaces `old`. Only a compare-and-swap uses `c`. */
uint64_t atomic_result(atomic_update u, uint64_t old, uint64_t b, uint64_t c);

#endif
