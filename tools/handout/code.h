/**
 * @file
 * The code of a handout: `./course`, the simulator, and the chosen tracks.
 *
 * Files are picked by name, so that no stray file beside them is copied. Each exercise has its
 * starter in place of its solution. Any other kernel that follows an exercise in its track builds
 * on that exercise's solution, and is left out.
 */
#ifndef TOOLS_HANDOUT_CODE_H
#define TOOLS_HANDOUT_CODE_H

#include "handout/edition.h"

/** Writes the code into the handout's folder, which must be empty. */
void edition_write_code(const edition *e);

#endif
