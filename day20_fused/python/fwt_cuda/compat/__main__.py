"""Makes `import fast_hadamard_transform` give fwt_cuda.compat, in this Python environment.

`install` adds one folder to the end of Python's path, by a .pth file, so it overwrites nothing. It
also lists the stand-in as the package fast-hadamard-transform, so that pip builds no other one for
a program that depends on that package.
"""

import argparse
import shutil
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

STAND_IN = Path(__file__).with_name("stand_in")
# The part after the + tells the stand-in from the real package, and a requirement ignores it.
VERSION = "1.1.0+fwt.cuda"
DIST_INFO = f"fast_hadamard_transform-{VERSION}.dist-info"
METADATA = f"""Metadata-Version: 2.1
Name: fast_hadamard_transform
Version: {VERSION}
Summary: A stand-in that calls fwt_cuda.compat
"""
LINK = "fwt_cuda_stand_in.pth"


def install(packages: Path) -> None:
    found = find_spec("fast_hadamard_transform")
    if found is not None and not str(found.origin).startswith(str(STAND_IN)):
        sys.exit(f"fast_hadamard_transform is there already, and stays: {found.origin}")

    files = {
        LINK: f"{STAND_IN}\n",
        f"{DIST_INFO}/METADATA": METADATA,
        f"{DIST_INFO}/INSTALLER": "fwt_cuda.compat\n",
    }
    # With a RECORD of its files, pip can remove the stand-in, or put the real package in its place.
    record = f"{DIST_INFO}/RECORD"
    files[record] = "".join(f"{name},,\n" for name in (*files, record))
    (packages / DIST_INFO).mkdir(exist_ok=True)
    for name, text in files.items():
        (packages / name).write_text(text)
    print(f"Installed the stand-in for fast-hadamard-transform in {packages}")


def uninstall(packages: Path) -> None:
    (packages / LINK).unlink(missing_ok=True)
    if (packages / DIST_INFO).exists():
        shutil.rmtree(packages / DIST_INFO)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fwt_cuda.compat", description=__doc__)
    parser.add_argument(
        "action",
        choices=["install", "uninstall", "path"],
        help="path only prints the folder, for PYTHONPATH, where it wins over the real package",
    )
    action, packages = parser.parse_args().action, Path(sysconfig.get_path("purelib"))
    try:
        if action == "path":
            print(STAND_IN)
        elif action == "install":
            install(packages)
        else:
            uninstall(packages)
    except OSError as error:
        sys.exit(f"cannot change {packages}: {error.strerror}. The action 'path' needs no rights")


if __name__ == "__main__":
    main()
