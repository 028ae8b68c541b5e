/**
 * @file
 * The Markdown pages of a handout, and the files that it needs as a git repository.
 */
#ifndef TOOLS_HANDOUT_PAGES_H
#define TOOLS_HANDOUT_PAGES_H

#include "handout/edition.h"

/**
 * Writes the handout's README and the workflow that grades it on GitHub. Removes the explained
 * solutions from the lessons that have been copied, and the links to files that are not there.
 */
void edition_write_pages(const edition *e);

#endif
