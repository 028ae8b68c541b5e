/**
 * @file
 * What clangd reads before each CUDA file, in place of what nvcc includes unasked.
 *
 * clang has a header of its own for this, but each release of it knows only the toolkits that came
 * before it. This one leaves all declarations to the toolkit. Nothing is ever compiled with it.
 */
#pragma clang system_header

// The toolkit's headers declare what kernels can call only if they find these.
#define __CUDACC__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#define __NV_NO_HOST_COMPILER_CHECK 1
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

// nvcc lets a kernel call the C library's mathematics, `printf` and `assert`. The macro makes
// libstdc++ hand over the C library's own headers, since its C++ must stay the host's.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#pragma clang force_cuda_host_device begin
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#pragma clang force_cuda_host_device end
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#include <stdlib.h>

#include <cuda.h>
#include <cuda_runtime_api.h>

// nvcc reads a file twice, for the host and for the card. The runtime's calls above are as the host
// sees them, and all else is as the card sees it.
#define __CUDA_ARCH__ 900
#define __CUDA_ARCH_FEAT_SM90_ALL
#include <cuda_runtime.h>

// Older releases of clang know neither attribute, and would warn of each use.
#undef __grid_constant__
#undef __cluster_dims__
#define __grid_constant__
#define __cluster_dims__(...)

/** clang turns `<<<...>>>` into a call of this, or of the toolkit's `__cudaPushCallConfiguration`.
 */
extern "C" int cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                 cudaStream_t stream = 0);
