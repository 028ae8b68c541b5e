#include "probe.cuh"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    const char *file;
    int line;
    probe *kernel;
};

static entry entries[256];
static int entry_count;

int register_probe(const char *file, int line, probe *kernel)
{
    entries[entry_count] = {file, line, kernel};
    return entry_count++;
}

static int in_source_order(const void *first, const void *second)
{
    const entry *a = (const entry *)first, *b = (const entry *)second;

    return strcmp(a->file, b->file) != 0 ? strcmp(a->file, b->file) : a->line - b->line;
}

int main()
{
    static float values[ELEMENTS];
    float *in, *out;

    for (unsigned i = 0; i < ELEMENTS; i++)
        values[i] = (i * i * 2654435761u) >> 27;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof values);
    qsort(entries, entry_count, sizeof *entries, in_source_order);
    for (int i = 0; i < entry_count; i++)
        entries[i].kernel<<<BLOCKS, THREADS, 4096>>>(in, out, 1);
    cudaFree(in);
    cudaFree(out);

    const cudaError_t error = cudaGetLastError(); // Of any of the calls above.
    if (error != cudaSuccess)
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return error != cudaSuccess;
}
