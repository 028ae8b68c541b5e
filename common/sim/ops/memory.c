/**
 * @file
 * Loads and stores.
 */
#include "sim/machine/events.h"
#include "sim/machine/rules.h"
#include "sim/machine/stack.h"
#include "sim/ops/decoder.h"

#include <string.h>

static inline uint64_t element_at(const uint8_t *data, size_t size)
{
    uint64_t value = 0;

    memcpy(&value, data, size);
    return value;
}

/** Inlined for each `size`, so that every `memcpy` is one machine instruction. */
__attribute__((always_inline)) static inline void load_elements(warp *w, const instruction *in,
                                                                const warp_access *a, size_t size)
{
    for (uint32_t i = 0; i < in->vector_length; i++) {
        uint64_t *values = w->registers[in->vector[i]];

        if (a->active != ALL_LANES)
            FOR_LANES (lane, a->active)
                values[lane] = element_at(a->data[lane] + i * size, size);
        else if (a->is_uniform)
            fill_register(values, element_at(a->data[0] + i * size, size));
        else
            FOR_ALL_LANES (lane)
                values[lane] = element_at(a->data[lane] + i * size, size);
        if (in->type.kind == SIGNED)
            FOR_LANES (lane, a->active)
                values[lane] = extend(values[lane], in->type);
    }
}

/** Returns the lanes that changed something. */
__attribute__((always_inline)) static inline lanes store_elements(warp *w, const instruction *in,
                                                                  const warp_access *a, size_t size)
{
    lanes changing = 0;

    for (uint32_t i = 0; i < in->vector_length; i++) {
        const uint64_t *values = w->registers[in->vector[i]];

        FOR_LANES (lane, a->active) {
            uint8_t *to = a->data[lane] + i * size;

            changing |= (lanes)(element_at(to, size) != (values[lane] & low_bits(8 * size)))
                        << lane;
            memcpy(to, &values[lane], size);
        }
    }
    return changing;
}

static inline void check_memory(const warp_access *a)
{
    require_spaces(a, a->in->allowed_spaces);
    if (a->in->space == LOCAL || a->in->space == GENERIC)
        require_live_stack(a);
}

SIMD_FUNCTION static void load(warp *w, const instruction *in, lanes active)
{
    const unsigned size = in->type.bits / 8;
    warp_access a;

    access_operand(&a, w, in, active, READS, size * in->vector_length);
    check_memory(&a);
    access_finish(&a);
    if (size == 4)
        load_elements(w, in, &a, 4);
    else if (size == 8)
        load_elements(w, in, &a, 8);
    else if (size == 2)
        load_elements(w, in, &a, 2);
    else
        load_elements(w, in, &a, 1);
    w->has_polled |= in->flags & IS_ORDERED;
}

SIMD_FUNCTION static void store(warp *w, const instruction *in, lanes active)
{
    const unsigned size = in->type.bits / 8;
    warp_access a;

    access_operand(&a, w, in, active, WRITES, size * in->vector_length);
    check_memory(&a);
    a.unchanging = ~(size == 4   ? store_elements(w, in, &a, 4)
                     : size == 8 ? store_elements(w, in, &a, 8)
                     : size == 2 ? store_elements(w, in, &a, 2)
                                 : store_elements(w, in, &a, 1));
    access_finish(&a);
    if (in->space != LOCAL && in->space != PARAMETER && a.unchanging != ALL_LANES)
        w->block->launch->writes++;
}

/** Takes the modifiers, and returns how many elements the instruction moves. */
static uint32_t take_access_modifiers(decoder *d, unsigned suitable_spaces)
{
    instruction *in = d->in;

    in->is_plain_access = true;
    take_space_among(d, suitable_spaces);
    in->type = take_type(d);
    require(d, in->type.bits >= 8);
    take_ordering(d);
    if (take_one_of(d, "cg cv") != ABSENT)
        in->flags |= SKIPS_L1;
    // The other hints for the caches change nothing that a program may rely on.
    take_one_of(d, "ca cs lu wb wt");
    take_cache_hints(d);
    return 1U << (1 + take_one_of(d, "v2 v4"));
}

/** The opcode's `mode` says whether it is meant for read-only data even without `.nc`. */
static void decode_load(decoder *d)
{
    const uint32_t count = take_access_modifiers(d, spaces_reached_through(GENERIC));

    d->in->is_non_coherent = take(d, "nc") || d->in->mode;
    require(d, take_vector(d, d->in->type, true) == count);
    take_address(d);
    take_cache_policy(d);
}

static void decode_store(decoder *d)
{
    const uint32_t count = take_access_modifiers(d, IN_GLOBAL | IN_SHARED | IN_LOCAL);

    d->in->flags |= IS_STORE;
    take_address(d);
    require(d, take_vector(d, d->in->type, false) == count);
    take_cache_policy(d);
}

const opcode memory_opcodes[] = {
    {"ld", decode_load, load},
    {"ldu", decode_load, load, true},
    {"st", decode_store, store},
    {0},
};
