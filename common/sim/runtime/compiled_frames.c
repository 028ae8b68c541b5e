#include "sim/runtime/compiled_frames.h"

#include "sim/runtime/cubin.h"

#include <string.h>

/** Its size is 0 if the cubin has no symbol of that name. */
static Elf64_Sym symbol_named(const char *file, const char *name)
{
    const Elf64_Shdr symbols = cubin_symbols(file);
    Elf64_Sym symbol;

    for (size_t at = 0; at < symbols.sh_size; at += sizeof symbol) {
        const char *names = file + cubin_section(file, symbols.sh_link).sh_offset;

        memcpy(&symbol, file + symbols.sh_offset + at, sizeof symbol);
        if (strcmp(names + symbol.st_name, name) == 0)
            return symbol;
    }
    return (Elf64_Sym){0};
}

/** The start of an entry of `.debug_frame`, in 64-bit DWARF. Its rules for unwinding follow. */
typedef struct __attribute__((packed)) {
    uint32_t escape;
    uint64_t length;       /**< Of all that follows this field. */
    uint64_t common_entry; /**< `UINT64_MAX` in an entry that describes no function. */
    uint64_t code_offset, code_bytes;
} frame_entry;

/** The largest distance from the stack pointer at which the rules place the caller's frame. */
static int frame_bytes_in(const char *rules, const char *end)
{
    static const char rule[] = "\x0c\x81\x80\x80\x28"; // DW_CFA_def_cfa, of the register R1.
    int largest = 0;

    while ((rules = memmem(rules, end - rules, rule, strlen(rule))) != NULL) {
        int distance = 0;

        rules += strlen(rule);
        for (int shift = 0; rules < end && shift < 28; shift += 7) { // It is a LEB128 number.
            distance |= (*rules & 0x7f) << shift;
            if (!(*rules++ & 0x80))
                break;
        }
        largest = distance > largest ? distance : largest;
    }
    return largest;
}

static int frame_bytes_of(const char *file, const char *kernel_name, const char *name)
{
    enum { FRAME_BYTES = 0x11 };
    // Unless files are compiled separately, each kernel's code has its own copy of the function.
    // `.nv.info` gives that copy the kernel's frame, and only the rules for unwinding have its own.
    const Elf64_Sym copy = symbol_named(file, format("$%s$%s", kernel_name, name));
    const Elf64_Shdr frames = cubin_find_section(file, ".debug_frame");
    frame_entry entry;
    int least = -1; // Two functions may have the same offset and size, each in its own kernel.

    if (copy.st_size == 0)
        return cubin_attribute(file, name, FRAME_BYTES);
    for (size_t at = 0, end; at + sizeof entry <= frames.sh_size; at = end) {
        const char *section = file + frames.sh_offset;

        memcpy(&entry, section + at, sizeof entry);
        end = at + offsetof(frame_entry, common_entry) + entry.length;
        if (entry.escape != UINT32_MAX || end > frames.sh_size)
            break;
        if (entry.common_entry != UINT64_MAX && entry.code_offset == copy.st_value &&
            entry.code_bytes == copy.st_size) {
            const int bytes = frame_bytes_in(section + at + sizeof entry, section + end);

            least = least < 0 || bytes < least ? bytes : least;
        }
    }
    return least < 0 ? 0 : least;
}

static const char *symbol_of(const routine *r)
{
    return format("%.*s", r->function->name.length, r->function->name.start);
}

void read_compiled_frames(program *p, const char *cubin)
{
    for (routine *r = p->routines; r < p->routines + p->routine_count; r++)
        r->card_frame_bytes = frame_bytes_of(cubin, symbol_of(p->routines), symbol_of(r));
}
