#include "host/csv.h"

#include <stdbool.h>
#include <string.h>

void csv_put_text(FILE *csv, const char *text)
{
    const bool quoted = strpbrk(text, ",\"\r\n") != NULL;

    fputs(quoted ? ",\"" : ",", csv);
    if (*text != '\0' && strchr("=+-@\t\r", *text) != NULL)
        fputc('\'', csv); // A spreadsheet would run it as a formula.
    for (; *text != '\0'; text++) {
        if (*text == '"')
            fputc('"', csv);
        fputc(*text, csv);
    }
    if (quoted)
        fputc('"', csv);
}

size_t csv_split(char *line, const char **fields, size_t room)
{
    char *out = line;
    size_t count = 0;

    line[strcspn(line, "\r\n")] = '\0';
    for (bool more = true; more; line++) {
        if (count < room)
            fields[count] = out;
        count++;
        for (bool quoted = false; *line != '\0' && (quoted || *line != ','); line++) {
            if (*line == '"' && !(quoted && line[1] == '"'))
                quoted = !quoted;
            else
                *out++ = *line == '"' ? *line++ : *line;
        }
        more = *line == ',';
        *out++ = '\0';
    }
    return count;
}
