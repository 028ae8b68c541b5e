/**
 * @file
 * What the files that read a function's body share.
 */
#ifndef SIM_PTX_PARSER_H
#define SIM_PTX_PARSER_H

#include "sim/ptx/program.h"

/** A name that a body has declared. `%r<8>` is one symbol for `%r0` to `%r7`. */
typedef struct {
    span name;
    uint32_t numbered; /**< How many registers the name is the prefix of; 0 for a single name. */
    operand meaning;
    variable shared; /**< A shared array gets its place only when it is first used. */
} symbol;

typedef struct {
    span name;
    uint32_t pc;
    uint32_t scope;
} label_definition;

/** A `.loc` directive, and the line of the user's that it leads back to. */
typedef struct {
    uint32_t file, line, column;
    location resolved;
} line_mark;

/** A pair of braces. */
typedef struct {
    uint32_t parent;
    size_t first_symbol;
    uint32_t first_pc, end_pc;
} scope;

typedef struct {
    lexer lexer;
    program *program;
    const char *users_file;
    uint32_t routine;
    uint32_t frame_bytes;

    symbol *symbols;
    label_definition *labels;
    line_mark *marks;
    scope *scopes;
    size_t symbol_count, label_count, mark_count, scope_count;
    uint32_t scope;
    location where;
    location called_at;
    uint32_t lineless_from; /**< The first statement since a `.loc` of line 0, plus 1. Else 0. */
} parser;

/** Reads the body of the parser's routine, and appends its instructions to the program. */
void parse_routine(parser *p);

/** Reads one operand. False if it has a form or a name that the simulator does not know. */
bool parse_operand(parser *p, operand *o);

/** Reads the rest of a `.loc` directive and sets the parser's `where`. */
void parse_location(parser *p);

/**
 * The register for a shared array's address, which is known once the whole program has been read.
 */
uint32_t require_shared_array(parser *p, const variable *v);

/**
 * The register for the address of the kilobyte that the driver reserves in each block, for
 * cooperative groups.
 */
uint32_t require_reserved_shared_memory(parser *p);

/** As ptxas does: static arrays in the order declared, then all dynamic ones at one offset. */
void lay_out_shared_memory(parser *p);

uint32_t new_registers(parser *p, uint32_t count);

static inline uint32_t align_up(uint32_t offset, uint32_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

#endif
