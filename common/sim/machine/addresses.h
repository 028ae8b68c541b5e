/**
 * @file
 * The simulator's address map.
 *
 * No device address is a valid host address, so host code that follows a device pointer crashes
 * here as it does beside a GPU. Every array sits in the middle of a wide empty slot, so even a wild
 * index cannot reach a neighbour, and a report can say which array was meant.
 */
#ifndef SIM_MACHINE_ADDRESSES_H
#define SIM_MACHINE_ADDRESSES_H

#include <stddef.h>
#include <stdint.h>

#define SHARED_WINDOW ((uint64_t)1 << 56)
#define LOCAL_WINDOW (((uint64_t)2 << 56) + ((uint64_t)1 << 48))
#define ARGUMENT_WINDOW (((uint64_t)3 << 56) + ((uint64_t)1 << 48))
#define DEVICE_WINDOW ((uint64_t)1 << 62)

/** The addresses of a process have no more bits than this. */
enum { HOST_ADDRESS_BITS = 48 };

enum { DEVICE_SLOT_BITS = 42, MAX_DEVICE_SLOTS = 1 << 20 };

/** The window that a generic address lies in or near; 0 for a host address. */
static inline uint64_t window_of(uint64_t address)
{
    static const uint64_t by_top_byte[] = {0, SHARED_WINDOW, LOCAL_WINDOW, ARGUMENT_WINDOW};

    return address >> 62 == 1 ? DEVICE_WINDOW : address >> 56 < 4 ? by_top_byte[address >> 56] : 0;
}

static inline uint64_t device_address(size_t slot)
{
    return DEVICE_WINDOW + ((2 * (uint64_t)slot + 1) << (DEVICE_SLOT_BITS - 1));
}

static inline size_t device_slot(uint64_t address)
{
    return (address - DEVICE_WINDOW) >> DEVICE_SLOT_BITS;
}

/**
 * A shared address has 32 bits: 5 for a block of the cluster (0 is the thread's own), 7 for the
 * array's slot, and 20 for the offset in the block's shared memory, which sets the bank.
 */
enum { SHARED_SLOT_BITS = 20, SHARED_RANK_SHIFT = 27, SHARED_MARGIN = 1 << 18 };

static inline uint32_t shared_address(size_t slot, uint32_t offset)
{
    return ((uint32_t)(slot + 1) << SHARED_SLOT_BITS) + SHARED_MARGIN + offset;
}

/** The same place in the block of the cluster that has that rank. */
static inline uint32_t shared_address_in_block(uint32_t address, uint32_t rank)
{
    return (address & ~(31U << SHARED_RANK_SHIFT)) | (rank < 30 ? rank + 1 : 31)
                                                         << SHARED_RANK_SHIFT;
}

static inline uint32_t shared_slot(uint32_t address)
{
    return (address >> SHARED_SLOT_BITS & 127) - 1;
}

static inline int32_t shared_offset(uint32_t address)
{
    return (int32_t)(address & ((1 << SHARED_SLOT_BITS) - 1)) - SHARED_MARGIN;
}

#endif
