"""The names of that package's extension module, which some callers import directly."""

from fwt_cuda import compat

fast_hadamard_transform = compat.hadamard_transform
fast_hadamard_transform_12N = compat.hadamard_transform_12N
fast_hadamard_transform_20N = compat.hadamard_transform_20N
fast_hadamard_transform_28N = compat.hadamard_transform_28N
fast_hadamard_transform_40N = compat.hadamard_transform_40N
