#include "npy_header.h"

#include "host/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void skip_blanks(const char **text)
{
    *text += strspn(*text, " \t\r\n");
}

static bool accept(const char **text, const char *word)
{
    skip_blanks(text);
    if (!starts_with(*text, word))
        return false;
    *text += strlen(word);
    return true;
}

/** The text goes into messages, so it must not be able to steer a terminal. */
static bool read_string(const char **text, const char **string)
{
    accept(text, "u"); // Python 2 marked its Unicode strings.
    if (!accept(text, "'") && !accept(text, "\""))
        return false;

    const char *start = *text, quote = start[-1];
    for (; **text != quote; ++*text)
        if (**text < ' ' || **text > '~')
            return false;
    *string = format("%.*s", (int)((*text)++ - start), start);
    return true;
}

static bool read_shape(const char **text, npy_header *header)
{
    if (!accept(text, "("))
        return false;
    for (header->rank = 0; !accept(text, ")"); header->rank++) {
        if (header->rank == NPY_MAX_AXES || !read_number(text, &header->shape[header->rank]))
            return false;
        accept(text, "L"); // And its long integers.
        if (!accept(text, ",") && **text != ')')
            return false;
    }
    return true;
}

bool npy_header_parse(const char *text, npy_header *header)
{
    enum { TYPE = 1, ORDER = 2, SHAPE = 4 };
    unsigned seen = 0;
    const char *key;

    *header = (npy_header){0};
    if (!accept(&text, "{"))
        return false;
    while (!accept(&text, "}")) {
        if (!read_string(&text, &key) || !accept(&text, ":"))
            return false;
        if (strcmp(key, "descr") == 0 && accept(&text, "[")) {
            header->type = "[";
            return true;
        }
        if (strcmp(key, "descr") == 0 && read_string(&text, &header->type))
            seen |= TYPE;
        else if (strcmp(key, "fortran_order") == 0 &&
                 ((header->fortran_order = accept(&text, "True")) || accept(&text, "False")))
            seen |= ORDER;
        else if (strcmp(key, "shape") == 0 && read_shape(&text, header))
            seen |= SHAPE;
        else
            return false;
        if (!accept(&text, ",") && *text != '}')
            return false;
    }
    skip_blanks(&text);
    return seen == (TYPE | ORDER | SHAPE) && *text == '\0';
}

const char *npy_header_format(const npy_header *header)
{
    const char *shape = "";

    for (int axis = 0; axis < header->rank; axis++)
        shape = format("%s%s%zu", shape, axis > 0 ? ", " : "", header->shape[axis]);
    return format("{'descr': '%s', 'fortran_order': %s, 'shape': (%s%s), }", header->type,
                  header->fortran_order ? "True" : "False", shape, header->rank == 1 ? "," : "");
}

const char *npy_type_name(const npy_header *header)
{
    static const char *const numbers[] = {
        ['f'] = "float", ['i'] = "int", ['u'] = "uint", ['c'] = "complex"};
    static const char *const others[] = {['['] = "records",
                                         ['b'] = "bool",
                                         ['O'] = "Python objects",
                                         ['S'] = "byte strings",
                                         ['U'] = "strings"};
    const char *code = header->type + strspn(header->type, "<>=|");
    const size_t kind = (unsigned char)*code;

    if (kind < COUNT_OF(numbers) && numbers[kind] != NULL)
        return format("%s%lu", numbers[kind], 8 * strtoul(code + 1, NULL, 10));
    if (kind < COUNT_OF(others) && others[kind] != NULL)
        return format("%s", others[kind]);
    return format("'%s'", header->type);
}
