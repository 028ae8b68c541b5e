#include "class/names.h"

#include "host/utf8.h"
#include "host/words.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

/** Calls `put` for each character, with UTF-8 as the locale, and returns what it has printed. */
static const char *convert(const char *name, void (*put)(FILE *to, wchar_t character))
{
    const locale_t before = uselocale(utf8_locale());
    text_builder converted;
    wchar_t character;

    text_begin(&converted);
    name = text_as_utf8(name);
    for (int length; (length = mbtowc(&character, name, MB_CUR_MAX)) > 0; name += length)
        put(converted.stream, character);
    uselocale(before);
    return text_end(&converted);
}

static void put_visible(FILE *to, wchar_t character)
{
    enum { NO_BREAK_SPACE = 0xa0 };

    fprintf(to, "%lc",
            iswspace(character) || iswcntrl(character) || character == NO_BREAK_SPACE ? L' '
                                                                                      : character);
}

static void put_letter(FILE *to, wchar_t character)
{
    if (iswalnum(character))
        fprintf(to, "%lc", towlower(character));
}

static void put_plain_letter(FILE *to, wchar_t character)
{
    static iconv_t to_ascii;
    char ascii[16] = "", *in = (char *)&character, *out = ascii;
    size_t in_left = sizeof character, out_left = sizeof ascii - 1;

    if (to_ascii == NULL)
        to_ascii = iconv_open("ASCII//TRANSLIT", "WCHAR_T");
    if (iconv(to_ascii, &in, &in_left, &out, &out_left) == (size_t)-1 || strchr(ascii, '?') != NULL)
        put_letter(to, character);
    else
        for (const char *letter = ascii; *letter != '\0'; letter++)
            put_letter(to, *letter);
}

const char *name_tidied(const char *name)
{
    return words_join(words_split(convert(name, put_visible), " "), " ");
}

const char *name_key(const char *name)
{
    return convert(name, put_letter);
}

const char *name_plain_key(const char *name)
{
    return convert(name, put_plain_letter);
}
