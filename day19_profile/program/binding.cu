/**
 * @file
 * Makes `zero_mean` an operator of PyTorch. `from_torch.py` builds this file and tests it.
 */
#include "zero_mean.cuh"

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

static at::Tensor zero_mean_of_tensor(const at::Tensor &x)
{
    TORCH_CHECK(x.is_cuda(), "x must be on a GPU, and is on ", x.device());
    TORCH_CHECK(x.scalar_type() == at::kFloat, "x must be float32, and is ", x.scalar_type());
    TORCH_CHECK(x.is_contiguous(), "x must be contiguous: pass x.contiguous()");
    TORCH_CHECK(!x.requires_grad(), "zero_mean has no gradient: pass x.detach()");

    const c10::cuda::CUDAGuard on_card_of_x(x.device());
    const at::Tensor y = at::empty(x.sizes(), x.options());
    if (x.numel() == 0)
        return y; // A launch of no blocks would be an error.

    const at::Tensor sum = at::empty({1}, x.options());
    zero_mean_job job;
    job.x = x.data_ptr<float>();
    job.y = y.data_ptr<float>();
    job.sum = sum.data_ptr<float>();
    job.count = x.numel();
    job.stream = c10::cuda::getCurrentCUDAStream();
    C10_CUDA_CHECK(choose_blocks(job.count, &job.blocks));
    C10_CUDA_CHECK(zero_mean(job));
    return y;
}

TORCH_LIBRARY(mine, library)
{
    library.def("zero_mean(Tensor x) -> Tensor", zero_mean_of_tensor);
}
