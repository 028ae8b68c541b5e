/**
 * @file
 * A program with three bugs in its kernel, for NVIDIA's tools to find. The host's code is right.
 *
 * Each block should reverse its segment of 256 elements, and multiply the element that lands at
 * place t by the fraction t/256. Elements past the end of the input count as 0.
 */
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 256, COUNT = 1000 };

__global__ void reverse_and_fade(const float *x, float *y, unsigned count)
{
    __shared__ float tile[THREADS];
    const unsigned t = threadIdx.x, i = blockIdx.x * THREADS + t;

    tile[t] = i < count ? x[i] : 0.0f;

    const float value = tile[THREADS - 1 - t];
    const float weight = t / THREADS;
    if (i <= count)
        y[i] = weight * value;
}

#define CUDA_CHECK(call) cuda_check((call), __LINE__)

static void cuda_check(cudaError_t error, int line)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(error));
        exit(1);
    }
}

int main(void)
{
    float x[COUNT], y[COUNT], *device_x, *device_y;

    for (int i = 0; i < COUNT; i++)
        x[i] = i;
    CUDA_CHECK(cudaMalloc(&device_x, sizeof x));
    CUDA_CHECK(cudaMalloc(&device_y, sizeof y));
    CUDA_CHECK(cudaMemcpy(device_x, x, sizeof x, cudaMemcpyHostToDevice));
    reverse_and_fade<<<(COUNT + THREADS - 1) / THREADS, THREADS>>>(device_x, device_y, COUNT);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(y, device_y, sizeof y, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device_x));
    CUDA_CHECK(cudaFree(device_y));

    for (int i = 0; i < COUNT; i++) {
        const int place = i % THREADS, from = i - place + (THREADS - 1 - place);
        const float wanted = from < COUNT ? x[from] * place / THREADS : 0.0f;

        if (y[i] != wanted) { // These products are exact in a float.
            fprintf(stderr, "wrong: y[%d] is %g, not %g\n", i, y[i], wanted);
            return 1;
        }
    }
    puts("right");
    return 0;
}
