#include "sim/runtime/cubin.h"

#include <fnmatch.h>
#include <string.h>

/**
 * A cubin is an ELF file, and its section `.nv.info` a list of these, each followed by its
 * data.
 */
typedef struct {
    uint8_t format, attribute;
    uint16_t data_bytes; /**< If `format` is `HAS_DATA`. */
} info_entry;

enum { HAS_DATA = 4 };

Elf64_Shdr cubin_section(const char *file, size_t index)
{
    Elf64_Ehdr header;
    Elf64_Shdr section;

    memcpy(&header, file, sizeof header);
    memcpy(&section, file + header.e_shoff + index * header.e_shentsize, sizeof section);
    return section;
}

static int search_info(const char *file, Elf64_Shdr info, const char *symbol, int attribute)
{
    const Elf64_Shdr symbols = cubin_symbols(file);
    const char *names = file + cubin_section(file, symbols.sh_link).sh_offset;
    info_entry entry;

    for (size_t at = 0; at < info.sh_size;
         at += sizeof entry + (entry.format == HAS_DATA ? entry.data_bytes : 0)) {
        uint32_t symbol_and_count[2];
        Elf64_Sym function;

        memcpy(&entry, file + info.sh_offset + at, sizeof entry);
        if (entry.format != HAS_DATA || entry.attribute != attribute)
            continue;
        memcpy(symbol_and_count, file + info.sh_offset + at + sizeof entry,
               sizeof symbol_and_count);
        memcpy(&function, file + symbols.sh_offset + symbol_and_count[0] * sizeof function,
               sizeof function);
        if (strcmp(names + function.st_name, symbol) == 0)
            return (int)symbol_and_count[1];
    }
    return 0;
}

Elf64_Shdr cubin_find_section(const char *file, const char *pattern)
{
    Elf64_Ehdr header;

    if (file == NULL || memcmp(file, ELFMAG, SELFMAG) != 0)
        return (Elf64_Shdr){0};
    memcpy(&header, file, sizeof header);

    const char *section_names = file + cubin_section(file, header.e_shstrndx).sh_offset;
    for (size_t i = 0; i < header.e_shnum; i++)
        if (fnmatch(pattern, section_names + cubin_section(file, i).sh_name, 0) == 0)
            return cubin_section(file, i);
    return (Elf64_Shdr){0};
}

Elf64_Shdr cubin_symbols(const char *file)
{
    return cubin_find_section(file, ".symtab");
}

int cubin_attribute(const char *file, const char *symbol, int attribute)
{
    const Elf64_Shdr info = cubin_find_section(file, ".nv.info");

    return info.sh_size > 0 ? search_info(file, info, symbol, attribute) : 0;
}
