/**
 * @file
 * A vector over several ranks: a local transform, an all-to-all, and the stages that are left.
 */
#include "fwt_mpi.h"

#include "all_to_all.h"
#include "device.h"
#include "intermediate.h"

#include <string.h>

typedef struct {
    /**
     * The request for this rank's shard. It must be first: run_on_device() casts it to a `call`.
     */
    request local;
    size_t length;
    fwt_mpi_options options;
    exchange exchange;
    bool has_reached_device;
} call;

static bool is_power_of_two(size_t count)
{
    return count > 0 && (count & (count - 1)) == 0;
}

/** Each rank must have a piece for every other. */
static bool can_spread(size_t length, int ranks)
{
    return ranks > 0 && is_power_of_two(ranks) && length / ranks >= (size_t)ranks;
}

static fwt_options on_one_gpu(const call *c, double scale, size_t inner)
{
    fwt_options options = FWT_DEFAULT_OPTIONS;

    options.type = c->options.type;
    options.stream = c->options.stream;
    options.scale = scale;
    options.inner = inner;
    return options;
}

/**
 * Transforms the shard on this rank's GPU. It waits for the result, so that a kernel's fault is
 * included when the ranks agree on a status.
 */
static fwt_status run_stages(const call *c, const void *input, size_t length, size_t inner,
                             intermediate from, intermediate to)
{
    const fwt_options options = on_one_gpu(c, to.factor / from.factor, inner);
    fwt_status status = fwt_transform_with_headroom(input, c->local.output, length, &options,
                                                    from.headroom, to.headroom);

    if (status == FWT_SUCCESS)
        status = status_of(cudaStreamSynchronize(options.stream));
    return fwt_agree(&c->exchange.ranks, status);
}

static fwt_status transform(call *c)
{
    const size_t ranks = c->exchange.ranks.count, shard = c->length / ranks, piece = shard / ranks;
    const intermediate start = {1}, end = {c->options.scale};

    if (ranks == 1)
        return run_stages(c, c->local.input, shard, 1, start, end);

    const intermediate sent = fwt_intermediate(&c->local, c->local.n, bits_for(ranks));
    fwt_status status = run_stages(c, c->local.input, shard, 1, start, sent);
    if (status == FWT_SUCCESS)
        status = fwt_all_to_all(&c->exchange);
    if (status == FWT_SUCCESS) // The shard is a matrix with a row from each rank: do its columns.
        status = run_stages(c, c->local.output, ranks, piece, sent, end);
    if (status == FWT_SUCCESS && c->options.order == FWT_MPI_NATURAL)
        status = fwt_all_to_all(&c->exchange);
    return status;
}

static bool is_same_call_everywhere(const call *c)
{
    const fwt_mpi_options *o = &c->options;
    uint64_t values[] = {0, c->length, o->type, o->order, o->chunk_bytes};

    memcpy(&values[0], &o->scale, sizeof o->scale);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (!fwt_is_same_everywhere(&c->exchange.ranks, values[i]))
            return false;
    return true;
}

static fwt_status run_on_device(int device, const request *local)
{
    call *c = (call *)local;
    exchange *e = &c->exchange;

    (void)device;
    c->has_reached_device = true;
    e->stream = local->stream;
    e->shard = local->output;
    e->piece_bytes = local->length / e->ranks.count * local->inner * local->scalar_bytes;

    fwt_status status = fwt_agree(&e->ranks, status_of(fwt_open_exchange(e, &c->options)));
    if (status == FWT_SUCCESS)
        status = is_same_call_everywhere(c) ? transform(c) : FWT_RANKS_DISAGREE;
    fwt_close_exchange(e);
    return status;
}

/** Checks the arguments, as far as this rank can without asking the other ranks. */
static fwt_status check(call *c, const void *input, void *output, const fwt_mpi_options *given)
{
    const int ranks = c->exchange.ranks.count;

    if (given != NULL && given->struct_size != sizeof *given)
        return FWT_BAD_OPTIONS;
    c->options = given != NULL ? *given : (fwt_mpi_options)FWT_MPI_DEFAULT_OPTIONS;
    if ((unsigned)c->options.order > FWT_MPI_SWAPPED ||
        (unsigned)c->options.memory > FWT_MPI_DEVICE)
        return FWT_BAD_OPTIONS;
    if (!is_power_of_two(c->length))
        return FWT_BAD_LENGTH;
    if (!can_spread(c->length, ranks))
        return FWT_BAD_COMMUNICATOR;

    const fwt_options options = on_one_gpu(c, c->options.scale, 1);
    return fwt_check(input, output, c->length / ranks, 1, &options, &c->local);
}

fwt_status fwt_mpi_transform(const void *input, void *output, size_t length, MPI_Comm comm,
                             const fwt_mpi_options *options)
{
    call c = {.length = length};

    if (!fwt_join(comm, &c.exchange.ranks))
        return FWT_BAD_COMMUNICATOR;

    fwt_status status = check(&c, input, output, options);
    if (status == FWT_SUCCESS)
        status = fwt_on_its_device(&c.local, run_on_device);
    // If this rank failed early, the other ranks are waiting for it at the first fwt_agree() of
    // run_on_device().
    if (!c.has_reached_device)
        status = fwt_agree(&c.exchange.ranks, status);
    if (status == FWT_SUCCESS && c.options.report != NULL)
        *c.options.report = c.exchange.report;
    return status;
}

size_t fwt_mpi_swap_bits(size_t index, size_t length, int ranks)
{
    if (!is_power_of_two(length) || !can_spread(length, ranks))
        return index;

    const size_t shard = length / ranks, piece = shard / ranks;
    const size_t rank = index / shard, piece_number = index % shard / piece;
    return piece_number * shard + rank * piece + index % piece;
}
