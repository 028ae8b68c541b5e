/**
 * @file
 * A piece of a source file, as a Markdown code block, chosen by a line such as
 *
 *     04_shuffles.cu | void exchange(
 *     04_shuffles.cu | if (threads > WARP_SIZE) | }
 *
 * The first text must occur in exactly one line of the file. Alone, it chooses the whole function
 * that starts there, with its comment. With a second, the listing runs from that line to the next
 * one that has the second text; a lone `}` stands for the brace that closes the first line's
 * paragraph. A file's name alone chooses all of its code. The exercises' marks are left out.
 */
#ifndef TOOLS_PAGES_LISTING_H
#define TOOLS_PAGES_LISTING_H

#include <stdio.h>

/** The file is relative to `folder`. Ends the program if the line chooses nothing, or too much. */
void listing_write(FILE *to, const char *line, const char *folder);

#endif
