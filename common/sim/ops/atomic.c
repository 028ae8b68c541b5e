/**
 * @file
 * `atom` and `red`. The lanes take their turns from the lowest up.
 *
 * The vector forms update each of their elements as the scalar form would.
 */
#include "sim/machine/atomic_update.h"
#include "sim/machine/rules.h"
#include "sim/machine/stack.h"
#include "sim/ops/decoder.h"

enum { RETURNS_OLD_VALUE = FIRST_FREE_FLAG };
enum { MAX_ELEMENTS = 8, MAX_BYTES = 16 };

static unsigned element_count(const instruction *in)
{
    if (in->vector_length == 0)
        return 1;
    return in->flags & RETURNS_OLD_VALUE ? in->vector_length / 2 : in->vector_length;
}

/** Updates the element at `data`, and returns its old value. */
static uint64_t update_element(warp *w, const instruction *in, uint8_t *data, uint64_t b,
                               uint64_t c)
{
    // The adder beside L2 takes a subnormal float for zero. In shared memory the SM adds.
    const atomic_update how = {in->mode, in->type, in->type.kind == F32 && in->space != SHARED};
    uint64_t old = 0;

    memcpy(&old, data, in->type.bits / 8);
    const uint64_t new = atomic_result(how, old, b, c);
    memcpy(data, &new, in->type.bits / 8);
    if (((new ^ old) & low_bits(in->type.bits)) != 0)
        w->block->launch->writes++;
    else
        w->has_polled = true;
    return old;
}

/** The instruction's `vector` has the registers of the results, if any, and then of the operand. */
static void update_vector(warp *w, const instruction *in, uint8_t *data, unsigned lane)
{
    const unsigned count = element_count(in);
    uint64_t old[MAX_ELEMENTS];

    for (unsigned i = 0; i < count; i++)
        old[i] = update_element(w, in, data + i * in->type.bits / 8,
                                w->registers[in->vector[in->vector_length - count + i]][lane], 0);
    for (unsigned i = 0; i < count && count < in->vector_length; i++)
        w->registers[in->vector[i]][lane] = old[i];
}

static void update(warp *w, const instruction *in, lanes active)
{
    const bool needs_lock = w->block->launch->team->is_parallel && in->space != SHARED;
    warp_access a;

    access_operand(&a, w, in, active, UPDATES, element_count(in) * in->type.bits / 8);
    require_spaces(&a, in->allowed_spaces);
    require_live_stack(&a);
    access_finish(&a);
    if (needs_lock)
        os_lock(device_of(w)->mutex);
    // CUDA promises no order among the lanes of one atomic, so theirs changes with the blocks'
    // order.
    const bool is_falling = device_of(w)->settings.order != ORDER_FORWARD;
    for (lanes left = active; left != 0;) {
        const unsigned lane = is_falling ? WARP_SIZE - 1 - __builtin_clz(left) : first_lane(left);

        left &= ~(1U << lane);
        if (in->vector_length > 0)
            update_vector(w, in, a.data[lane], lane);
        else
            w->registers[in->d][lane] = update_element(
                w, in, a.data[lane], w->registers[in->b][lane], w->registers[in->c][lane]);
    }
    if (needs_lock)
        os_unlock(device_of(w)->mutex);
}

static void take_scalar_operands(decoder *d)
{
    instruction *in = d->in;

    require(d, !is_float(in->type) || in->mode == ATOMIC_ADD);
    if (in->flags & RETURNS_OLD_VALUE)
        in->d = take_destination(d);
    take_address(d);
    in->b = take_source(d, in->type);
    if (in->mode == ATOMIC_COMPARE_AND_SWAP)
        in->c = take_source(d, in->type);
}

static void take_vector_operands(decoder *d, unsigned count)
{
    instruction *in = d->in;
    const bool has_halves = in->type.kind == F16 || in->type.kind == BF16;

    require(d, count * in->type.bits / 8 <= MAX_BYTES &&
                   (has_halves ? in->mode <= ATOMIC_MAXIMUM
                               : in->type.kind == F32 && in->mode == ATOMIC_ADD));
    if (in->flags & RETURNS_OLD_VALUE)
        require(d, take_vector(d, in->type, true) == count);
    take_address(d);
    require(d, take_vector(d, in->type, false) == count);
}

/** The opcode's `mode` says whether it returns the old value. */
static void decode_atomic(decoder *d)
{
    instruction *in = d->in;
    const unsigned count = 1U << (1 + take_one_of(d, "v2 v4 v8"));

    in->flags = IS_ATOMIC | IS_ORDERED | (in->mode ? RETURNS_OLD_VALUE : 0);
    in->mode = take_one_of(d, ATOMIC_OPERATION_NAMES);
    in->type = take_type(d);
    in->d = SINK_REGISTER;
    require(d, in->type.bits >= 16 && in->mode != ABSENT);
    if (in->mode == ATOMIC_ADD || in->mode == ATOMIC_INCREMENT || in->mode == ATOMIC_DECREMENT)
        in->flags |= ACCUMULATES;
    if (in->mode == ATOMIC_EXCHANGE)
        in->flags |= REPLACES;
    take_space_among(d, count > 1 ? IN_GLOBAL : IN_GLOBAL | IN_SHARED);
    take_ordering(d);
    take(d, "noftz"); // The 16-bit floats must have it, and are never flushed.
    if (count > 1)
        take_vector_operands(d, count);
    else
        take_scalar_operands(d);
    take_cache_policy(d);
}

const opcode atomic_opcodes[] = {
    {"atom", decode_atomic, update, true},
    {"red", decode_atomic, update, false},
    {0},
};
