#include "sim/runtime/cubin.h"

#include <elf.h>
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

static Elf64_Shdr section_header(const char *file, size_t index)
{
    Elf64_Ehdr header;
    Elf64_Shdr section;

    memcpy(&header, file, sizeof header);
    memcpy(&section, file + header.e_shoff + index * header.e_shentsize, sizeof section);
    return section;
}

static int search_info(const char *file, Elf64_Shdr info, const char *symbol, int attribute)
{
    const Elf64_Shdr symbols = section_header(file, info.sh_link);
    const char *names = file + section_header(file, symbols.sh_link).sh_offset;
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

int cubin_attribute(const char *file, const char *symbol, int attribute)
{
    Elf64_Ehdr header;

    if (file == NULL || memcmp(file, ELFMAG, SELFMAG) != 0)
        return 0;
    memcpy(&header, file, sizeof header);

    const char *section_names = file + section_header(file, header.e_shstrndx).sh_offset;
    for (size_t i = 0; i < header.e_shnum; i++)
        if (strcmp(section_names + section_header(file, i).sh_name, ".nv.info") == 0)
            return search_info(file, section_header(file, i), symbol, attribute);
    return 0;
}
