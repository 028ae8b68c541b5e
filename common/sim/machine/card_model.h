/**
 * @file
 * The card that the simulator stands in for: a typical one of the target that the code was built
 * for.
 */
#ifndef SIM_MACHINE_CARD_MODEL_H
#define SIM_MACHINE_CARD_MODEL_H

#include <stddef.h>

enum {
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_HEIGHT = 65535,
    REGISTERS_PER_SM = 65536,
    PORTABLE_CLUSTER_BLOCKS = 8,
    MAX_CLUSTER_BLOCKS = 16,
    FIRST_CLUSTER_ARCH = 90,
    FIRST_SMALL_CLUSTER_ARCH = 120, /**< From here on, clusters have at most the portable size. */
    DEFAULT_SHARED_BYTES = 48 * 1024,
};

/** The memory of an H100, whatever the target. */
#define CARD_MEMORY_BYTES ((size_t)85017493504)

typedef struct {
    int arch;
    int sm_count;
    int threads_per_sm, blocks_per_sm;
    int shared_per_block; /**< What a kernel can opt in to. */
    int shared_per_sm;
    int l2_bytes;
} card_model;

card_model card_model_for(int arch);

/** How many such blocks an SM holds at once. `registers` is for each thread; 0 if unknown. */
int blocks_per_sm(const card_model *card, size_t threads, size_t shared_bytes, int registers);

#endif
