/**
 * @file
 * The simulator: a PTX interpreter that is linked in place of the CUDA runtime.
 *
 * A program needs none of this header to run on it. The layers, from the outside in:
 *
 * | Folder     | Job                                                                |
 * |------------|--------------------------------------------------------------------|
 * | `runtime/` | the CUDA runtime's functions, and those that nvcc's own code calls |
 * | `ptx/`     | turns PTX text into a ::program                                    |
 * | `ops/`     | the instructions, a file for each family                           |
 * | `machine/` | grids, blocks, warps and memory                                    |
 */
#ifndef SIM_SIM_H
#define SIM_SIM_H

/** Stops reports from being printed, for a caller that shows sim_report() itself. */
void sim_keep_reports(void);

/** What went wrong in the last launch that failed, or NULL. */
const char *sim_report(void);

#endif
