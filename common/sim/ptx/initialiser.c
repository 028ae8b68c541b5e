/**
 * @file
 * The initial values of `__device__` and `__constant__` variables.
 */
#include "sim/ptx/float_format.h"
#include "sim/ptx/module.h"

#include <string.h>

/** `name`, `generic(name)` or either with `+ offset`. */
static uint64_t parse_address(const module *m, lexer *l)
{
    const bool is_wrapped = lex_accept(l, "generic") && lex_accept(l, "(");
    const span name = lex_word(l);
    const variable *v = module_find_variable(m, name);
    const function *f = module_find_function(m, name);

    if (v == NULL && f == NULL)
        lex_fail(l, "'%.*s' is not declared", name.length, name.start);
    if (is_wrapped)
        lex_expect(l, ")");
    return (v != NULL ? v->address : module_function_pointer(m, f)) +
           (lex_accept(l, "+") ? lex_literal(l).bits : 0);
}

static uint64_t parse_value(const module *m, lexer *l, ptx_type type)
{
    uint64_t bits;

    if (l->kind == TOKEN_WORD)
        return parse_address(m, l);
    if (!encode_literal(type, lex_literal(l), &bits))
        lex_fail(l, "this number does not suit its variable");
    if (bits != 0 && lex_accept(l, "(")) { // "0xFF00(name)" is one byte of an address.
        bits = (parse_address(m, l) & bits) >> __builtin_ctzll(bits);
        lex_expect(l, ")");
    }
    return bits;
}

static void parse_values(const module *m, lexer *l, const variable *v, uint8_t *storage)
{
    const size_t size = v->type.bits / 8;

    for (size_t offset = 0; !lex_at(l, ";");) {
        if (lex_accept(l, "{") || lex_accept(l, "}") || lex_accept(l, ","))
            continue;

        const uint64_t bits = parse_value(m, l, v->type);
        if (offset + size > v->bytes)
            lex_fail(l, "more values than the variable holds");
        memcpy(storage + offset, &bits, size);
        offset += size;
    }
}

bool module_initialise(const module *m, const variable *v, uint8_t *storage, const char **error)
{
    lexer l = {.error = error};

    memset(storage, 0, v->bytes);
    if (v->initialiser == NULL)
        return true;
    if (setjmp(l.on_error) != 0)
        return false;
    lex_from(&l, v->initialiser);
    parse_values(m, &l, v, storage);
    return true;
}
