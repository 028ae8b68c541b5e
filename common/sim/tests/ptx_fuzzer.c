/**
 * @file
 * For libFuzzer: any text is refused, or read as a module whose kernels are built or refused.
 */
#include "sim/ops/load.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static uint8_t storage[1 << 16];
    char *text = strndup((const char *)bytes, size);
    const char *error;
    module m;

    if (module_parse(&m, text, &error)) {
        for (size_t i = 0; i < m.variable_count; i++)
            if (m.variables[i].bytes <= sizeof storage)
                module_initialise(&m, &m.variables[i], storage, &error);
        for (size_t i = 0; i < m.function_count; i++) {
            program p;

            program_load(&p, &m, &m.functions[i], NULL, &error);
            arena_free(&p.memory);
        }
    }
    arena_free(&m.memory);
    free(text);
    return 0;
}
