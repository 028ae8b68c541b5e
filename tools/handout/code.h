/**
 * @file
 * The code of a students' edition: the tool, the simulator, and the chosen tracks.
 *
 * Files are picked by name, so that nothing which happens to lie beside them goes along. Each
 * exercise has its starter in place of its solution. Any other kernel that comes after an exercise
 * in its track builds on that, and stays out.
 */
#ifndef TOOLS_HANDOUT_CODE_H
#define TOOLS_HANDOUT_CODE_H

#include "handout/edition.h"

/** Writes the code into the edition's folder, which must be empty. */
void edition_write_code(const edition *e);

#endif
