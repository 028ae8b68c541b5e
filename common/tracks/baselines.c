#include "tracks/baselines.h"

#include "host/fail.h"
#include "step/cuda_check.h"

#include <time.h>

#ifdef HAVE_CUBLAS
#include <cublas_v2.h>
#endif

typedef struct {
    const problem *problem;
    const operands *operands;
    struct cublasContext *cublas;
} call;

static void copy(const void *context)
{
    const call *c = context;

    CUDA_CHECK(
        cudaMemcpyAsync(c->operands->output, c->operands->inputs[0],
                        c->problem->input_counts[0] * facts_of(c->problem->shape.type).scalar_bytes,
                        cudaMemcpyDefault, cudaStreamPerThread));
}

timing time_copy(const problem *p, const operands *o)
{
    return time_on_gpu(copy, &(call){p, o, NULL});
}

timing time_upload(const problem *p, const operands *o)
{
    void *pinned;

    CUDA_CHECK(cudaMallocHost(&pinned, p->input_counts[0] * facts_of(p->shape.type).scalar_bytes));

    const timing t = time_copy(p, &(operands){{pinned}, o->output});
    CUDA_CHECK(cudaFreeHost(pinned));
    return t;
}

#ifdef HAVE_CUBLAS

static void cublas_check(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        fail(EXIT_FAILED, "cuBLAS: %s", cublasGetStatusString(status));
}

static void sgemm(const void *context)
{
    const call *c = context;
    const int m = (int)c->problem->rows, n = (int)c->problem->columns, k = (int)c->problem->terms;
    const int a_pitch = (int)(c->problem->input_counts[0] / m),
              pitch = n + (int)c->problem->padding;
    const float one = 1, zero = 0;

    // cuBLAS reads matrices by columns, and so sees ours transposed: ask for C^T = B^T A^T.
    cublas_check(cublasSgemm(c->cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one,
                             c->operands->inputs[1], pitch, c->operands->inputs[0], a_pitch, &zero,
                             c->operands->output, pitch));
}

static void bfloat16_gemm(const void *context)
{
    const call *c = context;
    const int m = (int)c->problem->rows, n = (int)c->problem->columns, k = (int)c->problem->terms;
    const int input_pitch = k + (int)c->problem->input_padding[0],
              output_pitch = n + (int)c->problem->padding;
    const float one = 1, zero = 0;

    // As in sgemm(), ask for C^T = B^T A^T. This B lies by columns, so cuBLAS must transpose it.
    cublas_check(cublasGemmEx(
        c->cublas, CUBLAS_OP_T, CUBLAS_OP_N, n, m, k, &one, c->operands->inputs[1], CUDA_R_16BF,
        input_pitch, c->operands->inputs[0], CUDA_R_16BF, input_pitch, &zero, c->operands->output,
        CUDA_R_16BF, output_pitch, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

static void cgeam(const void *context)
{
    const call *c = context;
    const int rows = (int)c->problem->shape.size[0], columns = (int)c->problem->shape.size[1];
    const cuComplex one = {1, 0}, zero = {0, 0};
    cuComplex *out = (cuComplex *)c->operands->output;

    cublas_check(cublasCgeam(c->cublas, CUBLAS_OP_C, CUBLAS_OP_N, rows, columns, &one,
                             (const cuComplex *)c->operands->inputs[0], columns, &zero, out, rows,
                             out, rows));
}

static timing time_cublas(void (*work)(const void *context), cublasMath_t mode, const problem *p,
                          const operands *o)
{
    call c = {p, o, NULL};

    cublas_check(cublasCreate(&c.cublas));
    cublas_check(cublasSetStream(c.cublas, cudaStreamPerThread));
    cublas_check(cublasSetMathMode(c.cublas, mode));

    const timing t = time_on_gpu(work, &c);
    cublas_check(cublasDestroy(c.cublas));
    return t;
}

#else
#define time_cublas(work, mode, p, o) ((void)(p), (void)(o), NOT_TIMED)
#endif

timing time_sgemm(const problem *p, const operands *o)
{
    return time_cublas(sgemm, CUBLAS_DEFAULT_MATH, p, o);
}

timing time_sgemm_in_tf32(const problem *p, const operands *o)
{
    return time_cublas(sgemm, CUBLAS_TF32_TENSOR_OP_MATH, p, o);
}

timing time_bfloat16_gemm(const problem *p, const operands *o)
{
    // A large product drives the card to its power limit, and the card then lowers its clock for a
    // while. The step found a card that had rested during its verification, and so must cuBLAS.
    nanosleep(&(struct timespec){.tv_nsec = 500000000}, NULL);
    return time_cublas(bfloat16_gemm, CUBLAS_DEFAULT_MATH, p, o);
}

timing time_cgeam(const problem *p, const operands *o)
{
    return p->shape.size[1] <= INT32_MAX ? time_cublas(cgeam, CUBLAS_DEFAULT_MATH, p, o)
                                         : NOT_TIMED;
}
