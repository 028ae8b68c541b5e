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
    const char *const *lines; /**< Without line breaks or trailing white space. */
    size_t count;
} source;

/** Ends the program if the file cannot be read. The result need not be freed. */
source source_read(const char *name);

/** The first line from `start` on that has the text, or the number of lines. */
size_t source_find(const source *s, size_t start, const char *text);

/** Ends the program with a message about that line, which is counted from 0. */
_Noreturn void source_fail(const source *s, size_t line, const char *mistake);

size_t indent_of(const char *line);

/** If the line is a mark (see starter.h), the text after its `//>`. Otherwise NULL. */
const char *mark_in(const char *line);

/** What follows the first `opening` in a file, up to a quote or the line's end. Else empty. */
const char *text_after(const char *file, const char *opening);

/** The rest of the line after `opening`, in the first 4 KiB of a submission. Empty if not found. */
const char *heading_field(const char *file, const char *opening);

/** Whether the file's own text includes kernels/wgmma.cuh, within its first 4 KiB. */
bool includes_wgmma(const char *file);

/** nvcc's option for a compute capability. With `has_wgmma`, 9.0 becomes the target `sm_90a`. */
const char *target_option(int arch, bool has_wgmma);

/** What comes before a step's title in its file, and before its parent if it names one. */
#define TITLE_FIELD ".title = \""
#define PARENT_FIELD " * Parent: "

const char *title_in(const char *file);

/** The ID of the step before `id` in its track. Empty if there is none. */
const char *predecessor_of(const char *id);

/** The step that `id` builds on: the one that its file names as `Parent:`, or its predecessor. */
const char *parent_of(const char *id);

#endif
