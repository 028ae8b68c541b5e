/**
 * @file
 * Day 17's `fwt` track: vectors that no block can hold.
 *
 * Read a vector of 2^(a+b) elements as a matrix of 2^a rows of 2^b. Then
 * H_(a+b) = (H_a ⊗ I)(I ⊗ H_b): transform every row, and then every column.
 */
#ifndef MULTIPASS_H
#define MULTIPASS_H

#include "kernels/block_fwt.cuh"

/** The longest row that a block can hold on every card: 64 KiB. */
enum { MOST_ROW_BITS = 14 };

/**
 * The stages of the lowest `row_bits` index bits, and the scale. To day 16's kernel, rows
 * are a  batch.
 */
static inline void transform_rows(fwt_job job, int row_bits)
{
    job.batch <<= job.n - row_bits;
    job.n = row_bits;
    block_fwt::launch(job);
}

#endif
