#include "sim/machine/bad_address.h"

#include "sim/machine/bad_pointer.h"
#include "sim/machine/provenance.h"
#include "sim/machine/report.h"

static int64_t offset_of(const bad_access *a)
{
    return (int64_t)(a->address - a->near->address);
}

static _Noreturn void report_stray_pointer(const bad_access *a, const char *what)
{
    const launch *l = a->warp->block->launch;
    const uint64_t window = window_of(a->address);

    if (window == 0 && is_from_null_pointer(l, a->in, a->address))
        fault(a->warp, a->in, a->lane, SIM_ILLEGAL_ADDRESS, "null pointer: %s at address %#lx.%s",
              what, a->address, null_pointer_cause(l, a->in));
    if (a->address >> HOST_ADDRESS_BITS == 0)
        fault(a->warp, a->in, a->lane, SIM_ILLEGAL_ADDRESS,
              "host pointer: %s at %#lx, which is not device memory.%s", what, a->address,
              host_pointer_cause(l, a->in, a->address));
    end_launch_if_explained(a->warp, a->in, SIM_ILLEGAL_ADDRESS);
    fault(a->warp, a->in, a->lane, SIM_ILLEGAL_ADDRESS, "out of bounds: %s far outside every %s.",
          what, window == SHARED_WINDOW ? "shared array" : "allocation");
}

static const char *cause_in_dynamic_shared(const bad_access *a)
{
    const launch_config *config = &a->warp->block->launch->config;
    const size_t given = a->near->bytes;

    if (given == 0)
        return "\nThe launch gives this memory no size. Pass its size in bytes as the third "
               "argument: <<<blocks, threads, bytes>>>.";
    if (a->bytes > 1 &&
        (given == volume(config->block_size) || has_argument_of_value(config, given)))
        return format(
            "\nThe launch's third argument, %zu, is also a number of threads or elements. "
            "It must be in bytes: multiply it by the size of an element.",
            given);
    return format("\nThat size is the launch's third argument, and this access needs it to be at "
                  "least %ld bytes.",
                  offset_of(a) + a->bytes);
}

static const char *cause_in_async_work(const bad_access *a)
{
    if (a->in->is_matrix)
        return "\nCheck the descriptor's address and its two offsets, which it holds in units of "
               "16 "
               "bytes, and the instruction's shape.";
    if (a->in->vector_length == 0)
        return "\nCheck the copy's size, which is in bytes.";
    return a->near->shared_by != NULL
               ? "\nThe tile must hold the tensor map's whole box."
               : "\nTMA keeps within the tensor that its map describes, so that is larger than the "
                 "array. Check the map's sizes, the first of which is along a row, and its "
                 "strides.";
}

/** Why an access lies beyond the end of its array, or else how far beyond. */
static const char *cause_of_overrun(const bad_access *a)
{
    const block *b = a->warp->block;
    const launch_config *config = &b->launch->config;
    const extent *e = a->near;
    const uint64_t element = (uint64_t)offset_of(a) / a->bytes, count = e->bytes / a->bytes;
    const uint64_t blocks = e->shared_by != NULL ? 1 : volume(config->grid_size);
    const uint64_t per_block = volume(config->block_size);
    const uint64_t thread = b->number % blocks * per_block + a->warp->index * WARP_SIZE + a->lane;

    if (a->in->is_async && (e->shared_by == NULL || e->symbol.length > 0))
        return cause_in_async_work(a);
    if (e->shared_by != NULL && e->symbol.length == 0)
        return cause_in_dynamic_shared(a);
    if (e->allocation != NULL && e->allocation->pitch > 0)
        return format("\nThat would be in row %lu, and the last row is %zu.",
                      (uint64_t)offset_of(a) / e->allocation->pitch,
                      e->bytes / e->allocation->pitch - 1);
    if (e->allocation != NULL && e->allocation->role == NULL && e->symbol.length == 0 &&
        a->bytes > 1 && element < e->bytes && has_argument_of_value(config, e->bytes))
        return format(
            "\nThe kernel is given the number %zu too. If that counts elements, the "
            "allocation is too small: its size is in bytes, so multiply it by the size of "
            "an element.",
            e->bytes);
    if (offset_of(a) < (int64_t)e->bytes)
        return format("\nOnly the first %ld of those bytes lie in the array.",
                      (int64_t)e->bytes - offset_of(a));
    if (element == thread && element > 0 && e->lane_stride == 0)
        return format("\nThe index is the thread's number, and there are %lu threads for %lu "
                      "element%s. Threads from number %lu on must leave this array alone.",
                      blocks * per_block, count, count == 1 ? "" : "s", count);
    if (element > INT32_MAX && element <= UINT32_MAX)
        return format(
            "\nIn elements of that size, the index is %lu, which is what %d becomes in an "
            "unsigned int.",
            element, (int32_t)element);
    if (count == 0)
        return "";
    return format("\nIn elements of that size, the index is %lu, and the last valid one is %lu.",
                  element, count - 1);
}

/** Whether the access follows a pointer to local memory that it has read from another memory. */
static bool has_foreign_local_pointer(const bad_access *a)
{
    const instruction *load = load_of_pointer(a->warp->block->launch->config.program, a->in);

    return window_of(a->address) == LOCAL_WINDOW && load != NULL &&
           (load->space == GLOBAL || load->space == SHARED);
}

void report_bad_access(const bad_access *a)
{
    const extent *e = a->near;
    const int64_t offset = offset_of(a);
    const char *what = format("this %s %u byte%s", a->verb, a->bytes, a->bytes == 1 ? "" : "s");

    if (e->kind == NULL)
        report_stray_pointer(a, what);
    if (has_foreign_local_pointer(a) && e->bytes == 0)
        fault(a->warp, a->in, a->lane, SIM_ILLEGAL_ADDRESS,
              "%s of another thread's local memory.%s", what, foreign_local_pointer_cause);
    if (e->data == NULL && e->shared_by != NULL)
        fault(a->warp, a->in, a->lane, SIM_ILLEGAL_ADDRESS,
              "%s of the shared memory of a block that has ended.\nEnd the kernel with a "
              "cluster.sync().",
              what);
    // An undefined index has all its bits set, so it is negative or nearly 2^32.
    if (offset < 0 || offset / a->bytes > INT32_MAX)
        end_launch_if_explained(a->warp, a->in, SIM_ILLEGAL_ADDRESS);

    const char *history = allocation_history(e->allocation);
    if (e->data == NULL)
        fault(a->warp, a->in, a->lane, SIM_ILLEGAL_ADDRESS, "%s of memory that has been freed.%s",
              what, history);
    if (offset < 0 || (uint64_t)offset + a->bytes > e->bytes)
        fault(a->warp, a->in, a->lane, SIM_ILLEGAL_ADDRESS,
              "out of bounds: %s at %s, which has %zu bytes.%s%s", what,
              extent_place(e, a->address), e->bytes,
              offset < 0 ? format("\nIn elements of that size, the index is %ld.",
                                  offset / (int64_t)a->bytes)
                         : cause_of_overrun(a),
              history);
    fault(a->warp, a->in, a->lane, SIM_MISALIGNED_ADDRESS,
          "misaligned: %s at %s.\nThe address of such an access must be a multiple of %u.%s", what,
          extent_place(e, a->address), a->bytes, history);
}
