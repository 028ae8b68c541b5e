/**
 * @file
 * Short strings that are passed and returned by value, so that nobody has to own them.
 */
#ifndef HOST_TEXT_H
#define HOST_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/**
 * Like `sprintf`, into a string of whatever length it takes. The string is never freed, so nobody
 * has to own it. Equal strings are stored once, so a loop that repeats itself takes no memory.
 */
__attribute__((format(printf, 1, 2), returns_nonnull)) const char *format(const char *pattern, ...);

/** Like format(), as `vsprintf` is like `sprintf`. */
__attribute__((format(printf, 1, 0), returns_nonnull)) const char *vformat(const char *pattern,
                                                                           va_list arguments);

/** A table cell, a name or a number with its unit. */
typedef struct {
    char chars[80];
} label;

/** A few sentences. */
typedef struct {
    char chars[1024];
} message;

/** Like `snprintf`: what does not fit is cut off. */
__attribute__((format(printf, 1, 2))) label label_of(const char *pattern, ...);

/** Like `snprintf`: what does not fit is cut off. */
__attribute__((format(printf, 1, 2))) message message_of(const char *pattern, ...);

/** Like `vsnprintf`. */
__attribute__((format(printf, 1, 0))) message message_from(const char *pattern, va_list arguments);

/** "4 TiB", "1.5 GiB", "12 bytes". */
label bytes_text(double bytes);

/** "712 us", "41.3 ms"; "-" for NaN. */
label time_text(double microseconds);

/** Three or more significant digits and no exponent; "-" for NaN. */
label ratio_text(double ratio);

bool starts_with(const char *text, const char *prefix);

/** The line at `*text` without its newline, or NULL if there is none left. Moves past it. */
const char *next_line(const char **text);

/** Prints each line of `text` after `indent` spaces. */
void print_indented(int indent, const char *text);

/** Names the user's current folder to a program that runs in a scratch folder. */
#define USERS_FOLDER_VARIABLE "COURSE_USERS_FOLDER"

/** The path without the user's current folder, if it starts with that. */
const char *from_current_folder(const char *path);

/** Reads the decimal digits at `*text` and moves past them. False if none, or on overflow. */
bool read_number(const char **text, size_t *number);

#endif
