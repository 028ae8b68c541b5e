#include "sim/machine/swizzle.h"

#include "sim/machine/addresses.h"
#include "sim/machine/report.h"
#include "sim/machine/rules.h"

static void report_misaligned(const warp *w, const instruction *in, unsigned lane,
                              unsigned swizzle_bytes, unsigned past)
{
    const unsigned period = swizzle_period(swizzle_bytes);
    const char *cause = format(
        "this tile has the swizzle of %u bytes, and starts %u bytes past a multiple of %u.\nThe "
        "swizzle goes by the address, so its pattern does not start at the tile's first row. "
        "%sDeclare the shared memory with __align__(%u), and put the tiles before the barriers and "
        "other small things.",
        swizzle_bytes, past, period,
        in->is_matrix ? "Check what is added to the descriptor, which counts in units of 16 bytes. "
                      : "",
        period);

    // Threads may allow for the shift when they read the tile. But no exercise asks for that.
    if (device_of(w)->settings.continues_after_hazards &&
        !has_wgmma(w->block->launch->config.program))
        report_note(device_of(w), in->source->where, "%s", cause);
    else
        report_broken_rule(w, in, lane, "misaligned: %s", cause);
}

void swizzle_check_alignment(const warp *w, const instruction *in, unsigned lane, uint64_t address,
                             unsigned swizzle_bytes)
{
    const program *p = w->block->launch->config.program;
    const uint32_t slot = shared_slot((uint32_t)address), period = swizzle_period(swizzle_bytes);
    const uint32_t past = (uint32_t)address % period;

    if (slot >= p->shared_count || device_of(w)->settings.skips_checks)
        return;

    const shared_array *array = &p->shared[slot];
    if (past != 0 && !w->block->launch->has_misaligned_tile) {
        w->block->launch->has_misaligned_tile = true;
        report_misaligned(w, in, lane, swizzle_bytes, past);
    }
    // A program may round an address up by itself, but then it does not use the array's start.
    if (past == 0 && array->alignment < period && p->shared_count > 1 && !array->is_dynamic &&
        shared_offset((uint32_t)address) == (int32_t)array->offset)
        report_note(device_of(w), p->where,
                    "a tile of this kernel has the swizzle of %u bytes, and lies at a multiple of "
                    "%u only by "
                    "chance: its array is aligned to %u. Declare it with __align__(%u).",
                    swizzle_bytes, period, array->alignment, period);
}
