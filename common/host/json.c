#include "host/json.h"

#include "host/text.h"

void json_put_string(FILE *json, const char *text)
{
    if (text == NULL) {
        fputs("null", json);
        return;
    }
    fputc('"', json);
    for (text = text_as_utf8(text); *text != '\0'; text++)
        fprintf(json,
                (unsigned char)*text < ' ' || *text == '"' || *text == '\\' ? "\\u%04x" : "%c",
                *text);
    fputc('"', json);
}
