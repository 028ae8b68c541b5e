/**
 * @file
 * A list of strings, such as a command line. Like a string from format(), it is never freed.
 */
#ifndef HOST_WORDS_H
#define HOST_WORDS_H

#include "host/text.h"

/** An array literal of strings that ends with NULL: `ARGUMENTS("nvcc", "-V")`. */
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/** Initialise it with zeros. Adding to a copy of a list leaves the original unchanged. */
typedef struct {
    const char *const *at; /**< Ends with NULL, once anything has been added. */
    size_t count;
} words;

/** Appends the strings up to the first NULL. They are not copied. */
void words_add_all(words *list, const char *const *more);

#define WORDS_ADD(list, ...) words_add_all((list), ARGUMENTS(__VA_ARGS__))

/** The position of the first string that equals `word`, or the count if there is none. */
size_t words_find(words list, const char *word);

static inline bool words_have(words list, const char *word)
{
    return words_find(list, word) < list.count;
}

const char *words_join(words list, const char *separator);

/** The pieces of `text` between any of the `separators`. None of them is empty. */
words words_split(const char *text, const char *separators);

#endif
