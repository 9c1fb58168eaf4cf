import ctypes
import gc
import importlib
import struct
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lodge
from lodge._mirror import open_device

pytestmark = pytest.mark.gpu

ARRAYS = {
    "floats": np.linspace(0, 1, 1000, dtype="f4"),
    "cubes": np.arange(48, dtype="i4").reshape(2, 2, 3, 4),
    "halves": np.arange(6, dtype="f2").reshape(6, 1),
    "flags": np.array([True, False, True]),
    "empty": np.zeros((0, 3), "f4"),
}

# Each gives a tensor's address and its values on the host.
READERS = {
    "torch": lambda tensor: (tensor.data_ptr(), tensor.cpu().numpy()),
    "cupy": lambda array: (array.data.ptr, array.get()),
    "jax": lambda array: (array.unsafe_buffer_pointer(), np.asarray(array)),
}


def consumer(request, name):
    library = request.getfixturevalue(name)
    return (library.numpy if name == "jax" else library).from_dlpack


def bytes_in_use():
    gc.collect()
    return open_device(0).bytes_in_use


@pytest.mark.parametrize("library", READERS)
def test_collections_are_taken_with_no_copy_and_outlive_the_mirror(request, reopened, library):
    from_dlpack, before, copies = consumer(request, library), bytes_in_use(), open_device(0).copies
    mirror = reopened(ARRAYS).to_device()
    assert open_device(0).copies == copies + 1
    addresses = {name: struct.unpack("PN", each.view)[0] for name, each in mirror.items()}
    tensors = {name: from_dlpack(collection) for name, collection in mirror.items()}
    del mirror
    reopened({name: np.zeros_like(array) for name, array in ARRAYS.items()}).to_device()

    for name, array in ARRAYS.items():
        address, values = READERS[library](tensors[name])
        assert_array_equal(values, array, strict=True)
        assert address == addresses[name] or array.size == 0
    assert bytes_in_use() > before
    del tensors
    assert bytes_in_use() == before


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_fields_and_columns_are_strided_tensors(request, from_c, library):
    def read(collection):
        return READERS[library](consumer(request, library)(collection))[1]

    mirror = from_c.to_device()
    materials = mirror["tables"]["materials"]
    assert read(materials).tobytes() == from_c["tables"]["materials"].tobytes()
    assert read(materials["density"]).tolist() == [7.87, 19.1]
    assert read(materials["fractions"]["count"]).tolist() == [2, 1]
    assert_array_equal(read(mirror["tracks"]["covariance"]), from_c["tracks"]["covariance"])


def test_a_raw_kernel_takes_the_view_as_a_plain_struct(cupy, reopened):
    source = """
    template <class T> struct Span { const T *data; size_t size; };
    struct Inner { void *head; float scale; Span<int> offsets; };
    struct View { void *head; Span<double> reals; Inner inner; };
    extern "C" __global__ void last(View view, double *result) {
        *result = view.reals.data[view.reals.size - 1] * view.inner.scale +
                  view.inner.offsets.data[view.inner.offsets.size - 1];
    }"""
    inner = {"scale": np.float32(10), "offsets": np.array([1, 2, 3], "i4")}
    mirror = reopened({"reals": [0.5, 1.5], "inner": inner}).to_device()
    result = cupy.zeros(1)
    cupy.RawKernel(source, "last")((1,), (1,), (mirror.view, result))
    assert result[0] == 18


def test_a_raw_kernel_passes_the_suite_of_every_compiler(cupy, compile_c, repository, path):
    folder = repository / "tests/compilers"
    others = folder / "on_simulated.c", repository / "plugins/soa/src/soa.c"
    program = compile_c(folder / "main.c", *others, "-DHAS_IMAGES=1", "-Wl,--no-as-needed", "-lm")
    assert program("save", path).returncode == 0
    options = (f"-I{lodge.include_dir()}", f"-I{folder}")
    # The text of the suite is part of the source, or CuPy's cache would hide a change to it.
    source = (folder / "suite.h").read_text() + (folder / "kernel.cu").read_text()
    mirror, outcomes = lodge.open(path).to_device(), cupy.full(64, -2, "int32")
    cupy.RawKernel(source, "run_behaviours", options)((1,), (64,), (mirror.view, outcomes))
    assert set(outcomes.tolist()) == {0, -2}, outcomes


HALF_A_SECOND = 10**9  # clock cycles


def test_streams_wait_for_a_copy_that_is_still_queued(torch, cupy, reopened, path):
    """Lodge's stream is held up behind a slow kernel, and so is the copy that follows."""
    group = reopened({"numbers": np.arange(1000)})
    given, other = torch.cuda.Stream(), cupy.cuda.Stream(non_blocking=True)
    group.to_device(stream=other)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.ExternalStream(open_device(0).stream)):
        torch.cuda._sleep(HALF_A_SECOND)

    mirror = lodge.open(path).to_device(stream=given)
    assert not given.query()
    mirror["numbers"].__dlpack__(stream=-1)
    assert other.done
    with other:
        numbers = cupy.from_dlpack(mirror["numbers"])
        assert not other.done
        assert_array_equal(numbers.get(), np.arange(1000))


