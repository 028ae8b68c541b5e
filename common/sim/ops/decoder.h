/**
 * @file
 * From an opcode and its operands to an executor.
 *
 * A family's decoder *takes* the modifiers and operands that it understands. If any is left over,
 * the instruction is refused, so a modifier that nobody thought of can never be ignored.
 */
#ifndef SIM_OPS_DECODER_H
#define SIM_OPS_DECODER_H

#include "sim/machine/instruction.h"

enum { MAX_MODIFIERS = 16, MAX_DESTINATIONS = 2, ABSENT = -1 };

typedef struct {
    program *program;
    instruction *in;
    span modifiers[MAX_MODIFIERS];
    int modifier_count;
    unsigned modifiers_taken;                /**< One bit each. */
    size_t operands_taken;                   /**< Operands are taken from left to right. */
    operand *destinations[MAX_DESTINATIONS]; /**< A group stands for all its members. */
    int destination_count;
    bool failed;
} decoder;

typedef struct opcode {
    const char *name;
    void (*decode)(decoder *d);
    executor *execute; /**< Copied to the instruction before `decode` is called. */
    int mode;          /**< Also copied before `decode` is called. */
} opcode;

/** The families' tables. Each ends with an empty entry. */
extern const opcode integer_opcodes[], bit_opcodes[], plain_float_opcodes[], float_opcodes[],
    compare_opcodes[], convert_opcodes[], move_opcodes[], memory_opcodes[], atomic_opcodes[],
    collective_opcodes[], control_opcodes[], async_copy_opcodes[], wmma_opcodes[], mma_opcodes[],
    matrix_move_opcodes[], mbarrier_opcodes[], fp8_opcodes[], texture_opcodes[], fence_opcodes[],
    bulk_copy_opcodes[], wgmma_opcodes[];

/** The executor of a hint, which changes nothing. */
executor do_nothing;

/** Fails the decoder unless `condition` holds. */
void require(decoder *d, bool condition);

bool take(decoder *d, const char *modifier);

/** Takes one of the space-separated `choices`, and returns its position or `ABSENT`. */
int take_one_of(decoder *d, const char *choices);

/** Takes the hints on what the caches should keep, which change nothing that a program can see. */
void take_cache_hints(decoder *d);

/** Takes `.L2::cache_hint` with its operand, which is the last. Call it after taking the others. */
void take_cache_policy(decoder *d);

/** The leftmost type that has not been taken. */
ptx_type take_type(decoder *d);

/** Takes `.global` or its like; `GENERIC` if there is none. */
state_space take_space(decoder *d);

/** Sets the instruction's `space`, and its `allowed_spaces` to those of `suitable` that it reaches.
 */
void take_space_among(decoder *d, unsigned suitable);

/** Takes `.rn` or its like, and sets the instruction's `rounding`. */
void take_rounding(decoder *d);

/** Takes `.volatile`, `.acquire` and their like with their scope, and sets the access's flags. */
void take_ordering(decoder *d);

/** The next operand without taking it; NULL if there is none. */
const operand *peek_operand(const decoder *d);

/** The next operand, of any kind. */
const operand *take_operand(decoder *d);

/** Each returns the register of the next operand. */
uint32_t take_destination(decoder *d);
uint32_t take_source(decoder *d, ptx_type type);

/** The value of the next operand, which must be a number. */
int take_literal(decoder *d);

/** A source that may be written `!p`. Sets `flag` in the instruction's flags if it is. */
uint32_t take_predicate(decoder *d, unsigned flag);

/** Sets the instruction's `d`, and its `second_d` from a `p|q`. */
void take_destination_pair(decoder *d);

/** Sets the instruction's `a` and `offset` from a `[...]`. */
void take_address(decoder *d);

/** Appends a `{...}`, or a single value, to the instruction's `vector`. Returns its length. */
uint32_t take_vector(decoder *d, ptx_type type, bool is_destination);

/** Appends a source that has been taken to the instruction's `vector`. */
void add_to_vector(decoder *d, const operand *o, ptx_type type);

/** The usual case: a destination, then `count` sources of the instruction's type. */
void take_plain_operands(decoder *d, int count);

#define U32 ((ptx_type){UNSIGNED, 32})

#endif
