/**
 * @file
 * What the NVIDIA driver says about the first card. Needs no toolkit, and no driver either.
 */
#ifndef HOST_CARD_H
#define HOST_CARD_H

#include <stdbool.h>

/** Compute capabilities are written without the dot. */
enum { OLDEST_ARCH = 75, ARCH_WITHOUT_CARD = 90 };

typedef struct {
    bool has_driver;
    int driver_version; /**< The newest CUDA that the driver supports: 13000 for 13.0. */
    int driver_error;   /**< A `CUresult`; 0 when there is a card to talk to. */
    char name[128];
    int arch; /**< 0 without a card. */
    /** Peak memory bandwidth, in bytes per SM and SM clock cycle. 0 if the driver does not say. */
    double bytes_per_sm_clock;
} card;

card card_probe(void);

/** The architecture to build for: the card's if it is supported, or else `ARCH_WITHOUT_CARD`. */
int card_target(const card *c);

#endif
