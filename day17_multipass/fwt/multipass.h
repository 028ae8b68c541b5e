/**
 * @file
 * Day 17's `fwt` track: vectors that no block can hold.
 *
 * Read a vector of 2^(a+b) elements as a matrix of 2^a rows of 2^b. Then
 * H_(a+b) = (H_a ⊗ I)(I ⊗ H_b): transform every row, and then every column. For the rows there is
 * transform_rows(), which calls day 16's kernel.
 */
#ifndef MULTIPASS_H
#define MULTIPASS_H

#include "kernels/block_fwt.cuh"

#endif
