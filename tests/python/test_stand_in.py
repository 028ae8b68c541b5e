"""The stand-in for fast-hadamard-transform, in an environment of its own."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import fwt_cuda
import pytest

NAME = "fast-hadamard-transform"
# Each import of PyTorch takes seconds, and the command's own file does not need it.
COMMAND = Path(fwt_cuda.__file__).parent / "compat/__main__.py"
FIND = "import importlib.util as u; print(u.find_spec('fast_hadamard_transform'))"


@pytest.fixture
def python(tmp_path):
    """Runs the Python of a new environment, which borrows our package, PyTorch and pip."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    folders = [Path(find_spec(name).origin).parents[1] for name in ("fwt_cuda", "torch", "pip")]
    borrowed = os.pathsep.join(map(str, folders))
    environment = os.environ | {"PYTHONPATH": borrowed, "PIP_DISABLE_PIP_VERSION_CHECK": "1"}

    def run(*arguments):
        words = [tmp_path / "bin/python", *arguments]
        return subprocess.run(words, capture_output=True, text=True, env=environment, check=False)

    if run("-c", FIND).stdout != "None\n":
        pytest.skip("the real package is installed")
    return run


def test_it_satisfies_a_dependency_until_pip_removes_it(python):
    assert python("-m", "fwt_cuda.compat", "install").returncode == 0
    probe = python(
        "-c",
        "import fast_hadamard_transform.fast_hadamard_transform_interface as f;"
        "from fast_hadamard_transform_cuda import fast_hadamard_transform_12N as g;"
        "print(f.__name__, g is f.hadamard_transform_12N)",
    )
    assert probe.stdout == "fwt_cuda.compat True\n"
    assert (
        "already satisfied" in python("-m", "pip", "install", "--no-index", f"{NAME}==1.1.0").stdout
    )
    assert python("-m", "pip", "uninstall", "--yes", NAME).returncode == 0
    assert python("-c", FIND).stdout == "None\n"


def test_it_gives_way_to_the_real_package_and_leaves_nothing_behind(python, tmp_path):
    packages = next(tmp_path.glob("lib/*/site-packages"))
    assert python(COMMAND, "install").returncode == 0

    real = packages / "fast_hadamard_transform.py"
    real.touch()
    assert str(real) in python("-c", FIND).stdout
    assert "there already" in python(COMMAND, "install").stderr
    assert python(COMMAND, "uninstall").returncode == 0
    assert list(packages.iterdir()) == [real]
