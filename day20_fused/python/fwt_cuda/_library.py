"""fwt.h, through ctypes."""

import ctypes
from pathlib import Path

SCRATCH_BYTES = 4096
MAX_ORDER = 256
SUCCESS, OVERLAP, UNSUPPORTED, TOO_LONG, CUDA_ERROR = 0, 5, 12, 13, 1000
FAMILY_QUAROT, FAMILY_DAO = 0, 1


class Options(ctypes.Structure):
    """fwt_options."""

    _fields_ = (
        ("struct_size", ctypes.c_size_t),
        ("scale", ctypes.c_double),
        ("stream", ctypes.c_void_p),
        ("type", ctypes.c_int),
        ("inner", ctypes.c_size_t),
        ("input_stride", ctypes.c_size_t),
        ("output_stride", ctypes.c_size_t),
        ("scratch", ctypes.c_void_p),
        ("block", ctypes.c_size_t),
        ("pad", ctypes.c_int),
        ("order", ctypes.c_size_t),
        ("matrix", ctypes.c_void_p),
        ("family", ctypes.c_int),
        ("transpose", ctypes.c_int),
        ("pre", ctypes.c_void_p),
        ("post", ctypes.c_void_p),
        ("float32_multipliers", ctypes.c_int),
        ("output_type", ctypes.c_int),
        ("inner_first", ctypes.c_int),
        ("group", ctypes.c_size_t),
        ("clip", ctypes.c_double),
        ("power_of_two_scales", ctypes.c_int),
    )


OPTIONS_BYTES = ctypes.sizeof(Options)

_library = ctypes.CDLL(str(Path(__file__).with_name("libfwt.so")))
_library.fwt_status_message.restype = ctypes.c_char_p

_pointer, _size, _int = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int

transform = _library.fwt_transform
transform.argtypes = (_pointer, _pointer, _size, _size, ctypes.POINTER(Options))

quantize = _library.fwt_quantize
quantize.argtypes = (_pointer, _pointer, _pointer, _size, _size, _int, ctypes.POINTER(Options))

hadamard_order = _library.fwt_hadamard_order
hadamard_order.argtypes = (_size,)
hadamard_order.restype = _size

hadamard_matrix = _library.fwt_hadamard_matrix
hadamard_matrix.argtypes = (_size, _int, _int, _pointer)


def check(status: int) -> None:
    """Raises unless the status is success."""
    if status != SUCCESS:
        error = RuntimeError if status >= CUDA_ERROR else ValueError
        raise error(f"fwt_cuda: {_library.fwt_status_message(status).decode()}")
