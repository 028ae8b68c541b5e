#include "sim/observers/counters/merge.h"

#include "host/memory.h"
#include "sim/observers/counters/unrolling.h"
#include "sim/ops/dataflow.h"

#include <stdlib.h>

enum { WIDEST = 16, FURTHEST_PARTNER = 512 };

/** A program's code, and how each of its instructions is counted. */
typedef struct {
    const instruction *code;
    merging *merged;
} merged_program;

typedef struct {
    merged_program *programs;
    size_t count;
} merge_cache;

static unsigned bytes_of(const instruction *in)
{
    return in->type.bits / 8 * in->vector_length;
}

static bool is_candidate(merged_program *self, const instruction *in)
{
    return in->space == SHARED && in->is_plain_access && !(in->flags & IS_ORDERED) &&
           in->type.bits >= 32 && bytes_of(in) < WIDEST &&
           !self->merged[in - self->code].is_absorbed && self->merged[in - self->code].bytes == 0;
}

static bool is_partner(merged_program *self, const instruction *first, const instruction *in)
{
    return is_candidate(self, in) && in->a == first->a && in->flags == first->flags &&
           in->predicate == first->predicate &&
           in->predicate_is_negated == first->predicate_is_negated;
}

/** Whether `first` cannot be moved past `in` to meet a partner. */
static bool is_obstacle(const instruction *first, const instruction *in)
{
    const bool may_alias = (in->space == SHARED || in->space == GENERIC) &&
                           (in->is_plain_access || (in->flags & (IS_ATOMIC | IS_STORE)));
    const bool is_apart = in->space == SHARED && in->a == first->a && in->is_plain_access;

    return in->flow != FLOW_NEXT || instruction_writes(in, first->a) ||
           (may_alias && !is_apart && ((in->flags | first->flags) & (IS_STORE | IS_ATOMIC)));
}

/** Tries to fill the aligned `width` bytes around `first` from the accesses that follow it. */
static bool merge_from(merged_program *self, const instruction *first, const instruction *end,
                       const bool *is_entry, uint64_t start, unsigned width)
{
    const instruction *parts[WIDEST / 4];
    unsigned part_count = 0, covered = 0;

    for (const instruction *in = first;
         in < end && (in == first || (!is_entry[in - first] && !is_obstacle(first, in))); in++) {
        const uint64_t at = in->offset - start;

        if (!is_partner(self, first, in) || at >= width || at + bytes_of(in) > width)
            continue;

        const unsigned bytes = (unsigned)low_bits(bytes_of(in)) << at;
        if ((covered & bytes) == 0 && part_count < COUNT_OF(parts)) {
            parts[part_count++] = in;
            covered |= bytes;
        }
    }

    // A load may also fetch a word that nobody wants, if that saves two instructions.
    const bool is_whole = covered == low_bits(width);
    if (part_count < 2 ||
        !(is_whole || (!(first->flags & IS_STORE) && __builtin_popcount(covered) == 12)))
        return false;
    for (unsigned i = 1; i < part_count; i++)
        self->merged[parts[i] - self->code].is_absorbed = true;
    self->merged[first - self->code].bytes = width;
    return true;
}

/** In an unrolled loop, a load that walks along a row merges with its next iterations. */
static void merge_across_iterations(merged_program *self, const program *p, const instruction *jump)
{
    const instruction *head = &self->code[jump->target];

    for (const instruction *in = head; in < jump; in++)
        if ((in->space == SHARED || in->space == GENERIC) && (in->flags & (IS_STORE | IS_ATOMIC)))
            return;

    low_bits_fact *first_iteration = dataflow_low_bits(p, jump->target, jump - self->code);
    for (const instruction *in = head; in < jump; in++) {
        merging *m = &self->merged[in - self->code];
        const unsigned bytes = m->bytes > 0 ? m->bytes : bytes_of(in);
        int64_t step;

        if ((m->bytes > 0 || is_candidate(self, in)) && bytes < WIDEST &&
            (first_iteration[in->a].known & (WIDEST - 1)) == WIDEST - 1 &&
            iteration_step(p, jump, in->a, &step) && step == bytes)
            *m = (merging){.bytes = WIDEST, .bytes_per_iteration = bytes};
    }
    free(first_iteration);
}

static void merge_all(merged_program *self, const program *p)
{
    low_bits_fact *facts = dataflow_low_bits(p, 0, 0);
    bool *is_entry = dataflow_branch_targets(p);

    for (size_t pc = 0; pc < p->code_length; pc++) {
        const instruction *in = &p->code[pc];
        const instruction *end =
            p->code +
            (pc + FURTHEST_PARTNER < p->code_length ? pc + FURTHEST_PARTNER : p->code_length);
        const low_bits_fact base = facts[in->a];

        for (unsigned width = WIDEST; width >= 8 && is_candidate(self, in); width /= 2)
            if ((base.known & (width - 1)) == width - 1)
                merge_from(self, in, end, is_entry + pc,
                           in->offset - (base.value + in->offset) % width, width);
    }
    for (const instruction *in = p->code; in < p->code + p->code_length; in++)
        if (ends_unrolled_loop(p, in))
            merge_across_iterations(self, p, in);
    free(facts);
    free(is_entry);
}

static void free_cache(void *state)
{
    merge_cache *cache = state;

    for (size_t i = 0; i < cache->count; i++)
        free(cache->programs[i].merged);
    free(cache->programs);
}

const merging *merge_shared_accesses(device *d, const program *p)
{
    merge_cache *cache = attachment_in(&d->attachments, sizeof *cache, free_cache);

    for (size_t i = 0; i < cache->count; i++)
        if (cache->programs[i].code == p->code)
            return cache->programs[i].merged;

    merged_program *added = APPEND(cache->programs, cache->count);
    *added = (merged_program){p->code, allocate(p->code_length, sizeof(merging))};
    merge_all(added, p);
    return added->merged;
}
