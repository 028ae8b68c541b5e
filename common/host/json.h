/**
 * @file
 * Writing JSON.
 */
#ifndef HOST_JSON_H
#define HOST_JSON_H

#include <stdio.h>

/** Writes a string with its quotes, or `null` for NULL. Bytes that are not UTF-8 become U+FFFD. */
void json_put_string(FILE *json, const char *text);

/** What goes before item number `index` of an array or an object. */
static inline const char *json_separator(size_t index)
{
    return index > 0 ? "," : "";
}

#endif
