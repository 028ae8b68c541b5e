#include "host/words.h"

#include "host/memory.h"

#include <stdatomic.h>
#include <string.h>

/** All arrays are kept in one chain, so that a leak checker knows them to be in use. */
typedef struct kept_array {
    struct kept_array *older;
    const char *at[];
} kept_array;

void words_add_all(words *list, const char *const *more)
{
    static _Atomic(kept_array *) newest;
    size_t count = list->count;

    while (more[count - list->count] != NULL)
        count++;

    kept_array *longer = allocate(1, sizeof *longer + (count + 1) * sizeof *longer->at);
    for (size_t i = 0; i < count; i++)
        longer->at[i] = i < list->count ? list->at[i] : more[i - list->count];
    longer->older = atomic_exchange(&newest, longer);
    *list = (words){longer->at, count};
}

size_t words_find(words list, const char *word)
{
    size_t i = 0;

    while (i < list.count && strcmp(list.at[i], word) != 0)
        i++;
    return i;
}

words words_split(const char *text, const char *separators)
{
    static const char *const none[] = {NULL};
    words list = {none};

    while (*(text += strspn(text, separators)) != '\0') {
        const int length = (int)strcspn(text, separators);

        WORDS_ADD(&list, format("%.*s", length, text));
        text += length;
    }
    return list;
}

const char *words_join(words list, const char *separator)
{
    text_builder joined;

    text_begin(&joined);
    for (size_t i = 0; i < list.count; i++)
        fprintf(joined.stream, "%s%s", i > 0 ? separator : "", list.at[i]);
    return text_end(&joined);
}
