/**
 * @file
 * PTX as tokens. Text that makes no sense ends in a jump to the lexer's `on_error`.
 *
 * A token is a span of the text itself, so nothing is copied, and the text must outlive whatever is
 * parsed from it.
 */
#ifndef SIM_PTX_LEXER_H
#define SIM_PTX_LEXER_H

#include "host/text.h"

#include <setjmp.h>
#include <stdint.h>

/** A piece of the PTX text, which is not terminated. */
typedef struct {
    const char *start;
    int length;
} span;

typedef enum {
    TOKEN_END,
    TOKEN_WORD, /**< A name, a directive, or an opcode with all its modifiers. */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_PUNCTUATION,
} token_kind;

/** A number keeps its form, since `1` and `1.0` mean different bits. */
typedef struct {
    enum { LITERAL_INTEGER, LITERAL_FLOAT, LITERAL_DOUBLE } form;
    uint64_t bits;
} literal;

typedef struct {
    token_kind kind;
    span text; /**< The token that is next to be read. */
    jmp_buf on_error;
    const char **error;
} lexer;

/** Makes the token at or after `position` the next one. */
void lex_from(lexer *l, const char *position);

/** Returns the next token and moves on. */
span lex_next(lexer *l);

bool lex_at(const lexer *l, const char *text);
bool lex_accept(lexer *l, const char *text);
void lex_expect(lexer *l, const char *text);
span lex_word(lexer *l);

/** A number, with its sign if it has one. */
literal lex_literal(lexer *l);

/** A whole number up to `most`. */
uint32_t lex_count(lexer *l, uint32_t most);

/** Moves past the next `text`. */
void lex_skip_past(lexer *l, const char *text);

/** Moves past a `{ ... }` and all that is nested in it. */
void lex_skip_braces(lexer *l);

__attribute__((noreturn, format(printf, 2, 3))) void lex_fail(lexer *l, const char *pattern, ...);

bool span_is(span s, const char *text);
bool span_equal(span a, span b);

#endif
