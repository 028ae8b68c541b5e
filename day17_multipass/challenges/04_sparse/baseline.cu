/**
 * @file
 * The same product by cuSPARSE, which may study the matrix before it is timed.
 *
 * Of the library's two algorithms for CSR, this is the faster one on the timed matrix.
 */
#include "problem.h"

#include <cusparse.h>
#include <stdlib.h>

#define CUSPARSE_CHECK(call) check_status((call), __LINE__)

static const cusparseSpMVAlg_t ALGORITHM = CUSPARSE_SPMV_CSR_ALG1;
static const cusparseOperation_t AS_IT_IS = CUSPARSE_OPERATION_NON_TRANSPOSE;
static const float ONE = 1, ZERO = 0; // The library computes y = ONE * A x + ZERO * y.

static cusparseHandle_t handle;
static cusparseSpMatDescr_t matrix;
static cusparseDnVecDescr_t x, y;
static void *buffer;

static void check_status(cusparseStatus_t status, int line)
{
    if (status != CUSPARSE_STATUS_SUCCESS) {
        fprintf(stderr, "baseline.cu:%d: %s\n", line, cusparseGetErrorString(status));
        exit(EXIT_FAILURE);
    }
}

static void prepare(problem_job job)
{
    size_t bytes;

    if (handle == NULL) {
        CUSPARSE_CHECK(cusparseCreate(&handle));
        CUSPARSE_CHECK(cusparseSetStream(handle, cudaStreamPerThread));
    } else {
        CUSPARSE_CHECK(cusparseDestroySpMat(matrix));
        CUSPARSE_CHECK(cusparseDestroyDnVec(x));
        CUSPARSE_CHECK(cusparseDestroyDnVec(y));
        CUDA_CHECK(cudaFree(buffer));
    }
    CUSPARSE_CHECK(cusparseCreateCsr(&matrix, job.rows, job.columns, job.nonzeros,
                                     (void *)job.row_start, (void *)job.column, (void *)job.value,
                                     CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                     CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    CUSPARSE_CHECK(cusparseCreateDnVec(&x, job.columns, (void *)job.x, CUDA_R_32F));
    CUSPARSE_CHECK(cusparseCreateDnVec(&y, job.rows, job.y, CUDA_R_32F));
    CUSPARSE_CHECK(cusparseSpMV_bufferSize(handle, AS_IT_IS, &ONE, matrix, x, &ZERO, y, CUDA_R_32F,
                                           ALGORITHM, &bytes));
    CUDA_CHECK(cudaMalloc(&buffer, bytes));
#if CUDART_VERSION >= 12040 // Older toolkits have no such call.
    CUSPARSE_CHECK(cusparseSpMV_preprocess(handle, AS_IT_IS, &ONE, matrix, x, &ZERO, y, CUDA_R_32F,
                                           ALGORITHM, buffer));
#endif
}

/** Within one run, the same shape in the same arrays always holds the same matrix. */
static bool is_same_matrix(problem_job a, problem_job b)
{
    return a.rows == b.rows && a.columns == b.columns && a.nonzeros == b.nonzeros &&
           a.row_start == b.row_start && a.column == b.column && a.value == b.value && a.x == b.x &&
           a.y == b.y;
}

static void solve(problem_job job)
{
    static problem_job prepared;

    if (!is_same_matrix(job, prepared))
        prepare(job);
    prepared = job;
    CUSPARSE_CHECK(
        cusparseSpMV(handle, AS_IT_IS, &ONE, matrix, x, &ZERO, y, CUDA_R_32F, ALGORITHM, buffer));
}

PROBLEM_BASELINE(.title = "cuSPARSE", .run = solve)
