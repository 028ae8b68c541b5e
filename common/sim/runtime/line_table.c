#include "sim/runtime/line_table.h"

#include "sim/runtime/cubin.h"

#include <string.h>

/** Where the table's header has these bytes. */
enum { ADDRESS_UNIT_AT = 10, LINE_BASE_AT = 12, LINE_RANGE_AT, OPCODE_BASE_AT, OPERAND_COUNTS_AT };

/** The opcodes that matter here. Within a function, the only extended opcode is its last. */
enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, CONST_ADD_PC = 8 };

/** A function's rows start with its address, so the relocation of that address leads to them. */
bool line_reader_open(line_reader *r, const char *cubin, span symbol)
{
    const Elf64_Shdr relocations = cubin_find_section(cubin, ".rel*.nv_debug_line_sass");

    for (size_t at = 0; at < relocations.sh_size; at += relocations.sh_entsize) {
        const Elf64_Shdr table = cubin_section(cubin, relocations.sh_info);
        const Elf64_Shdr symbols = cubin_symbols(cubin);
        const char *names = cubin + cubin_section(cubin, symbols.sh_link).sh_offset;
        Elf64_Rel relocation; // An Elf64_Rela starts in the same way.
        Elf64_Sym named;

        memcpy(&relocation, cubin + relocations.sh_offset + at, sizeof relocation);
        memcpy(&named, cubin + symbols.sh_offset + ELF64_R_SYM(relocation.r_info) * sizeof named,
               sizeof named);
        if (!span_is(symbol, names + named.st_name))
            continue;

        const Elf64_Shdr text = cubin_section(cubin, named.st_shndx);
        const uint8_t *header = (const uint8_t *)cubin + table.sh_offset;
        *r = (line_reader){header,
                           header + relocation.r_offset + sizeof(Elf64_Addr),
                           header + table.sh_size,
                           cubin + text.sh_offset,
                           text.sh_size,
                           named.st_value,
                           .line = 1};
        return true;
    }
    return false;
}

/** Reads a number in LEB128: seven bits in each byte, and the eighth set if more follow. */
static uint64_t read_leb128(line_reader *r, bool is_signed)
{
    uint64_t number = 0;

    for (unsigned shift = 0; r->next < r->end && shift + 7 < 64; shift += 7) {
        const uint8_t byte = *r->next++;

        number |= (uint64_t)(byte & 0x7f) << shift;
        if ((byte & 0x80) == 0)
            return is_signed && (byte & 0x40) ? number | UINT64_MAX << (shift + 7) : number;
    }
    return number;
}

/** Runs the line number program until it has made a row. */
static void read_row(line_reader *r)
{
    const unsigned unit = r->header[ADDRESS_UNIT_AT], range = r->header[LINE_RANGE_AT],
                   base = r->header[OPCODE_BASE_AT];

    while (r->next < r->end) {
        const unsigned opcode = *r->next++;

        if (opcode >= base) {
            r->address += (size_t)unit * ((opcode - base) / range);
            r->line += (int8_t)r->header[LINE_BASE_AT] + (int)((opcode - base) % range);
            return;
        }
        switch (opcode) {
        case EXTENDED: r->next = r->end; return;
        case COPY: return;
        case ADVANCE_PC: r->address += unit * read_leb128(r, false); break;
        case ADVANCE_LINE: r->line += read_leb128(r, true); break;
        case CONST_ADD_PC: r->address += (size_t)unit * ((UINT8_MAX - base) / range); break;
        default:
            for (unsigned i = 0; i < r->header[OPERAND_COUNTS_AT + opcode - 1]; i++)
                read_leb128(r, false);
        }
    }
}

bool line_reader_next(line_reader *r, line_range *range)
{
    const size_t start = r->address, line = r->line;

    if (r->next >= r->end)
        return false;
    read_row(r);
    if (start > r->address || r->address > r->code_bytes)
        return false;
    *range = (line_range){r->code + start, r->code + r->address, line};
    return true;
}
