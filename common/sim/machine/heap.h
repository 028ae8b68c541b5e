/**
 * @file
 * The allocations that a kernel may touch.
 *
 * Each piece of device memory has a made-up address, in a wide slot of its own. So an address alone
 * tells which array was meant, even if it lies outside it, and host code that follows it crashes as
 * it would beside a GPU. Memory that the host may touch too keeps its real address.
 */
#ifndef SIM_MACHINE_HEAP_H
#define SIM_MACHINE_HEAP_H

#include "sim/machine/host_site.h"

typedef enum {
    DEVICE_MEMORY,
    KERNEL_HEAP,     /**< From `malloc` in a kernel. */
    VARIABLE_MEMORY, /**< Of a `__device__` variable. */
    CONSTANT_MEMORY,
    // The host can reach the kinds from here on, so their address is that of their data.
    MANAGED_MEMORY,
    PINNED_MEMORY,
    REGISTERED_MEMORY, /**< The program's own, lent through `cudaHostRegister`. */
} memory_kind;

typedef struct allocation {
    uint64_t address;
    size_t bytes;
    uint8_t *data; /**< NULL once it is freed. */
    memory_kind kind;
    bool is_lazy;     /**< It starts as zeros, and only the pages that are written take memory. */
    span symbol;      /**< Of a variable. */
    const char *role; /**< What reports call it, or NULL. */
    host_site *made_at, *freed_at;
    struct attachment *attachments;
    struct allocation *next_on_host;
} allocation;

/** How much all kernels together can get from `malloc`. */
extern size_t kernel_heap_limit;

/** How much more can be allocated: what the host has, or all the card's if arrays are lazy. */
size_t heap_free_bytes(void);

/** NULL if there is no room. Only managed memory is zeroed, as on a GPU. */
allocation *heap_allocate(size_t bytes, memory_kind kind);

allocation *heap_register(void *data, size_t bytes);

/** A `memset` of some of its data. Zeros take no memory in an allocation that is lazy. */
void heap_fill(const allocation *a, uint8_t *start, int value, size_t bytes);

void heap_free(allocation *a);

/** The allocation that `address` lies in or near, even if it was freed not long ago. Or NULL. */
allocation *heap_find(uint64_t address);

/** Visits every allocation that has not been freed. The visitor may free it. */
void heap_visit(void (*visit)(allocation *a));

/** The same for those that the host can reach. */
void heap_visit_on_host(void (*visit)(allocation *a));

/** How many bytes of that kind are allocated. */
size_t heap_bytes(memory_kind kind);

/**
 * What an observer keeps about an allocation: `bytes` bytes, zeroed at the first call. `release`
 * gets them when the allocation is freed, and also tells one observer's from another's.
 */
void *heap_attachment(allocation *a, size_t bytes, void (*release)(void *kept));

/** A line for a report, which says where it was allocated and freed. Empty if that is unknown. */
message allocation_history(const allocation *a);

static inline bool is_on_host(const allocation *a)
{
    return a->kind >= MANAGED_MEMORY;
}

/** Whether `bytes` bytes at `address` all lie in a live allocation. */
static inline bool allocation_holds(const allocation *a, uint64_t address, size_t bytes)
{
    return a->data != NULL && bytes <= a->bytes && address - a->address <= a->bytes - bytes;
}

#endif
