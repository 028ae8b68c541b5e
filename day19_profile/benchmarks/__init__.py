"""What the scripts that time kernels through PyTorch have in common."""

import sys
from importlib.util import find_spec


def require(package: str, guide: str) -> None:
    """Exits with the status that tells `./course reproduce` to leave the experiment out."""
    if find_spec(package) is None:
        print(f"{package} is not installed; {guide} says how to get it")
        sys.exit(3)


require("torch", "day 19's lesson")
