"""The tests of the installed package run on a GPU, or with `--simulator` on the CPU."""

import ctypes
import os

import pytest
import torch


def pytest_addoption(parser):
    parser.addoption(
        "--simulator",
        metavar="LIBRARY",
        help="the library linked to the course's simulator: the target fwt_simulated of its build",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs a real GPU, which the simulator cannot replace")
    if library := config.getoption("simulator"):
        use_simulator(library)
    elif not torch.cuda.is_available():
        raise pytest.UsageError("there is no GPU, so these tests need --simulator")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and item.config.getoption("simulator"):
        pytest.skip("needs a real GPU")


@pytest.fixture(autouse=True)
def _forget_compiled_code():
    """Dynamo stops compiling a function that it has compiled too often."""
    torch.compiler.reset()


def use_simulator(path):
    """Lets tensors on the CPU stand for a GPU's. All of the package's own code still runs."""
    os.environ["COURSE_SIM_NO_CHECKS"] = "1"  # tests/device looks for races in these kernels.
    # This library has the SONAME of libfwt, so the package's module finds it loaded and takes it.
    # RTLD_DEEPBIND binds its CUDA calls to the simulator, and not to the runtime of PyTorch.
    cuda = ctypes.CDLL(path, mode=os.RTLD_DEEPBIND)

    from fwt_cuda import _library, _torch_state

    run = _library.run

    def run_on_lent_memory(*arguments):
        storages = [t.untyped_storage() for t in arguments if isinstance(t, torch.Tensor)]
        sizes = {storage.data_ptr(): storage.nbytes() for storage in storages if storage.nbytes()}
        for start, size in sizes.items():
            assert cuda.cudaHostRegister(ctypes.c_void_p(start), ctypes.c_size_t(size), 0) == 0
        status = run(*arguments)
        for start in sizes:  # This waits for the kernels.
            assert cuda.cudaHostUnregister(ctypes.c_void_p(start)) == 0
        return status

    _library.run = run_on_lent_memory
    _torch_state.DEVICE_TYPE = "cpu"
    _torch_state.current_stream = lambda device: 0
    torch.set_num_threads(1)
