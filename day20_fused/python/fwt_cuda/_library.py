"""fwt.h, through ctypes."""

import ctypes
from pathlib import Path

SCRATCH_BYTES = 4096
SUCCESS, OVERLAP, CUDA_ERROR = 0, 5, 1000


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
    )


OPTIONS_BYTES = ctypes.sizeof(Options)

_library = ctypes.CDLL(str(Path(__file__).with_name("libfwt.so")))
_library.fwt_status_message.restype = ctypes.c_char_p

transform = _library.fwt_transform
transform.argtypes = (
    ctypes.c_void_p,
    ctypes.c_void_p,
    ctypes.c_size_t,
    ctypes.c_size_t,
    ctypes.POINTER(Options),
)


def check(status: int) -> None:
    """Raises unless the status is success."""
    if status != SUCCESS:
        error = RuntimeError if status >= CUDA_ERROR else ValueError
        raise error(f"hadamard_transform: {_library.fwt_status_message(status).decode()}")
