#include "class/fingerprint.h"

#include "exercises/starter.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <ctype.h>
#include <stdlib.h>

/** The end of the string or character that starts at `text`. An unclosed one ends with its line. */
static const char *end_of_literal(const char *text)
{
    const char *end = text + 1;

    while (*end != '\0' && *end != '\n' && *end != *text)
        end += end[0] == '\\' && end[1] != '\0' ? 2 : 1;
    return end + (*end == *text);
}

static const char *after_blanks(const char *text)
{
    for (;;) {
        if (starts_with(text, "//"))
            text += strcspn(text, "\r\n");
        else if (starts_with(text, "/*"))
            text = strstr(text + 2, "*/") != NULL ? strstr(text + 2, "*/") + 2 : "";
        else if (starts_with(text, BYTE_ORDER_MARK))
            text += strlen(BYTE_ORDER_MARK);
        else if (isspace((unsigned char)*text) || starts_with(text, "\\\n") ||
                 starts_with(text, "\\\r"))
            text++;
        else
            return text;
    }
}

/** The hash is FNV-1a. */
static uint64_t fingerprint_of(const char *text)
{
    uint64_t hash = NO_CODE;
    bool awaits_title = false;

    while (*(text = after_blanks(text)) != '\0') {
        const bool is_string = *text == '"';
        const char *end = is_string || *text == '\'' ? end_of_literal(text) : text + 1;

        awaits_title |= starts_with(text, ".title");
        for (; text < end; text++)
            hash = is_string && awaits_title ? hash : (hash ^ (unsigned char)*text) * 0x100000001b3;
        awaits_title &= !is_string;
    }
    return hash | 1;
}

uint64_t fingerprint_of_file(const char *file)
{
    FILE *from = fopen(file, "rb");
    char *text = NULL;
    size_t room = 0;
    const bool has_code = from != NULL && getdelim(&text, &room, '\0', from) > 0;
    const uint64_t hash = fingerprint_of(has_code ? text : "");

    if (from != NULL)
        fclose(from);
    free(text);
    return hash;
}

uint64_t fingerprint_of_starter(const exercise *e)
{
    text_builder text;

    if (is_starter_file(exercise_source(e)) && starter_parent(e) != NULL)
        return 0;
    starter_put(text_begin(&text), e, NULL);
    return fingerprint_of(text_end(&text));
}
