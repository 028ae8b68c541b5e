/**
 * @file
 * The one gate between instructions and memory.
 *
 * An instruction begins a ::warp_access, aims it at its addresses, and resolves it. Resolving finds
 * the array behind each lane's address, faults if the lane may not touch it, and leaves a pointer
 * to the bytes. The instruction moves the data itself, and access_finish() shows the access to the
 * observers.
 */
#ifndef SIM_MACHINE_ACCESS_H
#define SIM_MACHINE_ACCESS_H

#include "sim/machine/async_work.h"
#include "sim/machine/extent.h"

typedef enum {
    READS,
    WRITES,
    UPDATES,
    RESERVES, /**< An asynchronous copy names its destination... */
    LANDS,    /**< ...and fills it at the wait. */
} access_kind;

/** What the active lanes of one instruction touch. */
typedef struct warp_access {
    /** Generic addresses. An inactive lane repeats the address of an active one. */
    _Alignas(32) warp_register addresses;
    warp *warp;
    const instruction *in;
    const async_work *work; /**< NULL if the lanes make the access themselves. */
    access_kind kind;
    unsigned bytes; /**< For each lane; a power of two. */
    lanes active;
    lanes unchanging;         /**< Of a store: the lanes that write what is there already. */
    bool is_uniform;          /**< All lanes have the same address. */
    uint8_t *data[WARP_SIZE]; /**< Where the lanes' bytes are on the host. */
    struct {
        extent extent;
        lanes members;
    } parts[WARP_SIZE]; /**< The lanes, by the array that they touch. Nearly always one part. */
    int part_count;
    _Alignas(32) uint8_t nowhere[32]; /**< Stands in for the bytes of a hollow array. */
} warp_access;

/** Fills in all but the addresses. */
void access_begin(warp_access *a, warp *w, const instruction *in, lanes active, access_kind kind,
                  unsigned bytes);

/** Sets the addresses to a register plus an offset, in that space. */
void access_aim(warp_access *a, state_space space, uint32_t base_register, uint64_t offset);

/** Fills in `data` and `parts`. An address that a thread may not touch is a fault. */
void access_resolve(warp_access *a);

/** Begins, aims and resolves an access to the instruction's `[a + offset]`. */
void access_operand(warp_access *a, warp *w, const instruction *in, lanes active, access_kind kind,
                    unsigned bytes);

/** Shows a resolved access to the observers. */
void access_finish(const warp_access *a);

/** Whether the access sets its bytes whatever they held. */
static inline bool only_writes(const warp_access *a)
{
    return a->kind != READS && a->kind != UPDATES;
}

/** The lane of the thread that has made or started the access of `lane`. */
static inline unsigned thread_lane(const warp_access *a, unsigned lane)
{
    return a->work != NULL ? a->work->lane : lane;
}

/** The lanes of `among` that touch the same aligned `piece_bytes` as the first of them. */
static inline lanes lanes_beside_first(const warp_access *a, lanes among, uint64_t piece_bytes)
{
    const uint64_t first = a->addresses[first_lane(among)];
    lanes found = 0;

    FOR_LANES (lane, among)
        found |= (lanes)((a->addresses[lane] ^ first) < piece_bytes) << lane;
    return found;
}

#endif
