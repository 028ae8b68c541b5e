#include "sim/estimate/other_spaces.h"

#include "host/memory.h"
#include "sim/estimate/card_rates.h"
#include "sim/observers/counters/access_cost.h"
#include "sim/ops/dataflow.h"

#include <math.h>
#include <stdlib.h>

static bool is_sum(const instruction *in)
{
    static const char *const operations[] = {".add", ".min", ".max", ".and", ".or", ".xor"};
    bool found = false;

    for (size_t i = 0; i < COUNT_OF(operations); i++)
        found |= opcode_modifier(in, operations[i]) != NULL;
    return found;
}

/** Whether lanes may diverge on the way to the instruction, or anywhere in its loop. */
static bool may_be_divergent(const program *p, const instruction *in, const bool *differs)
{
    const instruction *first = in, *last = in, *end = p->code + p->code_length;

    for (const instruction *jump = in; jump < end && last == in; jump++)
        if (jump->flow == FLOW_BRANCH && p->code + jump->target <= in)
            first = p->code + jump->target, last = jump;
    for (const instruction *other = p->code; other <= last; other++) {
        const bool skips_it = other->flow == FLOW_BRANCH && p->code + other->target > in;

        if (differs[other->predicate] && (other >= first || skips_it))
            return true;
    }
    return false;
}

void classify_access(instruction_traffic *sums, const program *p, const instruction *in)
{
    if (in->is_async || (!(in->flags & IS_ATOMIC) && in->space != CONSTANT))
        return;

    bool *differs = dataflow_lane_dependence(p);
    sums->is_combined =
        (in->flags & IS_ATOMIC) && is_sum(in) && is_integer(in->type) && !differs[in->a];
    sums->is_for_whole_warp = !differs[in->a] && !may_be_divergent(p, in, differs);
    for (size_t i = 0; i < p->preset_count; i++)
        sums->has_fixed_address |= p->presets[i].reg == in->a;
    free(differs);
}

/** A constant at a fixed address is a free operand. Others are served 8 bytes at a time. */
static void note_constant(instruction_traffic *sums, const warp_access *a, lanes members)
{
    const double pieces = sums->has_fixed_address ? 0 : ceil(a->bytes / 8.0);

    if (sums->is_for_whole_warp)
        sums->constant_pieces += pieces;
    for (; members != 0; members &= ~lanes_beside_first(a, members, 1))
        sums->constant_turns += pieces;
}

/** Local memory is interleaved: one line holds the same word of all 32 lanes. */
static void note_local(traffic *seen, instruction_traffic *sums, const warp_access *a,
                       lanes members)
{
    enum { LANES_IN_SECTOR = SECTOR_BYTES / BANK_BYTES };
    const launch_config *config = &a->warp->block->launch->config;
    const double words = ceil((double)a->bytes / BANK_BYTES);

    if (config->registers > 0 && config->stack_bytes == 0) // ptxas keeps it all in registers.
        return;
    sums->local_requests++;
    sums->is_local_store = a->kind != READS;
    for (lanes in_line; members != 0; members &= ~in_line) {
        const uint64_t address = a->addresses[first_lane(members)];

        in_line = lanes_beside_first(a, members, 1);
        sums->local_lines += words;
        sums->cycles += words;
        for (int first = 0; first < WARP_SIZE; first += LANES_IN_SECTOR)
            sums->local_sectors += (in_line >> first & low_bits(LANES_IN_SECTOR)) != 0 ? words : 0;
        seen->lowest_local = address < seen->lowest_local ? address : seen->lowest_local;
        seen->end_of_local =
            address + a->bytes > seen->end_of_local ? address + a->bytes : seen->end_of_local;
    }
}

void note_other_space(traffic *seen, instruction_traffic *sums, const warp_access *a,
                      const extent *e, lanes members)
{
    if (e->allocation != NULL)
        note_constant(sums, a, members);
    else if (e->shared_by == NULL)
        note_local(seen, sums, a, members);
    else if (a->work != NULL)
        sums->cycles += (double)a->bytes * lane_count(members) / SHARED_BYTES_PER_CYCLE;
    else if (a->kind == UPDATES)
        sums->cycles += atomics_shared_cycles(a, members);
    else if (e->shared_by != a->warp->block) // Another SM sends a sector in each cycle.
        sums->cycles += (double)a->bytes * lane_count(members) / SECTOR_BYTES;
}
