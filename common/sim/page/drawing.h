/**
 * @file
 * A picture of one warp's access: which lane hits which bank, or which sector.
 */
#ifndef SIM_PAGE_DRAWING_H
#define SIM_PAGE_DRAWING_H

#include "sim/public/profile.h"

/** A `<figure>` with the worst request of those that `access` sums up. */
void drawing_put(FILE *html, const sim_waste *access);

#endif
