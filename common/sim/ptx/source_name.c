#include "sim/ptx/source_name.h"

#include <stdlib.h>
#include <string.h>

/** From the C++ runtime, which every CUDA program links. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

const char *source_name(span symbol)
{
    const char *plain = format("%.*s", symbol.length, symbol.start);
    // With separate compilation, nvcc puts the file's name before that of a static function.
    const char *mangled = starts_with(plain, "__nv_static_") ? strstr(plain, "_Z") : plain;
    char *full = mangled != NULL && starts_with(mangled, "_Z")
                     ? __cxa_demangle(mangled, NULL, NULL, NULL)
                     : NULL;

    if (full == NULL)
        return format("%s", plain);

    // The name follows the last space or colon outside all brackets, and ends at its parameters.
    const char *start = full, *end = NULL, *c = full;
    for (int depth = 0; *c != '\0'; c++) {
        if (depth == 0 && (*c == ' ' || *c == ':')) {
            start = c + 1;
            end = NULL;
        } else if (depth == 0 && *c == '(') {
            end = c;
        }
        depth += (*c == '(' || *c == '<') - (*c == ')' || *c == '>');
    }

    const char *name = format("%.*s", (int)((end != NULL ? end : c) - start), start);
    free(full);
    return name;
}
