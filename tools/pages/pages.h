/**
 * @file
 * The generated parts of the course's pages: tables of results, and listings of code.
 *
 * Each follows a comment and an empty line. pivot.h explains `<!-- table LINE -->`, and listing.h
 * explains `<!-- listing LINE -->`.
 */
#ifndef TOOLS_PAGES_PAGES_H
#define TOOLS_PAGES_PAGES_H

#include "host/text.h"

/** Names the pages under `root` that differ from the record or the code, and may rewrite them. */
const char *pages_refresh(const char *root, bool rewrites);

#endif
