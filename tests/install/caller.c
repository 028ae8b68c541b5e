/**
 * @file
 * A program outside the course. With `-DWITH_CUDA` it also transforms a vector.
 */
#include <fwt.h>
#include <stdio.h>

#ifdef WITH_CUDA
#include <cuda_runtime_api.h>

static int transforms(void)
{
    float values[4] = {1, 2, 3, 5};
    void *x = NULL;

    cudaMalloc(&x, sizeof values);
    cudaMemcpy(x, values, sizeof values, cudaMemcpyHostToDevice);
    puts(fwt_status_message(fwt_transform(x, x, 4, 1, NULL)));
    cudaMemcpy(values, x, sizeof values, cudaMemcpyDeviceToHost);
    return values[0] == 11 && values[1] == -3 && values[2] == -5 && values[3] == 1;
}
#else
#define transforms() 1
#endif

int main(void)
{
    const fwt_status status = fwt_transform(NULL, NULL, 12, 1, NULL);

    puts(fwt_status_message(status));
    return status == FWT_BAD_LENGTH && transforms() ? 0 : 1;
}
