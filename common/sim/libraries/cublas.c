/**
 * @file
 * The calls of cuBLAS that courses use for a reference: handles, copies, GEMM, GEMV and AXPY.
 *
 * A toolkit may come without cuBLAS, so this file does without its header.
 */
#include "host/memory.h"
#include "sim/libraries/product.h"
#include "sim/public/sim.h"

#include <stdlib.h>

typedef enum {
    SUCCESS = 0,
    NOT_INITIALIZED = 1,
    INVALID_VALUE = 7,
    MAPPING_ERROR = 11,
    EXECUTION_FAILED = 13
} status;

/**
 * The values of `cublasComputeType_t` whose alpha and beta are no floats. Each has a pedantic twin.
 */
enum { COMPUTE_16F = 64, COMPUTE_64F = 70, COMPUTE_32I = 72 };

typedef struct {
    cudaStream_t stream;
    int math_mode, pointer_mode;
} context;

status cublasCreate_v2(context **handle)
{
    *handle = allocate(1, sizeof **handle);
    return SUCCESS;
}
__typeof__(cublasCreate_v2) cublasLtCreate __attribute__((alias("cublasCreate_v2")));

status cublasDestroy_v2(context *handle)
{
    free(handle);
    return cudaDeviceSynchronize() == cudaSuccess ? SUCCESS : EXECUTION_FAILED;
}
__typeof__(cublasDestroy_v2) cublasLtDestroy __attribute__((alias("cublasDestroy_v2")));

status cublasSetStream_v2(context *handle, cudaStream_t in)
{
    handle->stream = in;
    return SUCCESS;
}

status cublasGetStream_v2(const context *handle, cudaStream_t *in)
{
    *in = handle->stream;
    return SUCCESS;
}

/** The sums are in doubles, and a pointer itself tells where it points. So a mode is only kept. */
#define MODE(setter, getter, field)                 \
    status setter(context *handle, int mode)        \
    {                                               \
        handle->field = mode;                       \
        return SUCCESS;                             \
    }                                               \
    status getter(const context *handle, int *mode) \
    {                                               \
        *mode = handle->field;                      \
        return SUCCESS;                             \
    }

MODE(cublasSetMathMode, cublasGetMathMode, math_mode)
MODE(cublasSetPointerMode_v2, cublasGetPointerMode_v2, pointer_mode)

status cublasSetWorkspace_v2(const context *handle)
{
    return handle != NULL ? SUCCESS : NOT_INITIALIZED;
}

const char *cublasGetStatusName(status s)
{
    return s == SUCCESS           ? "CUBLAS_STATUS_SUCCESS"
           : s == NOT_INITIALIZED ? "CUBLAS_STATUS_NOT_INITIALIZED"
           : s == INVALID_VALUE   ? "CUBLAS_STATUS_INVALID_VALUE"
           : s == MAPPING_ERROR   ? "CUBLAS_STATUS_MAPPING_ERROR"
                                  : "CUBLAS_STATUS_EXECUTION_FAILED";
}
__typeof__(cublasGetStatusName) cublasGetStatusString __attribute__((alias("cublasGetStatusName")));

status cublasSetMatrix(int rows, int columns, int size, const void *from, int from_stride, void *to,
                       int to_stride)
{
    const size_t bytes = size;

    return cudaMemcpy2D(to, to_stride * bytes, from, from_stride * bytes, rows * bytes, columns,
                        cudaMemcpyDefault) == cudaSuccess
               ? SUCCESS
               : MAPPING_ERROR;
}
__typeof__(cublasSetMatrix) cublasGetMatrix __attribute__((alias("cublasSetMatrix")));

status cublasSetVector(int count, int size, const void *from, int from_step, void *to, int to_step)
{
    return from_step == 1 && to_step == 1
               ? cublasSetMatrix(count, 1, size, from, count, to, count)
               : cublasSetMatrix(1, count, size, from, from_step, to, to_step);
}
__typeof__(cublasSetVector) cublasGetVector __attribute__((alias("cublasSetVector")));

static status multiply(const char *call, const context *handle, product p)
{
    if (handle == NULL)
        return NOT_INITIALIZED;
    if (p.m < 0 || p.n < 0 || p.k < 0 || p.batch < 0 || p.alpha == NULL ||
        (p.beta != NULL &&
         (p.a.column_stride < (p.a.is_transposed ? p.k : p.m) ||
          p.b.column_stride < (p.b.is_transposed ? p.n : p.k) || p.c.column_stride < p.m))) {
        report_problem(
            "%s has a size that is negative, or a leading dimension that is less than its "
            "matrix's rows.\ncuBLAS stores a matrix by columns.",
            call);
        return INVALID_VALUE;
    }
    return product_submit(call, p, handle->stream) ? SUCCESS : EXECUTION_FAILED;
}

/** Older programs give the type of the sums as a `cudaDataType`. */
static cudaDataType scalar_type_of(int compute)
{
    return compute < COMPUTE_16F            ? (cudaDataType)compute
           : compute / 2 == COMPUTE_16F / 2 ? CUDA_R_16F
           : compute / 2 == COMPUTE_64F / 2 ? CUDA_R_64F
           : compute / 2 == COMPUTE_32I / 2 ? CUDA_R_32I
                                            : CUDA_R_32F;
}

