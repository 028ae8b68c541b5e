/**
 * @file
 * People's names, in the forms in which they can be shown and compared.
 *
 * A platform may drop a name's spaces and punctuation, and a Mac stores an accent apart from its
 * letter.
 */
#ifndef TOOLS_CLASS_NAMES_H
#define TOOLS_CLASS_NAMES_H

/** Valid UTF-8, with one space for each run of white space or control characters, and none at the
 * ends. */
const char *name_tidied(const char *name);

/** Only the letters and digits, in lower case. */
const char *name_key(const char *name);

/** The same, with the accents taken off Latin letters. */
const char *name_plain_key(const char *name);

#endif
