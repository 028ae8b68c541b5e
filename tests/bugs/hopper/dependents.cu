// Programmatic dependent launches, which may start before the kernel before them has ended.
#include "hopper.cuh"

static __global__ void produce(int *out)
{
    RUN("griddepcontrol.launch_dependents;" ::);
    out[T] = T;
}

template <bool Cured> __global__ void consume(int *out)
{
    if (Cured && T == 0)
        RUN("griddepcontrol.wait;" ::);
    __syncthreads();
    KEEP(out[T]); // ERROR dependent_launch_without_wait: Call cudaGridDependencySynchronize()
}

template <bool Cured> __global__ void overwrite(int *out)
{
    if (Cured)
        RUN("griddepcontrol.wait;" ::);
    out[T] = 0; // ERROR dependent_launch_that_overwrites: may still be using
    RUN("griddepcontrol.wait;" ::);
}

static void launch_early(void (*kernel)(int *))
{
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    const cudaLaunchConfig_t config = {1, 64, 0, NULL, &early, 1};

    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchKernelEx(&config, kernel, zeros);
}

BUG(dependent_launch_without_wait)
{
    produce<<<1, 64>>>(zeros);
    launch_early(VERSION(consume));
}

BUG(dependent_launch_that_overwrites)
{
    consume<true><<<1, 64>>>(zeros);
    launch_early(VERSION(overwrite));
}
