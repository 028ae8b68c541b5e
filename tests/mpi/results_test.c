/**
 * @file
 * The ranks together get what one GPU gets, and send no more than they must.
 */
#include "../support/device_array.h"
#include "harness.h"
#include "host/memory.h"
#include "step/backend.h"
#include "verify/random.h"
#include "verify/scalars.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int n;
    fwt_mpi_options options;
    bool is_in_place;
    double constant; /**< If not 0, every input of rank 0 is this, and the others are 0. */
    double range;    /**< Of random floats. */
    MPI_Comm comm;
} trial;

static trial trial_of(int n, fwt_type type, fwt_mpi_order order)
{
    trial t = {n, FWT_MPI_DEFAULT_OPTIONS, .range = 1, .comm = MPI_COMM_WORLD};

    t.options.type = type;
    t.options.order = order;
    t.options.scale = facts_of((element_type)type).is_integer ? 1 : 0.9 * pow(2, -0.5 * n);
    return t;
}

/** Bit by bit, so that it shares nothing with fwt_mpi_swap_bits(). */
static size_t swapped(size_t index, int n, int rank_bits)
{
    for (int high = n - rank_bits; high < n; high++)
        if ((index >> high & 1) != (index >> (high - rank_bits) & 1))
            index ^= (size_t)1 << high | (size_t)1 << (high - rank_bits);
    return index;
}

static char *whole_input(const trial *t)
{
    const element_type type = (element_type)t->options.type;
    const size_t scalars = facts_of(type).scalars << t->n;
    char *x = allocate(scalars, facts_of(type).scalar_bytes);

    random_fill(&(recipe){type, t->n, 0, facts_of(type).is_integer ? 1e9 : t->range}, x, scalars);
    for (size_t i = 0; i < scalars && t->constant != 0; i++)
        scalar_set(type, x, i, i < scalars / rank_count ? t->constant : 0);
    return x;
}

static void transform_on_one_gpu(const trial *t, char *x)
{
    const size_t bytes = bytes_of((element_type)t->options.type) << t->n;
    fwt_options options = FWT_DEFAULT_OPTIONS;
    void *on_device = to_device(x, bytes);

    options.type = t->options.type;
    options.scale = t->options.scale;

    const fwt_status status = fwt_transform(on_device, on_device, (size_t)1 << t->n, 1, &options);
    EXPECT(status == FWT_SUCCESS, "%s", fwt_status_message(status));
    from_device(x, on_device, bytes);
}

