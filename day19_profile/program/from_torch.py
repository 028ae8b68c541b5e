"""Builds binding.cu, and tests the operator that it adds to PyTorch."""

import sys
from pathlib import Path

import torch
from torch.utils.cpp_extension import load


def verify(x: torch.Tensor, y: torch.Tensor) -> None:
    wanted = x.double() - x.double().mean()
    torch.testing.assert_close(y, wanted.float(), rtol=0, atol=1e-4)


def expect_refusal(x: torch.Tensor, reason: str) -> None:
    try:
        torch.ops.mine.zero_mean(x)
    except RuntimeError as error:
        if reason not in str(error):
            raise
        print("refused:", error)
    else:
        sys.exit(f"wrong: the operator took a tensor that it should refuse ({reason})")


def check_in_a_graph() -> None:
    """PyTorch captures a stream of its own, so the graph lacks work that went to any other."""
    x = torch.zeros(1000, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = torch.ops.mine.zero_mean(x)
    x.uniform_(1, 2)
    graph.replay()
    verify(x, y)
    print("right: in a graph")


def main() -> None:
    source = Path(__file__).with_name("binding.cu")
    load(name="mine", sources=[str(source)], is_python_module=False)

    expect_refusal(torch.ones(4), "GPU")
    if not torch.cuda.is_available():
        sys.exit("The operator is built, but there is no GPU to run it on.")
    expect_refusal(torch.ones(4, device="cuda", dtype=torch.float64), "float32")
    expect_refusal(torch.ones(8, device="cuda")[::2], "contiguous")
    expect_refusal(torch.ones(4, device="cuda", requires_grad=True), "gradient")

    torch.manual_seed(0)
    for shape in [(0,), (1,), (257,), (3, 1000), (1 << 22,)]:
        x = 1 + torch.rand(shape, device="cuda")
        verify(x, torch.ops.mine.zero_mean(x))
        print("right:", shape)
    check_in_a_graph()


if __name__ == "__main__":
    main()
