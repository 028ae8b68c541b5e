/**
 * @file
 * The locale in which the C library's functions take strings as UTF-8.
 */
#ifndef HOST_UTF8_H
#define HOST_UTF8_H

#include <locale.h>

/** For `uselocale`. The programs otherwise stay in the C locale, whatever the user's is. */
static inline locale_t utf8_locale(void)
{
    static locale_t utf8;

    return utf8 != NULL ? utf8 : (utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL));
}

#endif
