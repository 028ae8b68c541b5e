/**
 * @file
 * Strings that need never be freed, and small helpers for reading and showing them.
 */
#ifndef HOST_TEXT_H
#define HOST_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

/**
 * Like `sprintf`, into a string of whatever length it takes. The string is never freed. Equal
 * strings are stored once, so a loop that repeats itself takes no more memory.
 */
__attribute__((format(printf, 1, 2), returns_nonnull)) const char *format(const char *pattern, ...);

/** Like format(), as `vsprintf` is like `sprintf`. */
__attribute__((format(printf, 1, 0), returns_nonnull)) const char *vformat(const char *pattern,
                                                                           va_list arguments);

/** Builds a string from many pieces, which are printed between text_begin() and text_end(). */
typedef struct {
    FILE *stream;
    char *chars;
    size_t length;
} text_builder;

/** Returns the stream to print to. */
FILE *text_begin(text_builder *b);

/** Closes the stream, and returns all that was printed as a string like those of format(). */
const char *text_end(text_builder *b);

/** Room for strings, in memory that several processes have mapped. */
typedef struct text_pool text_pool;

/** Turns zeroed memory, such as allocate_shared() gives, into a pool. */
text_pool *text_pool_at(void *memory, size_t bytes);

/** Returns a copy of `text` in the pool, or NULL for NULL. Ends the program if the pool is full. */
const char *text_pool_copy(text_pool *pool, const char *text);

/** From now on format() puts new strings into `pool`, so that another process can read them. */
void format_into(text_pool *pool);

/** False for an empty string, and for NULL, the value of a string that has not been set. */
static inline bool has_text(const char *text)
{
    return text != NULL && *text != '\0';
}

static inline const char *or_empty(const char *text)
{
    return text != NULL ? text : "";
}

/** "4 TiB", "1.5 GiB", "12 bytes". */
const char *bytes_text(double bytes);

/** "712 us", "41.3 ms"; "-" for NaN. */
const char *time_text(double microseconds);

/** Three or more significant digits and no exponent; "-" for NaN. */
const char *ratio_text(double ratio);

/** `text` with every `old` in it replaced. `old` must not be empty. */
const char *text_replace(const char *text, const char *old, const char *replacement);

/** `text` with U+FFFD in place of each byte that is not part of valid UTF-8. */
const char *text_as_utf8(const char *text);

bool starts_with(const char *text, const char *prefix);

/** The line at `*text` without its newline, or NULL if there is none left. Moves past it. */
const char *next_line(const char **text);

/** Prints each line of `text` after `indent` spaces. */
void print_indented(int indent, const char *text);

/** The environment variable that gives the user's current folder to a program in a sandbox. */
#define USERS_FOLDER_VARIABLE "COURSE_USERS_FOLDER"

/** `path` relative to the user's current folder if it lies in that folder, or else unchanged. */
const char *from_current_folder(const char *path);

/** Reads the decimal digits at `*text` and moves past them. False if none, or on overflow. */
bool read_number(const char **text, size_t *number);

#endif
