/**
 * @file
 * The whole layer as one call of cuBLASLt, which adds the bias and applies GELU in its own kernel.
 *
 * cuBLAS reads a matrix column by column, so it sees each of ours transposed. It is therefore asked
 * for the transpose of y, which is the weights times the transpose of x.
 */
#include "problem.h"

#include <cublasLt.h>
#include <stdio.h>
#include <stdlib.h>

#define CUBLAS_CHECK(call) cublas_check((call), __LINE__)

/** What NVIDIA recommends for an H100. */
enum { LIBRARY_WORKSPACE_BYTES = 32 << 20 };

static cublasLtHandle_t handle;
static void *library_workspace;
static cublasLtMatmulDesc_t operation;
static cublasLtMatrixLayout_t weights_layout, x_layout, y_layout;
static cublasLtMatmulHeuristicResult_t choice;
static problem_job planned;

static void cublas_check(cublasStatus_t status, int line)
{
    if (status != CUBLAS_STATUS_SUCCESS) {
        fprintf(stderr, "%s:%d: %s\n", __FILE__, line, cublasLtGetStatusString(status));
        exit(EXIT_FAILURE);
    }
}

template <class T> static void set_attribute(cublasLtMatmulDescAttributes_t attribute, T value)
{
    CUBLAS_CHECK(cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof value));
}

static void set_layout(cublasLtMatrixLayout_t *layout, int row_length, int rows)
{
    if (*layout != NULL)
        CUBLAS_CHECK(cublasLtMatrixLayoutDestroy(*layout));
    CUBLAS_CHECK(cublasLtMatrixLayoutCreate(layout, CUDA_R_16F, row_length, rows, row_length));
}

/** Describes the job to the library, and lets it choose a kernel. */
static void plan(problem_job job)
{
    const size_t bytes = LIBRARY_WORKSPACE_BYTES;
    cublasLtMatmulPreference_t preference;
    int found = 0;

    if (handle == NULL) {
        CUBLAS_CHECK(cublasLtCreate(&handle));
        CUDA_CHECK(cudaMalloc(&library_workspace, bytes));
        CUBLAS_CHECK(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
        set_attribute(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
        set_attribute(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_BIAS);
    }
    set_attribute(CUBLASLT_MATMUL_DESC_BIAS_POINTER, job.bias);
    set_layout(&weights_layout, job.inputs, job.outputs);
    set_layout(&x_layout, job.inputs, job.rows);
    set_layout(&y_layout, job.outputs, job.rows);

    CUBLAS_CHECK(cublasLtMatmulPreferenceCreate(&preference));
    CUBLAS_CHECK(cublasLtMatmulPreferenceSetAttribute(
        preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &bytes, sizeof bytes));
    CUBLAS_CHECK(cublasLtMatmulAlgoGetHeuristic(handle, operation, weights_layout, x_layout,
                                                y_layout, y_layout, preference, 1, &choice,
                                                &found));
    CUBLAS_CHECK(cublasLtMatmulPreferenceDestroy(preference));
    CUBLAS_CHECK(found > 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED);
    planned = job;
}

static void solve(problem_job job)
{
    const float one = 1, zero = 0;

    if (job.rows != planned.rows || job.outputs != planned.outputs ||
        job.inputs != planned.inputs || job.bias != planned.bias)
        plan(job);
    CUBLAS_CHECK(cublasLtMatmul(handle, operation, &one, job.weights, weights_layout, job.x,
                                x_layout, &zero, job.y, y_layout, job.y, y_layout, &choice.algo,
                                library_workspace, LIBRARY_WORKSPACE_BYTES, cudaStreamPerThread));
}

PROBLEM_BASELINE(.title = "cuBLASLt", .run = solve)
