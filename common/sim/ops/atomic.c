/**
 * @file
 * `atom` and `red`. The lanes take their turns from the lowest up.
 */
#include "sim/machine/access.h"
#include "sim/ops/decoder.h"
#include "sim/ops/lanewise.h"
#include "sim/ptx/float_format.h"

enum { ADD, MINIMUM, MAXIMUM, AND, OR, XOR, INCREMENT, DECREMENT, EXCHANGE, COMPARE_AND_SWAP };

static uint64_t float_sum(uint64_t a, uint64_t b, const instruction *in)
{
    // The adder beside L2 takes a subnormal float for zero. In shared memory the SM adds.
    const ptx_type t = in->type;
    const unsigned flags = t.kind == F32 && in->space != SHARED ? FLUSH_TO_ZERO : 0;
    uint64_t result = 0;

    for (int shift = 0; shift <= 16 * t.is_pair; shift += 16) {
        const double sum =
            float_decode(a >> shift, t.kind, flags) + float_decode(b >> shift, t.kind, flags);

        result |= float_encode(sum, t.kind, flags) << shift;
    }
    return result;
}

static uint64_t updated(const instruction *in, uint64_t old, uint64_t b, uint64_t c)
{
    const ptx_type t = in->type;

    b &= low_bits(t.bits);
    switch (in->mode) {
    case ADD: return is_float(t) ? float_sum(old, b, in) : old + b;
    case MINIMUM: return integer_less(b, old, t) ? b : old;
    case MAXIMUM: return integer_less(old, b, t) ? b : old;
    case AND: return old & b;
    case OR: return old | b;
    case XOR: return old ^ b;
    case INCREMENT: return old >= b ? 0 : old + 1;
    case DECREMENT: return old == 0 || old > b ? b : old - 1;
    case EXCHANGE: return b;
    default: return old == b ? c : old;
    }
}

static void update(warp *w, const instruction *in, lanes active)
{
    const bool needs_lock = w->block->launch->team->is_parallel && in->space != SHARED;
    const unsigned size = in->type.bits / 8;
    warp_access a;

    access_operand(&a, w, in, active, UPDATES, size);
    access_finish(&a);
    if (needs_lock)
        os_lock(device_of(w)->mutex);
    // CUDA promises no order among the lanes of one atomic, so theirs changes with the blocks'
    // order.
    const bool is_falling = device_of(w)->settings.order != ORDER_FORWARD;
    for (lanes left = active; left != 0;) {
        const unsigned lane = is_falling ? WARP_SIZE - 1 - __builtin_clz(left) : first_lane(left);
        uint64_t old = 0;

        left &= ~(1U << lane);
        memcpy(&old, a.data[lane], size);
        const uint64_t new = updated(in, old, w->registers[in->b][lane], w->registers[in->c][lane]);
        memcpy(a.data[lane], &new, size);
        w->registers[in->d][lane] = old;
        if (((new ^ old) & low_bits(in->type.bits)) != 0)
            w->block->launch->writes++;
        else
            w->has_polled = true;
    }
    if (needs_lock)
        os_unlock(device_of(w)->mutex);
}

/** The opcode's `mode` says whether it returns the old value. */
static void decode_atomic(decoder *d)
{
    instruction *in = d->in;

    in->d = in->mode ? take_destination(d) : SINK_REGISTER;
    in->mode = take_one_of(d, "add min max and or xor inc dec exch cas");
    in->space = take_space(d);
    in->type = take_type(d);
    require(d, in->type.bits >= 16 && (is_float(in->type) ? in->mode == ADD : in->mode != ABSENT));
    in->flags = IS_ATOMIC | IS_ORDERED;
    if (in->mode == ADD || in->mode == INCREMENT || in->mode == DECREMENT)
        in->flags |= ACCUMULATES;
    if (in->mode == EXCHANGE)
        in->flags |= REPLACES;
    take_ordering(d);
    take(d, "noftz");
    take_address(d);
    in->b = take_source(d, in->type);
    if (in->mode == COMPARE_AND_SWAP)
        in->c = take_source(d, in->type);
}

const opcode atomic_opcodes[] = {
    {"atom", decode_atomic, update, true},
    {"red", decode_atomic, update, false},
    {0},
};
