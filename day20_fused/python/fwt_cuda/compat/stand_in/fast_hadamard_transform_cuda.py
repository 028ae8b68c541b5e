"""The names of fast-hadamard-transform's extension module, which some callers import directly."""

from fwt_cuda import compat

globals().update(vars(compat.fast_hadamard_transform_cuda))