def test_memory_is_not_reused_while_a_consumers_kernel_is_queued(torch, reopened):
    first, second = (reopened({"numbers": np.full(1000, value)}) for value in (1, 2))
    copy = torch.zeros(1000, dtype=torch.int64, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        numbers = torch.from_dlpack(first.to_device()["numbers"])
        address = numbers.data_ptr()
        torch.cuda._sleep(HALF_A_SECOND)
        copy.copy_(numbers)
        del numbers
    successor = second.to_device()
    torch.cuda.synchronize()
    assert struct.unpack("PN", successor["numbers"].view)[0] == address
    assert copy.tolist() == [1] * 1000


def is_device_memory(address):
    """Asks the driver, whose answer no other process can disturb."""
    memory_type, device = 2, 2  # from cuda.h
    found = ctypes.c_uint()
    attributes = (ctypes.c_int * 1)(memory_type)
    results = (ctypes.c_void_p * 1)(ctypes.addressof(found))
    ask = ctypes.CDLL("libcuda.so.1").cuPointerGetAttributes
    assert ask(1, attributes, results, ctypes.c_uint64(address)) == 0
    return found.value == device


def test_a_large_mirror_gives_its_memory_back(torch, reopened):
    numbers = np.arange(2**24)
    mirror = reopened({"numbers": numbers}).to_device()
    assert torch.equal(torch.from_dlpack(mirror["numbers"]).cpu(), torch.from_numpy(numbers))
    address = struct.unpack("PN", mirror["numbers"].view)[0]
    assert is_device_memory(address)
    del mirror
    assert not is_device_memory(address)


def test_the_example_runs_and_exits_quietly_with_tensors_alive(torch, cupy, repository, tmp_path):
    for script in ["tour.py", "on_gpu.py"]:
        command = [sys.executable, repository / "docs/examples/python" / script]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == ["2.0 2", "[1, 0, 1]"]


def test_a_device_knows_its_number(reopened):
    last = lodge.device_count() - 1
    assert reopened(ARRAYS).to_device(last)["floats"].__dlpack_device__() == (2, last)


def test_cupy_and_numba_take_a_collection_in_place(cupy, numba, from_c, reopened):
    cuda = importlib.import_module("numba.cuda")
    columns = from_c.to_device()["tracks"]
    for take in (cupy.asarray, cuda.as_cuda_array):
        found = cupy.asarray(take(columns["covariance"])).get()
        assert_array_equal(found, from_c["tracks"]["covariance"])
    densities = from_c.to_device(stream=0)["tables.materials.density"]
    assert cupy.asarray(densities).tolist() == [7.87, 19.1]

    mirror = reopened(ARRAYS).to_device()
    for name, array in ARRAYS.items():
        assert_array_equal(cupy.asarray(mirror[name]).get(), array, strict=True)
    assert cupy.asarray(mirror["floats"]).data.ptr == struct.unpack("PN", mirror["floats"].view)[0]
    assert_array_equal(cuda.as_cuda_array(mirror["cubes"]).copy_to_host(), ARRAYS["cubes"])


def test_arrays_on_a_gpu_are_saved(torch, cupy, jax, numba, reopened):
    numbers = np.arange(24, dtype="f4").reshape(4, 6)
    on_gpu = {
        "torch": torch.tensor(numbers, device="cuda", requires_grad=True),
        "cupy": cupy.asarray(numbers),
        "cupy, strided": cupy.asarray(numbers.T[::-1].copy())[::-1].T,
        "jax": jax.numpy.asarray(numbers),
        "numba": importlib.import_module("numba.cuda").to_device(numbers),
        "lodge": reopened({"numbers": numbers}).to_device()["numbers"],
    }
    for name, array in reopened(on_gpu).items():
        assert_array_equal(array, numbers, name, strict=True)
    pool, _ = lodge.ragged([cupy.arange(2), torch.arange(3, device="cuda")])
    assert pool.tolist() == [0, 1, 0, 1, 2]


def test_an_array_is_saved_after_the_kernel_that_writes_it(torch, cupy, reopened):
    numbers = cupy.zeros(1000)
    stream = cupy.cuda.Stream(non_blocking=True)
    cupy.cuda.Device().synchronize()
    with stream, torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
        torch.cuda._sleep(HALF_A_SECOND)
        numbers.fill(7)
    assert reopened({"numbers": numbers})["numbers"].tolist() == [7] * 1000


def test_bfloat16_and_complex_tensors_come_back_as_themselves(torch, reopened):
    tensors = {
        "bfloat16": torch.tensor([1.5, -3e30], dtype=torch.bfloat16, device="cuda"),
        "complex": torch.tensor([1 + 2j, -3j], device="cuda"),
    }
    mirror = reopened(tensors).to_device()
    for name, tensor in tensors.items():
        found = torch.from_dlpack(mirror[name])
        assert found.dtype == tensor.dtype
        assert torch.equal(found, tensor)
