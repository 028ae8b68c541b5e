"""fwt.h for Python. The code of this module is in library_module.c."""

from torch import Tensor

MAX_ORDER: int
SCRATCH_BYTES: int
FAMILY_QUAROT: int
FAMILY_DAO: int
OVERLAP: int
UNSUPPORTED: int
TOO_LONG: int
CUDA_ERROR: int

def prepare(length: int, batch: int, **options: float) -> bytes:
    """Packs a call for `run`. The options are fields of fwt_options, and fwt_quantize's format."""

def run(call: bytes, scale: float, stream: int, /, *arrays: Tensor | None) -> int:
    """Queues a prepared call, and returns its fwt_status.

    The arrays are the input, the matrix, `pre`, `post`, the scratch memory and the output. A
    quantised output is followed by its scales, and for NVFP4 by the tensor's scale.
    """

def hadamard_order(length: int, /) -> int: ...
def hadamard_matrix(order: int, family: int, /) -> bytearray:
    """The entries as float32. Raises ValueError if no such matrix is built in."""

def status_message(status: int, /) -> str: ...