static void compare(const trial *t, const char *shard, const char *whole, int rank, int ranks)
{
    const element_type type = (element_type)t->options.type;
    const type_facts facts = facts_of(type);
    const size_t length = (size_t)1 << t->n, count = length / ranks;
    double sums[2] = {0}; // Of the squares of the errors, and of the results.
    bool is_identical = true, finds_places = true;

    for (size_t i = 0; i < count; i++) {
        const size_t place = rank * count + i, other = swapped(place, t->n, __builtin_ctz(ranks));
        const size_t index = t->options.order == FWT_MPI_SWAPPED ? other : place;

        finds_places &= fwt_mpi_swap_bits(place, length, ranks) == other;
        is_identical &=
            memcmp(shard + i * bytes_of(type), whole + index * bytes_of(type), bytes_of(type)) == 0;
        for (size_t part = 0; part < facts.scalars; part++) {
            const double wanted = scalar_get(type, whole, index * facts.scalars + part);

            sums[0] += pow(scalar_get(type, shard, i * facts.scalars + part) - wanted, 2);
            sums[1] += wanted * wanted;
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, t->comm);

    // Each side rounds once for each stage, or with 16 bits once for each pass.
    const double error = sqrt(sums[0] / sums[1]);
    const double bound = ldexp(facts.scalar_bytes == 2 ? 2 : t->n + 1, -facts.digits);
    EXPECT(finds_places, "N = %d", t->n);
    EXPECT(facts.is_integer ? is_identical : error <= bound, "%s, N = %d: %g", facts.name, t->n,
           error);
}

static void check_traffic(const trial *t, const fwt_mpi_report *report, size_t shard_bytes,
                          int ranks)
{
    const size_t exchanges = t->options.order == FWT_MPI_SWAPPED ? 1 : 2;
    const size_t chunk = t->options.chunk_bytes > 0 ? t->options.chunk_bytes : 32 << 20;
    const traffic seen = seen_traffic;

    EXPECT(seen.bytes_to_others == exchanges * shard_bytes / ranks * (ranks - 1), "%zu",
           seen.bytes_to_others);
    EXPECT(report->bytes_sent == seen.bytes_to_others, "%zu", report->bytes_sent);
    EXPECT(seen.largest_chunk <= (chunk > (size_t)ranks ? chunk : (size_t)ranks), "%zu",
           seen.largest_chunk);
    EXPECT(report->buffer_bytes == 2 * seen.largest_chunk, "%zu", report->buffer_bytes);
    EXPECT(t->options.memory == FWT_MPI_ASK || report->memory == t->options.memory, "%d",
           report->memory);
    EXPECT(seen.calls_with_device_memory == (report->memory == FWT_MPI_DEVICE ? seen.calls : 0),
           "%zu", seen.calls_with_device_memory);
}

static fwt_mpi_report run(trial t)
{
    int rank, ranks;
    MPI_Comm_rank(t.comm, &rank);
    MPI_Comm_size(t.comm, &ranks);

    const size_t bytes = (bytes_of((element_type)t.options.type) << t.n) / ranks;
    char *whole = whole_input(&t), *shard = allocate(bytes, 1);
    void *x = to_device(whole + rank * bytes, bytes);
    void *y = t.is_in_place ? x : to_device(shard, bytes);
    fwt_mpi_report report = {0};

    // A copy from pageable memory may still be under way, and the trial's stream may not wait for
    // it.
    CUDA_CHECK(cudaDeviceSynchronize());
    t.options.report = &report;
    seen_traffic = (traffic){0};

    const fwt_status status = fwt_mpi_transform(x, y, (size_t)1 << t.n, t.comm, &t.options);
    EXPECT(status == FWT_SUCCESS, "N = %d: %s", t.n, fwt_status_message(status));
    check_traffic(&t, &report, bytes, ranks);
    if (!t.is_in_place) {
        from_device(shard, x, bytes);
        EXPECT(memcmp(shard, whole + rank * bytes, bytes) == 0, "the input has changed");
    }
    from_device(shard, y, bytes);
    transform_on_one_gpu(&t, whole);
    compare(&t, shard, whole, rank, ranks);
    free(whole);
    free(shard);
    return report;
}

static void every_type_and_order(void)
{
    const int shortest = 2 * __builtin_ctz(rank_count);

    for (fwt_type type = FWT_FLOAT32; type <= FWT_COMPLEX128; type++) {
        run(trial_of(shortest + (int)type % 3, type, FWT_MPI_NATURAL));
        run(trial_of(11, type, FWT_MPI_SWAPPED));
    }

    trial in_place = trial_of(backend_is_simulated ? 17 : 25, FWT_FLOAT32, FWT_MPI_NATURAL);
    in_place.is_in_place = true;

    const fwt_mpi_report report = run(in_place);
    if (my_rank == 0)
        printf("float32, N = %d, natural order: each rank sent %zu bytes, from %s memory\n",
               in_place.n, report.bytes_sent,
               report.memory == FWT_MPI_DEVICE ? "device" : "pinned");
}

static void chunks_of_any_size(void)
{
    // Less than a byte for each rank; shares that split an element; more than MPI can count.
    static const size_t chunks[] = {1, 100, (size_t)1 << 40};

    for (size_t i = 0; i < COUNT_OF(chunks); i++) {
        trial t = trial_of(i == 0 ? 6 : 9, FWT_INT32, i == 1 ? FWT_MPI_NATURAL : FWT_MPI_SWAPPED);

        t.options.chunk_bytes = chunks[i];
        run(t);
    }
}

static void either_memory_and_any_stream(void)
{
    trial t = trial_of(12, FWT_INT64, FWT_MPI_NATURAL);
    // On the simulator, spies.c plays an MPI that takes device memory.
    const bool takes_device = run(t).memory == FWT_MPI_DEVICE || backend_is_simulated;

    CUDA_CHECK(cudaStreamCreateWithFlags(&t.options.stream, cudaStreamNonBlocking));
    t.options.chunk_bytes = 2048;
    for (int on_device = 0; on_device <= 2; on_device++) { // No rank, every other one, all.
        t.options.memory =
            takes_device && my_rank % 2 < on_device ? FWT_MPI_DEVICE : FWT_MPI_PINNED;
        run(t);
    }
    CUDA_CHECK(cudaStreamDestroy(t.options.stream));
}

static void float16_does_not_overflow_between_the_passes(void)
{
    trial t = trial_of(12, FWT_FLOAT16, FWT_MPI_NATURAL);

    t.constant = 30000;
    t.options.scale = rank_count / 2048.0; // The results are 60000.
    run(t);
}

static void float16_does_not_underflow_between_the_passes(void)
{
    trial t = trial_of(12, FWT_FLOAT16, FWT_MPI_NATURAL);

    t.range = 0x1p-14;
    run(t);
}

static void the_callers_communicator_and_messages(void)
{
    trial t = trial_of(10, FWT_INT32, FWT_MPI_NATURAL);
    MPI_Request waiting;
    int rank, received = 0, sent = 42;

    // Two groups at once, each with its ranks the other way round.
    MPI_Comm_split(MPI_COMM_WORLD, my_rank % 2, -my_rank, &t.comm);
    MPI_Comm_rank(t.comm, &rank);
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, t.comm, &waiting);
    t.n += my_rank % 2;
    run(t);
    MPI_Send(&sent, 1, MPI_INT, rank, 0, t.comm);
    MPI_Wait(&waiting, MPI_STATUS_IGNORE);
    EXPECT(received == sent, "%d", received);
    MPI_Comm_free(&t.comm);
}

void test_results(void)
{
    every_type_and_order();
    chunks_of_any_size();
    either_memory_and_any_stream();
    float16_does_not_overflow_between_the_passes();
    float16_does_not_underflow_between_the_passes();
    the_callers_communicator_and_messages();
}
