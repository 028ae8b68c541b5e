/**
 * @file
 * Write the definition down: C[i][j] is the sum over p of A[i][p] * B[p][j].
 *
 * Every term reads A, reads B, reads C and writes C: 4 M N K accesses for M N K multiply-adds.
 * The compiler cannot spare the write, since for all it knows C overlaps A or B.
 */
#include "tracks/gemm_track.h"

static void multiply(gemm_job job)
{
    for (size_t i = 0; i < job.m; i++) {
        for (size_t j = 0; j < job.n; j++) {
            job.c[i * job.n + j] = 0;
            for (size_t p = 0; p < job.k; p++)
                job.c[i * job.n + j] += job.a[i * job.k + p] * job.b[p * job.n + j];
        }
    }
}

GEMM_STEP(.title = "CPU: triple loop", .run = multiply, .runs_on = ON_CPU)
