/**
 * @file
 * Follows undefined values through a warp's registers, until they are used or overwritten.
 *
 * A result is undefined if it depends on a value that is. Correct programs compute with such values
 * all the time, in the lanes beyond the end of their data. So only a *use* counts: a branch, an
 * address, or an atomic's operand. A warp is traced from its first undefined value on, and no
 * sooner.
 */
#ifndef SIM_OBSERVERS_UNDEFINED_TAINT_H
#define SIM_OBSERVERS_UNDEFINED_TAINT_H

#include "sim/observers/undefined/origins.h"

/** The lanes of a register that are undefined. One origin stands for them all. */
typedef struct {
    lanes undefined;
    origin origin;
} taint;

/** The undefined values of one launch. It starts as zeros. */
typedef struct {
    struct warp_taints *warps; /**< By slot. Only those of traced warps mean anything. */
    size_t warp_count;
    origins origins;
} taints;

taint taint_of(taints *self, const warp *w, uint32_t reg);

void taint_add(taints *self, const warp *w, uint32_t reg, taint t);

/** The union of the taints of all registers that the instruction reads. */
taint taint_of_sources(taints *self, const warp *w, const instruction *in);

/**
 * Notes that a matrix instruction has an undefined input. Unwritten memory holds NaN, which spreads
 * to exactly the results that depend on it. So the results that turn out NaN are the undefined
 * ones.
 */
void taint_matrix(taints *self, const warp *w, const instruction *in, origin o);

/** Whether the low `bits` bits of `value`, which are 16 or 32, are the NaN of unwritten memory. */
bool is_fill_nan(uint64_t value, unsigned bits);

/** The handlers of the events `instruction_starts` and `lanes_meet`. */
void taint_instruction(taints *self, const warp *w, const instruction *in, lanes active,
                       lanes enabled);
void taint_collective(taints *self, const warp *w, lanes group, lanes mask);

void taints_free(taints *self);

#endif
