/**
 * @file
 * cuRAND's generators on the host's side, as far as programs use them to fill their input.
 *
 * The numbers have the distribution that is asked for and follow the seed, but are not cuRAND's.
 * The functions that a kernel calls are in its header, and so run as they are.
 */
#include "host/memory.h"
#include "sim/public/sim.h"
#include "sim/runtime/transfer.h"

#include <math.h>
#include <stdlib.h>

typedef enum { SUCCESS = 0, NOT_INITIALIZED = 101, LAUNCH_FAILURE = 201 } status;

typedef enum { BITS, UNIFORM, NORMAL } distribution;

typedef struct {
    uint64_t seed, offset;
    cudaStream_t stream;
} generator;

/** Each number is a hash of the seed and of its own position. */
static uint64_t next_bits(generator *g)
{
    uint64_t bits = g->seed * 0xd1342543de82ef95 + ++g->offset * 0x9e3779b97f4a7c15;

    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

/** Above 0, and up to 1. */
static double next_uniform(generator *g)
{
    return (double)((next_bits(g) >> 11) + 1) * 0x1p-53;
}

static double next_normal(generator *g)
{
    const double radius = sqrt(-2 * log(next_uniform(g)));

    return radius * cos(2 * M_PI * next_uniform(g));
}

static status generate(const char *call, generator *g, void *out, size_t count, size_t bytes,
                       distribution wanted, double mean, double deviation)
{
    LOCK_SIMULATOR();
    if (g == NULL)
        return NOT_INITIALIZED;

    const stream *s = stream_find(g->stream);
    if (s == NULL || s->capture.graph != NULL)
        sim_refuse("cuRAND in a stream that is being captured");
    report_note(runtime_device, (location){0},
                "cuRAND's calls from the host give other numbers here than on a GPU.");

    void *numbers = allocate(count, bytes);
    for (size_t i = 0; i < count; i++) {
        if (wanted == BITS) {
            ((uint32_t *)numbers)[i] = (uint32_t)next_bits(g);
            continue;
        }

        const double value =
            wanted == UNIFORM ? next_uniform(g) : mean + deviation * next_normal(g);
        if (bytes == sizeof(float))
            ((float *)numbers)[i] = (float)value;
        else
            ((double *)numbers)[i] = value;
    }

    const size_t total = count * bytes;
    const cudaError_t error = submit_async(
        call, (transfer){.to = {out, total}, {numbers, total}, {total, 1, 1}, cudaMemcpyDefault},
        g->stream);
    free(numbers);
    return error == cudaSuccess ? SUCCESS : LAUNCH_FAILURE;
}

status curandCreateGenerator(generator **g, int kind)
{
    enum { FIRST_QUASIRANDOM = 200 };

    if (kind >= FIRST_QUASIRANDOM)
        sim_refuse("cuRAND's quasirandom generators");
    *g = allocate(1, sizeof **g);
    return SUCCESS;
}
__typeof__(curandCreateGenerator) curandCreateGeneratorHost
    __attribute__((alias("curandCreateGenerator")));

status curandDestroyGenerator(generator *g)
{
    free(g);
    return SUCCESS;
}

status curandSetPseudoRandomGeneratorSeed(generator *g, uint64_t seed)
{
    *g = (generator){seed, 0, g->stream};
    return SUCCESS;
}

status curandSetGeneratorOffset(generator *g, uint64_t offset)
{
    g->offset = offset;
    return SUCCESS;
}

status curandSetStream(generator *g, cudaStream_t in)
{
    g->stream = in;
    return SUCCESS;
}

status curandGenerate(generator *g, unsigned *out, size_t count)
{
    return generate(__func__, g, out, count, sizeof *out, BITS, 0, 0);
}

status curandGenerateUniform(generator *g, float *out, size_t count)
{
    return generate(__func__, g, out, count, sizeof *out, UNIFORM, 0, 0);
}

status curandGenerateUniformDouble(generator *g, double *out, size_t count)
{
    return generate(__func__, g, out, count, sizeof *out, UNIFORM, 0, 0);
}

status curandGenerateNormal(generator *g, float *out, size_t count, float mean, float deviation)
{
    return generate(__func__, g, out, count, sizeof *out, NORMAL, mean, deviation);
}

status curandGenerateNormalDouble(generator *g, double *out, size_t count, double mean,
                                  double deviation)
{
    return generate(__func__, g, out, count, sizeof *out, NORMAL, mean, deviation);
}
