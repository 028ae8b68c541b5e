#include "sim/ptx/lexer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool span_equal(span a, span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

bool span_is(span s, const char *text)
{
    return span_equal(s, (span){text, (int)strlen(text)});
}

void lex_fail(lexer *l, const char *pattern, ...)
{
    const size_t rest_of_line = strcspn(l->text.start, "\n");
    va_list arguments;

    va_start(arguments, pattern);
    *l->error = format("%s, at the PTX '%.*s'", vformat(pattern, arguments),
                       (int)(rest_of_line < 80 ? rest_of_line : 80), l->text.start);
    va_end(arguments);
    longjmp(l->on_error, 1);
}

static const char *skip_blanks(const char *p)
{
    for (;;) {
        if (isspace((unsigned char)*p)) {
            p++;
        } else if (p[0] == '/' && p[1] == '/') {
            p = strchrnul(p, '\n');
        } else if (p[0] == '/' && p[1] == '*') {
            const char *end = strstr(p + 2, "*/");
            p = end != NULL ? end + 2 : strchr(p, '\0');
        } else {
            return p;
        }
    }
}

static const char *end_of_word(const char *p)
{
    // A directive ends at the next dot, as in ".reg.b32". An opcode keeps its modifiers.
    const bool is_directive = *p == '.';

    for (p++;; p++) {
        if (p[0] == ':' && p[1] == ':')
            p++;
        else if (!isalnum((unsigned char)*p) && *p != '_' && *p != '$' &&
                 (*p != '.' || is_directive))
            return p;
    }
}

static const char *end_of_number(const char *p)
{
    const bool is_decimal = p[0] != '0' || !isalpha((unsigned char)p[1]);

    while (isalnum((unsigned char)*p) || *p == '.' ||
           (is_decimal && (*p == '-' || *p == '+') && tolower((unsigned char)p[-1]) == 'e'))
        p++;
    return p;
}

static const char *end_of_string(const char *p)
{
    for (p++; *p != '\0' && *p != '"'; p++)
        p += p[0] == '\\' && p[1] != '\0';
    return p + (*p == '"');
}

void lex_from(lexer *l, const char *position)
{
    const char *start = skip_blanks(position), *end;

    if (*start == '\0') {
        l->kind = TOKEN_END;
        end = start;
    } else if (isalpha((unsigned char)*start) || strchr("_$%.", *start) != NULL) {
        l->kind = TOKEN_WORD;
        end = end_of_word(start);
    } else if (isdigit((unsigned char)*start)) {
        l->kind = TOKEN_NUMBER;
        end = end_of_number(start);
    } else if (*start == '"') {
        l->kind = TOKEN_STRING;
        end = end_of_string(start);
    } else {
        l->kind = TOKEN_PUNCTUATION;
        end = start + 1;
    }
    l->text = (span){start, (int)(end - start)};
}

span lex_next(lexer *l)
{
    const span token = l->text;

    if (l->kind == TOKEN_END)
        lex_fail(l, "the text ends too early");
    lex_from(l, token.start + token.length);
    return token;
}

bool lex_at(const lexer *l, const char *text)
{
    return span_is(l->text, text);
}

bool lex_accept(lexer *l, const char *text)
{
    if (!lex_at(l, text))
        return false;
    lex_next(l);
    return true;
}

void lex_expect(lexer *l, const char *text)
{
    if (!lex_accept(l, text))
        lex_fail(l, "expected '%s'", text);
}

span lex_word(lexer *l)
{
    if (l->kind != TOKEN_WORD)
        lex_fail(l, "expected a name");
    return lex_next(l);
}

literal lex_literal(lexer *l)
{
    const bool negative = lex_accept(l, "-");
    const char *text = l->text.start;
    literal number = {LITERAL_INTEGER, 0};
    char *end;

    if (l->kind != TOKEN_NUMBER)
        lex_fail(l, "expected a number");

    const int prefix = text[0] == '0' && l->text.length > 2 ? tolower((unsigned char)text[1]) : 0;
    if (prefix == 'f' || prefix == 'd') {
        number =
            (literal){prefix == 'f' ? LITERAL_FLOAT : LITERAL_DOUBLE, strtoull(text + 2, &end, 16)};
    } else if (memchr(text, '.', l->text.length) != NULL) {
        const double value = strtod(text, &end);

        number.form = LITERAL_DOUBLE;
        memcpy(&number.bits, &value, sizeof value);
    } else {
        number.bits = prefix == 'b' ? strtoull(text + 2, &end, 2) : strtoull(text, &end, 0);
        end += *end == 'U';
    }
    if (end != text + l->text.length)
        lex_fail(l, "expected a number");
    lex_next(l);

    if (negative && number.form == LITERAL_INTEGER)
        number.bits = -number.bits;
    else if (negative)
        number.bits ^= (uint64_t)1 << (number.form == LITERAL_FLOAT ? 31 : 63);
    return number;
}

uint32_t lex_count(lexer *l, uint32_t most)
{
    const literal number = lex_literal(l);

    if (number.form != LITERAL_INTEGER || number.bits > most)
        lex_fail(l, "expected a whole number up to %u", most);
    return (uint32_t)number.bits;
}

void lex_skip_past(lexer *l, const char *text)
{
    while (!span_is(lex_next(l), text)) {
    }
}

void lex_skip_braces(lexer *l)
{
    lex_expect(l, "{");
    for (size_t depth = 1; depth > 0;) {
        const span token = lex_next(l);

        if (span_is(token, "{"))
            depth++;
        else if (span_is(token, "}"))
            depth--;
    }
}
