"""How tensors lie in memory. The code of this module is in layouts_module.c."""

from torch import Tensor

def describe(tensors: tuple[Tensor | None, ...], /) -> bytes | None:
    """Bytes that are equal for tensors with equal shapes, strides, types and devices.

    The answer is None unless each tensor is *plain*: of no subclass, and with its values in memory.
    """