/** The parameters that every GEMM starts with. */
#define GEMM_START \
    const context *handle, int turn_a, int turn_b, int m, int n, int k, const void *alpha

/** The most general GEMM. The others leave out some of its parameters. */
static status gemm(const char *call, GEMM_START, const void *a, cudaDataType a_type, int lda,
                   long long a_stride, const void *b, cudaDataType b_type, int ldb,
                   long long b_stride, const void *beta, void *c, cudaDataType c_type, int ldc,
                   long long c_stride, int batch, int compute)
{
    return multiply(call, handle,
                    (product){.m = m,
                              n,
                              k,
                              batch,
                              {a, a_type, lda, a_stride, turn_a},
                              {b, b_type, ldb, b_stride, turn_b},
                              {c, c_type, ldc, c_stride},
                              scalar_type_of(compute),
                              alpha,
                              beta});
}

status cublasGemmStridedBatchedEx(GEMM_START, const void *a, cudaDataType a_type, int lda,
                                  long long a_stride, const void *b, cudaDataType b_type, int ldb,
                                  long long b_stride, const void *beta, void *c,
                                  cudaDataType c_type, int ldc, long long c_stride, int batch,
                                  int compute)
{
    return gemm(__func__, handle, turn_a, turn_b, m, n, k, alpha, a, a_type, lda, a_stride, b,
                b_type, ldb, b_stride, beta, c, c_type, ldc, c_stride, batch, compute);
}

status cublasGemmEx(GEMM_START, const void *a, cudaDataType a_type, int lda, const void *b,
                    cudaDataType b_type, int ldb, const void *beta, void *c, cudaDataType c_type,
                    int ldc, int compute)
{
    return gemm(__func__, handle, turn_a, turn_b, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb,
                0, beta, c, c_type, ldc, 0, 1, compute);
}

/** Defines the GEMM of one type, and its strided batches. */
#define GEMMS(name, batched_name, type)                                                            \
    status name(GEMM_START, const void *a, int lda, const void *b, int ldb, const void *beta,      \
                void *c, int ldc)                                                                  \
    {                                                                                              \
        return gemm(#name, handle, turn_a, turn_b, m, n, k, alpha, a, type, lda, 0, b, type, ldb,  \
                    0, beta, c, type, ldc, 0, 1, type);                                            \
    }                                                                                              \
    status batched_name(GEMM_START, const void *a, int lda, long long a_stride, const void *b,     \
                        int ldb, long long b_stride, const void *beta, void *c, int ldc,           \
                        long long c_stride, int batch)                                             \
    {                                                                                              \
        return gemm(#batched_name, handle, turn_a, turn_b, m, n, k, alpha, a, type, lda, a_stride, \
                    b, type, ldb, b_stride, beta, c, type, ldc, c_stride, batch, type);            \
    }

GEMMS(cublasHgemm, cublasHgemmStridedBatched, CUDA_R_16F)
GEMMS(cublasSgemm_v2, cublasSgemmStridedBatched, CUDA_R_32F)
GEMMS(cublasDgemm_v2, cublasDgemmStridedBatched, CUDA_R_64F)

/** A vector with a negative step starts at its far end. */
static matrix row_of(const void *start, cudaDataType type, int count, int step)
{
    const int64_t skipped =
        step < 0 ? (int64_t)(1 - count) * step * (type == CUDA_R_64F ? 8 : 4) : 0;

    return (matrix){(const void *)((uintptr_t)start + skipped), type, step};
}

#define AXPY(name, type)                                                                    \
    status name(const context *handle, int n, const void *alpha, const void *x, int x_step, \
                void *y, int y_step)                                                        \
    {                                                                                       \
        return multiply(#name, handle,                                                      \
                        (product){.m = 1,                                                   \
                                  n > 0 ? n : 0,                                            \
                                  1,                                                        \
                                  1,                                                        \
                                  {NULL, type},                                             \
                                  row_of(x, type, n, x_step),                               \
                                  row_of(y, type, n, y_step),                               \
                                  type,                                                     \
                                  alpha});                                                  \
    }

AXPY(cublasSaxpy_v2, CUDA_R_32F)
AXPY(cublasDaxpy_v2, CUDA_R_64F)

/**
 * Transposed, y = op(A) x is a GEMM of one row, whose leading dimensions are the vectors' steps.
 */
#define GEMV(name, type)                                                                         \
    status name(const context *handle, int turn, int m, int n, const void *alpha, const void *a, \
                int lda, const void *x, int x_step, const void *beta, void *y, int y_step)       \
    {                                                                                            \
        if (x_step < 0 || y_step < 0)                                                            \
            sim_refuse(#name " with a negative step");                                           \
        return multiply(#name, handle,                                                           \
                        (product){.m = 1,                                                        \
                                  turn ? n : m,                                                  \
                                  turn ? m : n,                                                  \
                                  1,                                                             \
                                  {x, type, x_step},                                             \
                                  {a, type, lda, 0, !turn},                                      \
                                  {y, type, y_step},                                             \
                                  type,                                                          \
                                  alpha,                                                         \
                                  beta});                                                        \
    }

GEMV(cublasSgemv_v2, CUDA_R_32F)
GEMV(cublasDgemv_v2, CUDA_R_64F)
