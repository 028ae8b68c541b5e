/**
 * @file
 * A text file of the course as an array of lines, and what a step's file says about itself.
 *
 * Starters, diffs and the lessons' listings are all cut from the steps' text with these functions.
 */
#ifndef TOOLS_TOOLCHAIN_SOURCE_H
#define TOOLS_TOOLCHAIN_SOURCE_H

#include "host/text.h"
#include "toolchain/build.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
    const char *name;
    char **lines; /**< Without their ends, and without any spaces before those. */
    size_t count;
} source;

/** Ends the program if the file cannot be read. */
source source_read(const char *name);

void source_free(source *s);

/** The first line from `start` on that has the text, or the number of lines. */
size_t source_find(const source *s, size_t start, const char *text);

/** Ends the program with a message about that line, which is counted from 0. */
_Noreturn void source_fail(const source *s, size_t line, const char *mistake);

size_t indent_of(const char *line);

/** The words of an exercise's mark, which is a comment that opens with `//>`. Otherwise NULL. */
const char *mark_in(const char *line);

/** What follows the first `opening` in a file, up to a quote or the line's end. Else empty. */
const char *text_after(const char *file, const char *opening);

/** The rest of the line after `opening`, near the start of a student's file. Else empty. */
const char *heading_field(const char *file, const char *opening);

/** What comes before a step's title in its file, and before its parent if it names one. */
#define TITLE_FIELD ".title = \""
#define PARENT_FIELD " * Parent: "

const char *title_in(const char *file);

/** The step before that one in its track. Empty if there is none. */
const char *predecessor_of(const char *id);

/** The step that this one changes: the one that it names as `Parent:`, or else its predecessor. */
const char *parent_of(const char *id);

#endif
