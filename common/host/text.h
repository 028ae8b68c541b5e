/**
 * @file
 * Short strings that are passed and returned by value, so that nobody has to own them.
 */
#ifndef HOST_TEXT_H
#define HOST_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/** A table cell, a name or a number with its unit. */
typedef struct {
    char chars[80];
} label;

/** A few sentences. */
typedef struct {
    char chars[1024];
} message;

/** Like `snprintf`: what does not fit is cut off. */
__attribute__((format(printf, 1, 2))) label label_of(const char *format, ...);

/** Like `snprintf`: what does not fit is cut off. */
__attribute__((format(printf, 1, 2))) message message_of(const char *format, ...);

/** Like `vsnprintf`. */
__attribute__((format(printf, 1, 0))) message message_from(const char *format, va_list arguments);

/** "4 TiB", "1.5 GiB", "12 bytes". */
label bytes_text(double bytes);

/** "712 us", "41.3 ms"; "-" for NaN. */
label time_text(double microseconds);

/** Three or more significant digits and no exponent; "-" for NaN. */
label ratio_text(double ratio);

bool starts_with(const char *text, const char *prefix);

/** Prints each line of `text` after `indent` spaces. */
void print_indented(int indent, const char *text);

/** Names the user's current folder to a program that runs in a scratch folder. */
#define USERS_FOLDER_VARIABLE "COURSE_USERS_FOLDER"

/** The path without the user's current folder, if it starts with that. */
const char *from_current_folder(const char *path);

/** Reads the decimal digits at `*text` and moves past them. False if none, or on overflow. */
bool read_number(const char **text, size_t *number);

#endif
