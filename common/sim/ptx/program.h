/**
 * @file
 * A kernel and the functions that it calls, decoded and ready to run.
 *
 * All their instructions lie in one array. Every value that an instruction reads is a *row*: one
 * 64-bit slot for each lane of a warp. Registers, constants and `%tid` are all rows, so an
 * instruction never has to ask what kind of operand it has.
 */
#ifndef SIM_PTX_PROGRAM_H
#define SIM_PTX_PROGRAM_H

#include "sim/ptx/module.h"

enum { WARP_SIZE = 32 };

/** A set of lanes, one bit each. */
typedef uint32_t lanes;

/** The rows that every program has. */
enum {
    ZERO_ROW,  /**< Stands in for an operand that an instruction does not have. */
    SINK_ROW,  /**< Takes results that nobody wants. */
    FRAME_ROW, /**< The address of the running function's local variables. */
    CARRY_ROW,
    FIXED_ROWS,
};

#define NO_PC UINT32_MAX

typedef struct {
    const char *file; /**< NULL in code that was compiled without `-lineinfo`. */
    uint32_t line;
} location;

typedef enum {
    OPERAND_ROW,     /**< A register, or the address of a variable: a row plus an offset. */
    OPERAND_LITERAL, /**< Becomes a row once the instruction's type is known. */
    OPERAND_ADDRESS, /**< `[row + offset]`. */
    OPERAND_GROUP,   /**< `{a, b}`, `(a, b)` or `p|q`. */
    OPERAND_LABEL,
} operand_kind;

typedef struct operand {
    operand_kind kind;
    uint32_t row;
    uint64_t offset;
    bool is_register; /**< Only a register can be written. */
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

/** What an instruction does to its lanes' place in the program. */
typedef enum {
    FLOW_NEXT,
    FLOW_BRANCH,
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_EXIT,
    FLOW_BARRIER,      /**< Waits for other warps. */
    FLOW_CLUSTER_WAIT, /**< Waits for other blocks. */
    FLOW_COLLECTIVE,   /**< Waits for the lanes of its mask, then runs for them all. */
} flow;

struct warp;
struct instruction;

typedef void executor(struct warp *w, const struct instruction *in, lanes active);

typedef struct instruction {
    executor *execute;
    flow flow;
    uint32_t guard; /**< The row of its `@p`; `ZERO_ROW` if it has none. */
    bool guard_is_negated;
    bool is_join; /**< Lanes that a branch parted meet again here. */

    ptx_type type, source_type;
    uint32_t d, a, b, c, e; /**< The rows of the destination and of up to four sources. */
    uint32_t second_d;      /**< The `q` of `p|q`. */
    uint32_t mask;          /**< The row that says which lanes take part in a collective. */
    int mode;               /**< Which operation, where an executor has several. */
    unsigned flags;         /**< Modifiers; each family has its own. */
    int rounding;           /**< An `FE_` mode. */

    state_space space;
    uint64_t offset;        /**< Added to the address in row `a`. */
    uint64_t second_offset; /**< Added to the address in row `b`, in a copy. */
    bool is_plain_access;   /**< An `ld` or an `st`. */
    struct {
        unsigned bytes;   /**< If not 0, it is counted as an access this wide... */
        bool is_absorbed; /**< ...and its partners are not counted. See counters/merge.h. */
    } merged;
    uint32_t *vector; /**< The rows of its `{...}` operands, one after another. */
    uint32_t vector_length;

    uint32_t target; /**< Of a branch. */
    uint32_t join;   /**< Where both sides of a branch are certain to arrive, or `NO_PC`. */

    bool steers;            /**< Its result decides a branch, or goes into an `atomicCAS`. */
    uint8_t unused_results; /**< One bit for each destination that nothing reads. */

    span text;
    span opcode;
    operand *operands;
    size_t operand_count;
    location where;
    uint32_t routine;
} instruction;

/** One function's part of a program. */
typedef struct {
    const function *function;
    uint32_t first_pc, end_pc;
    uint32_t first_row, end_row;
    uint32_t frame_bytes;
    uint32_t *parameter_offsets; /**< In its frame; for the kernel, among the launch's arguments. */
    uint32_t *result_offsets;
} routine;

/** A row that is filled before a warp starts. */
typedef struct {
    uint32_t row;
    int special;    /**< Which of `%tid.x` and its like, or `NOT_SPECIAL`. */
    uint64_t value; /**< Of a constant. */
} preset_row;

enum { NOT_SPECIAL = -1 };

typedef struct {
    span name;
    uint32_t offset, bytes, alignment;
    bool is_dynamic;
    const char *declaration; /**< Its place in the text, which orders the arrays. */
    uint32_t row;            /**< Holds its address. */
} shared_array;

typedef struct {
    arena memory;
    const module *module;
    location where; /**< Of the kernel. */
    instruction *code;
    routine *routines; /**< The kernel is the first. */
    preset_row *presets;
    shared_array *shared;
    size_t code_length, routine_count, preset_count, shared_count;
    uint32_t row_count;
    uint32_t argument_bytes;
    uint32_t
        reserved_shared_bytes; /**< Of the driver's, if it uses them. They come first, zeroed. */
    uint32_t static_shared_bytes, dynamic_shared_offset;
} program;

/**
 * An instruction that the simulator lacks is no error yet: it becomes one that reports itself when
 * it is reached. Either way, free the program with `arena_free(&p->memory)`.
 */
bool program_build(program *p, const module *m, const function *kernel, message *error);

/** The row that holds `value` in every lane. */
uint32_t program_constant(program *p, uint64_t value);

/** Sets `join` and `is_join` throughout one routine. */
void program_find_joins(program *p, const routine *r);

#endif
