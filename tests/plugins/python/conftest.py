import importlib
import os
import runpy
import subprocess
from pathlib import Path

import pytest

import lodge
from lodge import _core, _group

HERE = Path(__file__).parent


def unavailable(reason):
    if os.environ.get("LODGE_REQUIRE_GPU") == "1":
        pytest.fail(f"LODGE_REQUIRE_GPU=1, but {reason}")
    pytest.skip(reason)


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and lodge.device_count() == 0:
        unavailable("there is no GPU")
    if "numba" in item.fixturenames and os.environ.get("LODGE_GPU_SANITIZER") == "memcheck":
        pytest.skip("memcheck reports the driver functions that Numba asks for in vain")


def gpu_library(name):
    @pytest.fixture(name=name, scope="session")
    def library():
        try:
            return importlib.import_module(name)
        except ImportError:
            return unavailable(f"{name} is not installed")

    return library


# JAX would otherwise take most of the GPU's memory.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
torch, cupy, jax, numba = map(gpu_library, ["torch", "cupy", "jax", "numba"])


def optional_library(fixture, name):
    @pytest.fixture(name=fixture, scope="session")
    def library():
        if os.environ.get("LODGE_TEST_OPTIONAL") == "1":
            return importlib.import_module(name)
        return pytest.importorskip(name, reason=f"no {name}: set LODGE_TEST_OPTIONAL=1")

    return library


pd, pa, ak, ml_dtypes, xraydb = map(
    optional_library,
    ["pd", "pa", "ak", "ml_dtypes", "xraydb"],
    ["pandas", "pyarrow", "awkward", "ml_dtypes", "xraydb"],
)


@pytest.fixture(scope="session")
def command():
    """Runs the `lodge` command that the package carries, without starting another Python."""
    program = Path(lodge.include_dir()).parent / "bin/lodge"
    return lambda *arguments: subprocess.run(
        [program, *arguments], capture_output=True, text=True, check=False
    )


@pytest.fixture
def differences(command, path, tmp_path):
    """Saves members, and gives what `lodge diff` says of them against the file at `path`."""

    def save_and_compare(members):
        lodge.save(tmp_path / "again.lodge", members)
        result = command("diff", path, tmp_path / "again.lodge")
        assert (result.returncode, result.stderr) == (int(bool(result.stdout)), "")
        return result.stdout

    return save_and_compare


@pytest.fixture(scope="session")
def repository():
    return HERE.parents[2]


@pytest.fixture(scope="session")
def nvrtc(repository):
    """Gives the PTX that CuPy would make of a source, with the package's headers."""
    ptx_of = runpy.run_path(str(repository / "tests/support/nvrtc.py"))["ptx_of"]
    return lambda source: ptx_of(source, lodge.include_dir())


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tables.lodge"


@pytest.fixture
def reopened(path):
    def save_and_open(members):
        lodge.save(path, members)
        return lodge.open(path)

    return save_and_open


@pytest.fixture
def simulated(monkeypatch):
    """Sends `to_device` to a simulated device, and gives that device."""
    device = _core.Device.simulated()
    monkeypatch.setattr(_group, "open_device", lambda ordinal: device)
    return device


@pytest.fixture(scope="session")
def compile_c(tmp_path_factory):
    """Builds a C program with the package's headers and libraries, and gives a way to run it."""
    package = Path(lodge.include_dir()).parent

    def build(source, *flags):
        program = tmp_path_factory.mktemp("c") / source.stem
        command = [os.environ.get("CC", "cc"), "-std=c11", "-Wall", "-Wextra", "-Werror", *flags]
        command += [f"-I{lodge.include_dir()}", source, "-o", program, *package.glob("liblodge*")]
        subprocess.run([*command, f"-Wl,-rpath,{package}"], check=True)
        return lambda *arguments: subprocess.run(
            [program, *arguments], capture_output=True, text=True, check=False
        )

    return build


@pytest.fixture(scope="session")
def peer(compile_c, repository):
    # The package has no use for the soa plugin's library.
    return compile_c(HERE / "peer.c", repository / "plugins/soa/src/soa.c")


@pytest.fixture
def from_c(peer, path):
    written = peer("write", path)
    assert written.returncode == 0, written.stderr
    return lodge.open(path)
