/**
 * @file
 * The baselines, timed on a step's own arrays. Only the GPU programs link these.
 *
 * A baseline is a copy, or a call of cuBLAS. It is timed by the same clock as the step, straight
 * after it, so that their ratio holds even if the card's speed drifts.
 */
#ifndef TRACKS_BASELINES_H
#define TRACKS_BASELINES_H

#include "timing/timing.h"
#include "verify/track.h"

/** Declares a function that is NULL in a program for the simulator. */
#define GPU_ONLY __attribute__((weak))

/** A device-to-device copy of the input to the output. */
GPU_ONLY timing time_copy(const problem *p, const operands *o);

/** A copy of as many bytes from pinned memory on the host to the output. */
GPU_ONLY timing time_upload(const problem *p, const operands *o);

/** cuBLAS's float32 product, without Tensor Cores. NaN if the toolkit has no cuBLAS. */
GPU_ONLY timing time_sgemm(const problem *p, const operands *o);

/** The same, with leave to round to TF32 and use Tensor Cores. */
GPU_ONLY timing time_sgemm_in_tf32(const problem *p, const operands *o);

/** cuBLAS's product in bfloat16 with float32 sums, where B is stored column after column. */
GPU_ONLY timing time_bfloat16_gemm(const problem *p, const operands *o);

/** `cublasCgeam` as a conjugate transpose. Likewise. */
GPU_ONLY timing time_cgeam(const problem *p, const operands *o);

#endif
