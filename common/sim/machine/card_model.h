/**
 * @file
 * The card that the simulator stands in for: a typical one of the target that the code was built
 * for.
 */
#ifndef SIM_MACHINE_CARD_MODEL_H
#define SIM_MACHINE_CARD_MODEL_H

enum {
    MOST_BLOCK_THREADS = 1024,
    MOST_BLOCK_DEPTH = 64,
    MOST_GRID_HEIGHT = 65535,
    DEFAULT_SHARED_BYTES = 48 * 1024,
};

typedef struct {
    int arch;
    int sm_count;
    int threads_per_sm, blocks_per_sm;
    int shared_per_block; /**< What a kernel can opt in to. */
    int shared_per_sm;
    int l2_bytes;
} card_model;

card_model card_model_for(int arch);

#endif
