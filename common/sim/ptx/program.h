/**
 * @file
 * A kernel and the functions that it calls, as one array of parsed statements.
 *
 * The parser gives every name a number. Whatever a statement can read is a *warp register*, with
 * one 64-bit value for each lane: the PTX's own registers, but also constants, the addresses of
 * variables, and `%tid` and its like. So nothing later has to ask what kind of operand it has.
 * What a statement means is not the parser's business; ops/load.h goes on from here.
 */
#ifndef SIM_PTX_PROGRAM_H
#define SIM_PTX_PROGRAM_H

#include "sim/ptx/module.h"
#include "sim/ptx/special_names.h"
#include "sim/public/profile.h"

enum { WARP_SIZE = 32, MAX_SHARED_ARRAYS = 126, MAX_SHARED_BYTES = 1 << 18 };

/** The registers that every program has. */
enum {
    ZERO_REGISTER,  /**< Stands in for an operand that an instruction does not have. */
    SINK_REGISTER,  /**< Takes results that nobody wants. */
    FRAME_REGISTER, /**< The address of the running function's local variables. */
    CARRY_REGISTER,
    STACK_TOP_REGISTER,  /**< How many bytes of the thread's stack are in use... */
    CARD_STACK_REGISTER, /**< ...and how many would be on a card. */
    FIXED_REGISTERS,
};

/** The same type as in a profile, under the core's shorter name. */
typedef sim_location location;

typedef enum {
    OPERAND_REGISTER, /**< A register, or the address of a variable: a register plus an offset. */
    OPERAND_LITERAL,  /**< Becomes a register once the instruction's type is known. */
    OPERAND_ADDRESS,  /**< `[register + offset]`. */
    OPERAND_GROUP,    /**< `{a, b}`, `(a, b)` or `p|q`. */
    OPERAND_LABEL,
} operand_kind;

typedef struct operand {
    operand_kind kind;
    uint32_t reg;
    uint64_t offset;
    bool is_writable; /**< The PTX has declared it with `.reg`. */
    bool is_negated;  /**< `!p`. */
    bool is_predicate;
    bool is_written; /**< Set when the instruction is decoded. */
    uint32_t bytes;  /**< Of the variable that it names. */
    literal literal;
    span label;
    const function *function; /**< If it names one. */
    struct operand *members;
    size_t member_count;
} operand;

typedef struct {
    span text, opcode; /**< Both are empty in the statement that closes each routine. */
    operand *operands;
    size_t operand_count;
    bool is_understood; /**< False if an operand has a form that the parser does not know. */
    uint32_t predicate; /**< The register of its `@p`; `ZERO_REGISTER` if it has none. */
    bool predicate_is_negated;
    uint32_t target; /**< The statement that a `bra` names. */
    location where;
    /** If `where` lies in an inlined function, the line that calls it. Else all zeros. */
    location called_at;
    uint32_t routine;
    /** Of a shared `ld` or `st`: the bytes of each access that ptxas has made of it, if known. */
    uint8_t *compiled_widths;
    size_t compiled_width_count;
} statement;

/** The line of the statement's `called_at`, if that is in the statement's own file. Else 0. */
static inline uint32_t calling_line(const statement *s)
{
    return s->called_at.file == s->where.file ? s->called_at.line : 0;
}

/** One function's part of a program. */
typedef struct {
    const function *function;
    uint32_t first_pc, end_pc;
    uint32_t first_register, end_register;
    uint32_t frame_bytes;
    uint32_t parameter_bytes; /**< The first part of its frame, with its results and parameters. */
    /** The frame that ptxas gave it. PTX does not say, so it is 0 unless a front end knows. */
    uint32_t card_frame_bytes;
    uint32_t *parameter_offsets; /**< In its frame; for the kernel, among the launch's arguments. */
    uint32_t *result_offsets;
} routine;

/** Where a register's values are kept: in each warp's own storage, or in one for all warps. */
typedef struct {
    bool is_common;
    uint32_t index;
} register_place;

/** A register that is filled before a warp starts. */
typedef struct {
    uint32_t reg;
    int special;    /**< Which of `%tid.x` and its like, or `NOT_SPECIAL`. */
    uint64_t value; /**< Of a constant. */
} preset_register;

typedef struct {
    span name;
    uint32_t offset, bytes, alignment;
    bool is_dynamic;
    const char *declaration; /**< Its place in the text, which orders the arrays. */
    uint32_t reg;            /**< Holds its address. */
} shared_array;

typedef struct {
    arena memory;
    const module *module;
    location where; /**< Of the kernel. */
    statement *statements;
    struct instruction *code; /**< One for each statement, once the program is loaded. */
    routine *routines;        /**< The kernel is the first. */
    preset_register *presets;
    shared_array *shared;
    size_t code_length, routine_count, preset_count, shared_count;
    uint32_t register_count;
    register_place *places; /**< One for each register, once the program is loaded. */
    uint32_t warp_place_count, common_place_count;
    uint32_t arguments_register; /**< Holds the address of the kernel's arguments. */
    uint32_t argument_bytes;
    bool has_alloca;
    /** The driver's part of shared memory, if the program uses it. It comes first, zeroed. */
    uint32_t reserved_shared_bytes;
    uint32_t static_shared_bytes, dynamic_shared_offset;
} program;

/**
 * If `users_file` is not NULL, code that it calls gets the line of the call. Whether or not this
 * succeeds, free the program with `arena_free(&p->memory)`.
 */
bool program_parse(program *p, const module *m, const function *kernel, const char *users_file,
                   const char **error);

/** The register that holds `value` in every lane. */
uint32_t program_constant(program *p, uint64_t value);

#endif
