/**
 * @file
 * The one gate between instructions and memory: every access is checked and counted here.
 */
#ifndef SIM_MACHINE_ACCESS_H
#define SIM_MACHINE_ACCESS_H

#include "sim/machine/warp.h"

typedef enum {
    READS,
    WRITES,
    UPDATES,
    RESERVES, /**< An asynchronous copy names its destination... */
    LANDS,    /**< ...and fills it at the wait. */
} access_kind;

/** The flags of instructions that touch memory. */
enum {
    IS_ORDERED = 1, /**< Volatile, atomic or with a memory order: meant to be seen by others. */
    IS_VOLATILE = 2,
    IS_STORE = 4,
    IS_ATOMIC = 8,
    ACCUMULATES = 16, /**< An atomic that counts or sums. */
    RELEASES = 32,    /**< It carries its own fence. */
    WITHIN_BLOCK = 64,
};

/** The array that an address was aimed at. */
typedef struct {
    uint64_t address;
    size_t bytes;
    uint8_t *data;      /**< NULL if it is gone. */
    size_t lane_stride; /**< Each lane has local memory of its own at the same address. */
    const char *kind;   /**< For reports. NULL if the address is near no array. */
    span symbol;        /**< If it has one. */
    bool is_shared, starts_unwritten;
    shadow *shadow; /**< NULL for memory that no other thread can write. */
    size_t shadow_offset;
} extent;

/** What the active lanes of one instruction touch. */
typedef struct {
    warp *warp;
    const instruction *in;
    access_kind kind;
    unsigned bytes; /**< For each lane; a power of two. */
    lanes active;
    lanes unchanging;         /**< Of a store: the lanes that write what is there already. */
    row addresses;            /**< Generic. */
    uint8_t *data[WARP_SIZE]; /**< Where those bytes are on the host. */
    struct {
        extent extent;
        lanes members;
    } parts[WARP_SIZE]; /**< Nearly always, all the lanes aim at one array. */
    int part_count;
} warp_access;

/** Fills in all but the addresses. */
void access_begin(warp_access *a, warp *w, const instruction *in, lanes active, access_kind kind,
                  unsigned bytes);

/** Sets the addresses to a row plus an offset, in that space. */
void access_aim(warp_access *a, state_space space, uint32_t base_row, uint64_t offset);

/** Fills in `data` and `parts`. An address that a thread may not touch is a fault. */
void access_resolve(warp_access *a);

/** All three, for an instruction's `[a + offset]`. */
void access_operand(warp_access *a, warp *w, const instruction *in, lanes active, access_kind kind,
                    unsigned bytes);

/** Shows a resolved access to the race checks and the counters. */
void access_finish(const warp_access *a);

/** "byte 128 of the shared array 'tile'". */
label extent_place(const extent *e, uint64_t address);

#endif
