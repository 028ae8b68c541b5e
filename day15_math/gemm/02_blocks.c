/**
 * @file
 * Compute 4 x 4 outputs at once, so that every value that is read gets used four times.
 *
 * The 16 sums stay in registers. Each p reads 4 values of A and 4 of B for 16 multiply-adds, and
 * C is written once: M N + M N K / 2 accesses in place of 4 M N K.
 */
#include "tracks/gemm_track.h"

enum { BLOCK = 4 };

static inline void multiply_block(gemm_job job, size_t i, size_t j, size_t rows, size_t columns)
{
    float sum[BLOCK][BLOCK] = {{0}};

    for (size_t p = 0; p < job.k; p++)
        for (size_t di = 0; di < rows; di++)
            for (size_t dj = 0; dj < columns; dj++)
                sum[di][dj] += job.a[(i + di) * job.k + p] * job.b[p * job.n + j + dj];

    for (size_t di = 0; di < rows; di++)
        for (size_t dj = 0; dj < columns; dj++)
            job.c[(i + di) * job.n + j + dj] = sum[di][dj];
}

static void multiply(gemm_job job)
{
    for (size_t i = 0; i < job.m; i += BLOCK) {
        for (size_t j = 0; j < job.n; j += BLOCK) {
            const size_t rows = job.m - i < BLOCK ? job.m - i : BLOCK;
            const size_t columns = job.n - j < BLOCK ? job.n - j : BLOCK;

            // Only loops of a known length unroll, and only then can the sums be registers.
            if (rows == BLOCK && columns == BLOCK)
                multiply_block(job, i, j, BLOCK, BLOCK);
            else
                multiply_block(job, i, j, rows, columns);
        }
    }
}

GEMM_STEP(.title = "CPU: 4x4 blocks", .run = multiply, .runs_on = ON_CPU)
