/**
 * @file
 * The allocations that a kernel may touch.
 */
#ifndef SIM_MACHINE_HEAP_H
#define SIM_MACHINE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    DEVICE_MEMORY,
    VARIABLE_MEMORY, /**< Of a `__device__` or `__constant__` variable. */
} memory_kind;

typedef struct {
    uint64_t address;
    size_t bytes;
    uint8_t *data; /**< NULL once it is freed. */
    memory_kind kind;
} allocation;

/** NULL if the host has no room. The memory is not zeroed, any more than a GPU's is. */
allocation *heap_allocate(size_t bytes, memory_kind kind);

void heap_free(allocation *a);

/** The allocation that `address` lies in or near, freed or not. NULL if there is none. */
allocation *heap_find(uint64_t address);

/** Whether `bytes` bytes at `address` all lie in a live allocation. */
static inline bool allocation_holds(const allocation *a, uint64_t address, size_t bytes)
{
    return a->data != NULL && bytes <= a->bytes && address - a->address <= a->bytes - bytes;
}

#endif
