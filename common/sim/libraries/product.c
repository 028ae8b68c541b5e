#include "sim/libraries/product.h"

#include "host/memory.h"
#include "sim/observers/streams/uses.h"
#include "sim/observers/undefined/contents.h"
#include "sim/ptx/float_format.h"
#include "sim/public/sim.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

/** Fortran's, so all goes by reference, and the lengths of the two strings come last. */
typedef void blas_gemm(const char *, const char *, const int *m, const int *n, const int *k,
                       const double *alpha, const double *a, const int *, const double *b,
                       const int *, const double *beta, double *c, const int *, size_t, size_t);

static blas_gemm *host_gemm;

static ptx_type type_of(cudaDataType type)
{
    switch (type) {
    case CUDA_R_16F: return (ptx_type){F16, 16};
    case CUDA_R_16BF: return (ptx_type){BF16, 16};
    case CUDA_R_32F: return (ptx_type){F32, 32};
    case CUDA_R_64F: return (ptx_type){F64, 64};
    case CUDA_R_8I: return (ptx_type){SIGNED, 8};
    case CUDA_R_32I: return (ptx_type){SIGNED, 32};
    default: return (ptx_type){NO_TYPE};
    }
}

static double value_at(const void *data, ptx_type type)
{
    uint64_t bits = 0;

    memcpy(&bits, data, type.bits / 8);
    return is_float(type) ? float_decode(bits, type.kind, 0) : (double)(int64_t)extend(bits, type);
}

/**
 * The host's address of those bytes of device memory. NULL, after a report, if they are not there.
 */
static uint8_t *reach(const char *role, uint64_t address, size_t bytes, bool writes)
{
    const operation *own = current_operation;
    allocation *a = heap_find(runtime_device, address);

    if (a == NULL || !allocation_holds(a, address, bytes)) {
        report_problem_at(own->site, "%s's %s %s.%s", own->name, role,
                          a == NULL         ? "is not device memory"
                          : a->data == NULL ? "has been freed"
                                            : "is out of bounds.\nCheck the sizes and the leading "
                                              "dimension. cuBLAS stores a matrix by columns",
                          allocation_history(a));
        runtime_device->sticky_error = SIM_ILLEGAL_ADDRESS;
        return NULL;
    }

    const size_t offset = address - a->address;
    if (runtime_device->settings.skips_checks)
        return a->data + offset;
    uses_add(current_operation, a, address, bytes, writes ? USE_WRITES : 0);
    if (writes)
        contents_set(contents_of(a), offset, bytes, DEFINED);

    const size_t gap = contents_first_gap(contents_of(a), offset, bytes);
    if (gap != SIZE_MAX && hazard_is_new(runtime_device, host_site_line(own->site), (location){0}))
        host_hazard(own->site,
                    "uninitialised: %s reads byte %zu of the allocation of its %s, which nothing "
                    "has written.%s",
                    own->name, gap, role, allocation_history(a));
    return a->data + offset;
}

/**
 * Between one matrix of the batch, which is `rows` x `columns` as it is stored, and packed doubles.
 */
static void move(const char *role, const matrix *m, int number, int rows, int columns,
                 double *packed, bool writes)
{
    const ptx_type type = type_of(m->type);
    const int64_t bytes = type.bits / 8;

    for (int64_t j = 0; j < columns && rows > 0 && sticky_error() == cudaSuccess; j++) {
        const uint64_t address =
            (uint64_t)m->start + bytes * (number * m->batch_stride + j * m->column_stride);
        uint8_t *column = reach(role, address, rows * bytes, writes);

        for (int64_t i = 0; column != NULL && i < rows; i++) {
            double *value = &packed[j * rows + i];

            if (!writes) {
                *value = value_at(column + i * bytes, type);
                continue;
            }

            const uint64_t bits =
                is_float(type) ? float_encode(*value, type.kind, 0) : (uint64_t)llrint(*value);
            memcpy(column + i * bytes, &bits, bytes);
        }
    }
}

static double scalar(const product *p, const void *pointer, int which)
{
    double value = p->scalars[which];

    if (heap_find(runtime_device, (uint64_t)pointer) != NULL &&
        !is_on_host(heap_find(runtime_device, (uint64_t)pointer)))
        move(which == 0 ? "alpha" : "beta", &(matrix){pointer, p->scalar_type}, 0, 1, 1, &value,
             false);
    return value;
}

static int at_least_one(int count)
{
    return count > 1 ? count : 1;
}

static void run(const work *w)
{
    const product *p = (const product *)w;
    const double alpha = scalar(p, p->alpha, 0), beta = scalar(p, p->beta, 1);
    const int a_rows = p->a.is_transposed ? p->k : p->m, b_rows = p->b.is_transposed ? p->n : p->k;
    const int strides[] = {at_least_one(a_rows), at_least_one(b_rows), at_least_one(p->m)};
    double *a = allocate((size_t)p->m * p->k, sizeof *a),
           *b = allocate((size_t)p->k * p->n, sizeof *b);
    double *c = allocate((size_t)p->m * p->n, sizeof *c);

    for (int number = 0; number < p->batch && sticky_error() == cudaSuccess; number++) {
        a[0] = 1;
        if (p->beta != NULL)
            move("A", &p->a, number, a_rows, p->m + p->k - a_rows, a, false);
        move(p->beta != NULL ? "B" : "x", &p->b, number, b_rows, p->n + p->k - b_rows, b, false);
        if (beta != 0)
            move(p->beta != NULL ? "C" : "y", &p->c, number, p->m, p->n, c, false);
        host_gemm(p->a.is_transposed ? "T" : "N", p->b.is_transposed ? "T" : "N", &p->m, &p->n,
                  &p->k, &alpha, a, &strides[0], b, &strides[1], &beta, c, &strides[2], 1, 1);
        move(p->beta != NULL ? "C" : "y", &p->c, number, p->m, p->n, c, true);
    }
    free(a), free(b), free(c);
}

static bool finds_blas(void)
{
    void *library = host_gemm == NULL ? dlopen("libblas.so.3", RTLD_NOW) : NULL;

    if (library != NULL)
        host_gemm = (blas_gemm *)dlsym(library, "dgemm_");
    if (host_gemm == NULL)
        report_problem("in place of cuBLAS the simulator needs libblas.so.3. Install OpenBLAS.");
    return host_gemm != NULL;
}

bool product_submit(const char *call, product p, cudaStream_t in)
{
    LOCK_SIMULATOR();
    if (type_of(p.a.type).kind == NO_TYPE || type_of(p.b.type).kind == NO_TYPE ||
        type_of(p.c.type).kind == NO_TYPE)
        sim_refuse(format("%s for these types", call));
    for (int i = 0; i < 2; i++) {
        const void *pointer = i == 0 ? p.alpha : p.beta;
        const allocation *a = heap_find(runtime_device, (uint64_t)pointer);

        p.scalars[i] = pointer != NULL && (a == NULL || is_on_host(a))
                           ? value_at(pointer, type_of(p.scalar_type))
                           : 1;
    }
    p.work = (work){run, sizeof p, {call, host_site_here(runtime_device)}};
    return finds_blas() && stream_submit(in, &p.work) == cudaSuccess;
}
