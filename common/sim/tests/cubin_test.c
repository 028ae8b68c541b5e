/**
 * @file
 * A kernel's attributes are found in the cubins of every toolkit.
 */
#include "sim/runtime/cubin.h"

#include <criterion/criterion.h>
#include <stddef.h>

enum { NAMES = 1, SYMBOLS, INFO, FRAMES, SECTION_COUNT };

/** Where each name starts in the cubin's one table of strings. */
enum { SYMBOLS_NAME = 1, INFO_NAME = 9, KERNEL_NAME = 18 };

/** A cubin with one kernel, and one entry in `.nv.info`. */
typedef struct {
    Elf64_Ehdr header;
    Elf64_Shdr sections[SECTION_COUNT];
    Elf64_Sym symbols[2];
    struct {
        uint8_t format, attribute;
        uint16_t data_bytes;
        uint32_t symbol, count;
    } info;
    char names[32];
} small_cubin;

#define PLACE_OF(field) \
    .sh_offset = offsetof(small_cubin, field), .sh_size = sizeof((small_cubin *)NULL)->field

/** `link` is the section that `.nv.info` names as its symbol table. */
static int registers_with_link(unsigned link)
{
    const small_cubin cubin = {
        .header = {ELFMAG, .e_shoff = offsetof(small_cubin, sections),
                   .e_shentsize = sizeof(Elf64_Shdr), .e_shnum = SECTION_COUNT,
                   .e_shstrndx = NAMES},
        .sections = {[NAMES] = {PLACE_OF(names)},
                     [SYMBOLS] = {.sh_name = SYMBOLS_NAME, .sh_link = NAMES, PLACE_OF(symbols)},
                     [INFO] = {.sh_name = INFO_NAME, .sh_link = link, PLACE_OF(info)},
                     [FRAMES] = {PLACE_OF(sections)}},
        .symbols = {[1] = {.st_name = KERNEL_NAME}},
        .info = {.format = 4,
                 .attribute = CUBIN_REGISTER_COUNT,
                 .data_bytes = 8,
                 .symbol = 1,
                 .count = 40},
        .names = "\0.symtab\0.nv.info\0kernel"};

    return cubin_attribute((const char *)&cubin, "kernel", CUBIN_REGISTER_COUNT);
}

Test(cubin, the_registers_are_read)
{
    cr_assert_eq(registers_with_link(SYMBOLS), 40);
}

// CUDA 12.0 links to a section of debugging information.
Test(cubin, a_wrong_link_to_the_symbols_does_no_harm)
{
    cr_assert_eq(registers_with_link(FRAMES), 40);
    cr_assert_eq(registers_with_link(0), 40);
    cr_assert_eq(registers_with_link(INFO), 40);
    cr_assert_eq(registers_with_link(SECTION_COUNT + 1000), 40);
}
