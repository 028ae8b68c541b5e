#include "uploads.h"

#include "device.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct upload {
    unsigned long long context;
    unsigned order;
    fwt_family family;
    bool is_transposed; /**< A transpose is uploaded as such, since kernels read rows faster. */
    fwt_type type;
    void *matrix; /**< Never freed, since a graph may use it at any time. */
    struct upload *next;
} upload;

/**
 * Copies to the device and waits. It uses a stream of its own, since the caller's may be busy, or
 * be capturing a graph.
 */
static cudaError_t copy_now(void *to, const void *from, size_t bytes)
{
    cudaStream_t stream;

    TRY(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

    cudaError_t error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream);
    if (error == cudaSuccess)
        error = cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    return error;
}

static void transpose(char *entries, size_t order, size_t entry_bytes)
{
    for (size_t row = 0; row < order; row++) {
        for (size_t column = 0; column < row; column++) {
            char *below = entries + (row * order + column) * entry_bytes,
                 *above = entries + (column * order + row) * entry_bytes;
            char kept[sizeof(float)];

            memcpy(kept, below, entry_bytes);
            memcpy(below, above, entry_bytes);
            memcpy(above, kept, entry_bytes);
        }
    }
}

static cudaError_t add_upload(upload **list, upload wanted, size_t bytes)
{
    upload *added = malloc(sizeof *added);
    void *entries = malloc(bytes);
    cudaError_t error = added != NULL && entries != NULL ? cudaMalloc(&wanted.matrix, bytes)
                                                         : cudaErrorMemoryAllocation;

    if (error == cudaSuccess) {
        fwt_hadamard_matrix(wanted.order, wanted.family, wanted.type, entries);
        if (wanted.is_transposed)
            transpose(entries, wanted.order, bytes / wanted.order / wanted.order);
        error = copy_now(wanted.matrix, entries, bytes);
    }
    free(entries);
    if (error != cudaSuccess) {
        cudaFree(wanted.matrix);
        free(added);
        return error;
    }
    *added = wanted;
    *list = added;
    return cudaSuccess;
}

cudaError_t fwt_find_upload(request *r)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static upload *uploads;
    const upload wanted = {fwt_context_id(), r->rows.order, r->rows.family, r->rows.is_transposed,
                           r->type};
    upload **place = &uploads;
    cudaError_t error = cudaSuccess;

    pthread_mutex_lock(&lock);
    while (*place != NULL &&
           !((*place)->context == wanted.context && (*place)->order == wanted.order &&
             (*place)->family == wanted.family && (*place)->is_transposed == wanted.is_transposed &&
             (*place)->type == wanted.type))
        place = &(*place)->next;
    if (*place == NULL)
        error = add_upload(place, wanted, r->scalar_bytes * wanted.order * wanted.order);
    r->rows.matrix = error == cudaSuccess ? (*place)->matrix : NULL;
    r->rows.is_transposed = false;
    r->rows.is_matrix_built_in = true;
    pthread_mutex_unlock(&lock);
    return error;
}
