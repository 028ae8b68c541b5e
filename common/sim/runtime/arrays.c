/**
 * @file
 * CUDA arrays of one or two dimensions, the copies of boxes, and texture objects.
 *
 * A card lays an array out in a way of its own. Here it is pitched memory, of which the program
 * gets only a handle.
 */
#include "host/memory.h"
#include "sim/runtime/transfer.h"

#include <stdlib.h>

typedef enum cudaMemcpyKind direction;

struct cudaArray {
    struct cudaPitchedPtr memory; /**< Its `xsize` is in bytes. */
    struct cudaChannelFormatDesc texel;
};

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind f)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, f};
}

static unsigned texel_bytes(struct cudaChannelFormatDesc texel)
{
    return (unsigned)(texel.x + texel.y + texel.z + texel.w) / 8;
}

static bool is_valid_format(struct cudaChannelFormatDesc texel)
{
    const unsigned bytes = texel_bytes(texel);

    if (texel.f <= cudaChannelFormatKindFloat && texel.x >= 8 && texel.x <= 32 &&
        (bytes & (bytes - 1)) == 0)
        return true;
    (void)REFUSE(cudaErrorInvalidChannelDescriptor,
                 "a texel must have 1, 2 or 4 channels, of 8, 16 or 32 bits.");
    return false;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                            size_t width, size_t height, unsigned flags)
{
    (void)flags;
    if (!is_valid_format(*desc))
        return cudaErrorInvalidChannelDescriptor;
    *array = allocate(1, sizeof **array);
    (*array)->texel = *desc;
    return cudaMalloc3D(&(*array)->memory,
                        (struct cudaExtent){width * texel_bytes(*desc), height + !height, 1});
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    const cudaError_t error = cudaFree(array != NULL ? array->memory.ptr : NULL);

    free(array);
    return error;
}

/** A position's `x` is in bytes. */
static box_side side_at(struct cudaPitchedPtr memory, struct cudaPos at)
{
    const size_t slice = memory.pitch * memory.ysize;

    return (box_side){(void *)((uintptr_t)memory.ptr + at.z * slice + at.y * memory.pitch + at.x),
                      memory.pitch, slice};
}

/** Where an array takes part, its positions and the width are in texels. */
static transfer box(const struct cudaMemcpy3DParms *p)
{
    const size_t to_unit = p->dstArray != NULL ? texel_bytes(p->dstArray->texel) : 1;
    const size_t from_unit = p->srcArray != NULL ? texel_bytes(p->srcArray->texel) : 1;

    return (transfer){
        .to = side_at(p->dstArray != NULL ? p->dstArray->memory : p->dstPtr,
                      (struct cudaPos){p->dstPos.x * to_unit, p->dstPos.y, p->dstPos.z}),
        .from = side_at(p->srcArray != NULL ? p->srcArray->memory : p->srcPtr,
                        (struct cudaPos){p->srcPos.x * from_unit, p->srcPos.y, p->srcPos.z}),
        {p->extent.width * (p->dstArray != NULL ? to_unit : from_unit), p->extent.height,
         p->extent.depth},
        p->kind};
}

static transfer filled_box(struct cudaPitchedPtr to, int value, struct cudaExtent size)
{
    return (transfer){
        .to = side_at(to, (struct cudaPos){0}), .size = size, .is_fill = true, .fill_value = value};
}

static transfer to_array(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                         size_t width, size_t height, direction kind)
{
    return (transfer){
        .to = side_at(to->memory, (struct cudaPos){x, y}), {from, pitch}, {width, height, 1}, kind};
}

static transfer from_array(void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                           size_t width, size_t height, direction kind)
{
    return (transfer){
        .to = {to, pitch}, side_at(from->memory, (struct cudaPos){x, y}), {width, height, 1}, kind};
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *p)
{
    return submit(__func__, box(p));
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *p, cudaStream_t in)
{
    return submit_async(__func__, box(p), in);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent)
{
    return submit(__func__, filled_box(pitchedDevPtr, value, extent));
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pitchedDevPtr, int value,
                              struct cudaExtent extent, cudaStream_t in)
{
    return submit_async(__func__, filled_box(pitchedDevPtr, value, extent), in);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t x, size_t y, const void *src, size_t spitch,
                                size_t width, size_t height, direction kind)
{
    return submit(__func__, to_array(dst, x, y, src, spitch, width, height, kind));
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void *src,
                                     size_t spitch, size_t width, size_t height, direction kind,
                                     cudaStream_t in)
{
    return submit_async(__func__, to_array(dst, x, y, src, spitch, width, height, kind), in);
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch, cudaArray_const_t src, size_t x,
                                  size_t y, size_t width, size_t height, direction kind)
{
    return submit(__func__, from_array(dst, dpitch, src, x, y, width, height, kind));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dpitch, cudaArray_const_t src, size_t x,
                                       size_t y, size_t width, size_t height, direction kind,
                                       cudaStream_t in)
{
    return submit_async(__func__, from_array(dst, dpitch, src, x, y, width, height, kind), in);
}

