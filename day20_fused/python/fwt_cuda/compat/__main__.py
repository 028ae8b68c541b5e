"""Makes `import fast_hadamard_transform` give fwt_cuda.compat, in this Python environment.

It adds one folder to the end of Python's path, by a .pth file. So it overwrites nothing, and the
real package wins whenever that is installed too.
"""

import argparse
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

STAND_IN = Path(__file__).with_name("stand_in")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fwt_cuda.compat", description=__doc__)
    parser.add_argument(
        "action",
        choices=["install", "uninstall", "path"],
        help="path only prints the folder, for PYTHONPATH, where it wins over the real package",
    )
    action = parser.parse_args().action
    link = Path(sysconfig.get_path("purelib"), "fwt_cuda_stand_in.pth")
    found = find_spec("fast_hadamard_transform")
    try:
        if action == "path":
            print(STAND_IN)
        elif action == "uninstall":
            link.unlink(missing_ok=True)
        elif found is not None and not str(found.origin).startswith(str(STAND_IN)):
            sys.exit(f"fast_hadamard_transform is there already, and stays: {found.origin}")
        else:
            link.write_text(f"{STAND_IN}\n")
            print(f"Wrote {link}")
    except OSError as error:
        sys.exit(f"cannot change {link}: {error.strerror}. The action 'path' needs no rights")


if __name__ == "__main__":
    main()
