#include "host/csv_table.h"

#include "host/memory.h"
#include "host/output_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 512 };

static size_t find_column(const csv_table *s, const char *name)
{
    size_t column = 0;

    while (column < s->names.count && strcmp(s->names.cells[column], name) != 0)
        column++;
    return column;
}

static void set_cell(csv_table_row *row, size_t column, const char *text)
{
    while (row->count <= column)
        (void)APPEND(row->cells, row->count);
    row->cells[column] = format("%s", or_empty(text));
}

static const char *cell_of(const csv_table_row *row, size_t column)
{
    return column < row->count && row->cells[column] != NULL ? row->cells[column] : "";
}

size_t csv_table_add_row(csv_table *s)
{
    (void)APPEND(s->rows, s->count);
    return s->count - 1;
}

void csv_table_set(csv_table *s, size_t row, const char *column, const char *text)
{
    const size_t number = find_column(s, column);

    if (number == s->names.count)
        set_cell(&s->names, number, column);
    if (row != CSV_NO_ROW)
        set_cell(&s->rows[row], number, text);
}

void csv_table_set_number(csv_table *s, size_t row, const char *column, const char *pattern,
                          double number)
{
    csv_table_set(s, row, column, isfinite(number) ? format(pattern, number) : "");
}

const char *csv_table_text(const csv_table *s, size_t row, const char *column)
{
    return cell_of(&s->rows[row], find_column(s, column));
}

double csv_table_number(const csv_table *s, size_t row, const char *column)
{
    const char *text = csv_table_text(s, row, column);
    char *digits = allocate(strlen(text) + 1, 1), *end = digits;

    for (; *text != '\0'; text++)
        if (*text != ',')
            *end++ = *text;

    const double number = strtod(digits, &end);
    const bool is_number = end > digits && *end == '\0';
    free(digits);
    return is_number ? number : NAN;
}

/** Splits a record in place. Returns the number of fields, and stores at most `room` of them. */
static size_t split_record(char *line, char separator, const char **fields, size_t room)
{
    char *out = line;
    size_t count = 0;

    line[strcspn(line, "\r\n")] = '\0';
    for (bool more = true; more; line++) {
        if (count < room)
            fields[count] = out;
        count++;
        for (bool quoted = false; *line != '\0' && (quoted || *line != separator); line++) {
            if (*line == '"' && !(quoted && line[1] == '"'))
                quoted = !quoted;
            else
                *out++ = *line == '"' ? *line++ : *line;
        }
        more = *line == separator;
        *out++ = '\0';
    }
    return count;
}

/** The next record, with the line ends inside its quotes as spaces. NULL at the end. Free it. */
static char *read_record(FILE *file)
{
    char *text = NULL;
    size_t length = 0;
    bool is_quoted = false;
    int c;

    while ((c = fgetc(file)) != EOF && (c != '\n' || is_quoted)) {
        is_quoted ^= c == '"';
        *APPEND(text, length) = (char)(c == '\n' || (c == '\r' && is_quoted) ? ' ' : c);
    }
    if (length > 0 || c != EOF)
        *APPEND(text, length) = '\0';
    return text;
}

void csv_table_parse(csv_table *s, FILE *file, char separator)
{
    const char *names[MAX_COLUMNS], *fields[MAX_COLUMNS];
    char *header = NULL;
    size_t name_count = 0;

    for (char *record; (record = read_record(file)) != NULL; free(record)) {
        if (starts_with(record, "==") || record[strspn(record, "\r")] == '\0') // Nsight's messages.
            continue;
        if (header == NULL) {
            name_count = split_record(header = strdup(record), separator, names, MAX_COLUMNS);
            continue;
        }

        const size_t count = split_record(record, separator, fields, MAX_COLUMNS),
                     row = csv_table_add_row(s);
        for (size_t i = 0; i < count && i < name_count && i < MAX_COLUMNS; i++)
            csv_table_set(s, row, names[i], fields[i]);
    }
    free(header);
}

bool csv_table_read(csv_table *s, const char *csv)
{
    FILE *file = fopen(csv, "r");

    if (file == NULL)
        return false;
    csv_table_parse(s, file, ',');
    fclose(file);
    return true;
}

static void put_cell(FILE *csv, const char *text)
{
    const char *quote = strpbrk(text, ",\"\r\n") != NULL ? "\"" : "";

    fputs(quote, csv);
    if (*text != '\0' && strchr("=+-@\t\r", *text) != NULL)
        fputc('\'', csv); // A spreadsheet would run it as a formula.
    for (; *text != '\0'; text++) {
        if (*text == '"')
            fputc('"', csv);
        fputc(*text, csv);
    }
    fputs(quote, csv);
}

static void put_row(FILE *csv, const csv_table_row *row, size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        fputs(column > 0 ? "," : "", csv);
        put_cell(csv, text_as_utf8(cell_of(row, column)));
    }
    fputc('\n', csv);
}

static void put_table(FILE *csv, const void *s)
{
    const csv_table *self = s;

    put_row(csv, &self->names, self->names.count);
    for (size_t row = 0; row < self->count; row++)
        put_row(csv, &self->rows[row], self->names.count);
}

void csv_table_write(const csv_table *s, const char *path)
{
    fflush(stdout); // The path may be /dev/stdout.
    output_write(path, put_table, s);
}

void csv_table_free(csv_table *s)
{
    for (size_t row = 0; row < s->count; row++)
        free(s->rows[row].cells);
    free(s->names.cells);
    free(s->rows);
    *s = (csv_table){0};
}
