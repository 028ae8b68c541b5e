"""fwt_cuda.compat, under the name of the package that it stands in for."""

import sys

from fwt_cuda import compat as fast_hadamard_transform_interface
from fwt_cuda.compat import *  # noqa: F403

__version__ = "1.1.0"

sys.modules[f"{__name__}.fast_hadamard_transform_interface"] = fast_hadamard_transform_interface
