#include "exercises/gradescope.h"

#include "exercises/report.h"
#include "host/output_file.h"

#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

/** JSON must be UTF-8, and a program may print any bytes. One that is not UTF-8 becomes U+FFFD. */
static void put_string(FILE *json, const char *text)
{
    enum { LAST_CHARACTER = 0x10ffff };

    fputc('"', json);
    while (*text != '\0') {
        wchar_t character;
        const int length = (int)mbrtowc(&character, text, MB_CUR_MAX, &(mbstate_t){0});
        const bool is_valid = length > 0 && character <= LAST_CHARACTER;

        if (!is_valid)
            fputs("\\ufffd", json);
        else if (character < ' ' || character == '"' || character == '\\')
            fprintf(json, "\\u%04x", (unsigned)character);
        else
            fwrite(text, 1, length, json);
        text += is_valid ? length : 1;
    }
    fputc('"', json);
}

static void put_results(FILE *json, const void *content)
{
    const submission_list *list = content;

    fputs("{\"tests\": [", json);
    for (size_t i = 0; i < list->count; i++) {
        const submission *s = &list->items[i];
        text_builder report;

        report_in_full(text_begin(&report), s);
        fprintf(json, "%s\n  {\"name\": \"%s\", \"score\": %d, \"max_score\": 1, \"output\": ",
                i > 0 ? "," : "", s->exercise->id, s->grade.outcome == PASSES);
        put_string(json, text_end(&report));
        fputc('}', json);
    }
    fputs("\n]}\n", json);
}

void gradescope_write(const char *file, const submission_list *list)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    output_write(file, put_results, list);
    setlocale(LC_CTYPE, "C");
}