/** Its bytes run on from one row into the next. */
cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t x, size_t y, const void *src, size_t count,
                              direction kind)
{
    const size_t row_bytes = dst->memory.xsize;
    cudaError_t error = x < row_bytes ? sticky_error() : record(cudaErrorInvalidValue);

    for (size_t done = 0, width; done < count && error == cudaSuccess; done += width, x = 0, y++) {
        width = count - done < row_bytes - x ? count - done : row_bytes - x;
        error =
            submit(__func__, to_array(dst, x, y, (const char *)src + done, width, width, 1, kind));
    }
    return error;
}

/** Where a texture's texels are. Its `size[0]` is still in bytes. */
static texture picture_of(const struct cudaResourceDesc *r, struct cudaChannelFormatDesc *texel)
{
    if (r->resType == cudaResourceTypeLinear) {
        *texel = r->res.linear.desc;
        return (texture){
            true, true, (uint64_t)r->res.linear.devPtr, {r->res.linear.sizeInBytes, 1}};
    }

    const bool is_array = r->resType != cudaResourceTypePitch2D;
    *texel = is_array ? r->res.array.array->texel : r->res.pitch2D.desc;

    const struct cudaPitchedPtr memory =
        is_array ? r->res.array.array->memory
                 : (struct cudaPitchedPtr){r->res.pitch2D.devPtr, r->res.pitch2D.pitchInBytes,
                                           r->res.pitch2D.width * texel_bytes(*texel),
                                           r->res.pitch2D.height};
    return (texture){true, false, (uint64_t)memory.ptr, {memory.xsize, memory.ysize}, memory.pitch};
}

static void set_sampling(texture *t, const struct cudaTextureDesc *rules)
{
    t->normalises_integers = rules->readMode != cudaReadModeElementType;
    if (t->is_linear_memory)
        return;
    t->edges[0] = (edge_rule)rules->addressMode[0];
    t->edges[1] = (edge_rule)rules->addressMode[1];
    memcpy(t->border_colour, rules->borderColor, sizeof t->border_colour);
    t->has_normalised_coordinates = rules->normalizedCoords;
    t->filters = rules->filterMode == cudaFilterModeLinear;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *pTexObject,
                                    const struct cudaResourceDesc *pResDesc,
                                    const struct cudaTextureDesc *pTexDesc,
                                    const struct cudaResourceViewDesc *pResViewDesc)
{
    LOCK_SIMULATOR();
    if (pResDesc->resType == cudaResourceTypeMipmappedArray || pResViewDesc != NULL ||
        pTexDesc->sRGB)
        return REFUSE(cudaErrorNotSupported,
                      "the simulator does not have mipmaps, resource views or sRGB.");

    struct cudaChannelFormatDesc texel;
    texture t = picture_of(pResDesc, &texel);
    if (!is_valid_format(texel))
        return cudaErrorInvalidChannelDescriptor;
    t.texel_bytes = texel_bytes(texel);
    t.size[0] /= t.texel_bytes;
    t.channel_type = (ptx_type){texel.f == cudaChannelFormatKindSigned     ? SIGNED
                                : texel.f == cudaChannelFormatKindUnsigned ? UNSIGNED
                                : texel.x == 16                            ? F16
                                                                           : F32,
                                texel.x};
    set_sampling(&t, pTexDesc);
    if (t.size[0] == 0 || t.size[1] == 0)
        return REFUSE(cudaErrorInvalidValue, "a texture must have at least one texel.");
    *APPEND(runtime_device->textures.textures, runtime_device->textures.count) = t;
    *pTexObject = runtime_device->textures.count;
    return sticky_error();
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject)
{
    LOCK_SIMULATOR();
    texture *t = texture_find(&runtime_device->textures, texObject);

    if (t != NULL)
        t->exists = false;
    return sticky_error();
}
