"""What HIP, Clang, NVRTC and OpenMP make of the headers. .ci/compilers runs it, without a GPU."""

import functools
import re
import tempfile
import unittest
from pathlib import Path

import compile_errors
import device_code
import nvrtc
from toolchain import BUILD, CLANG_CUDA, GCC, HIPCC, SOURCE, add_test, main, run, succeed

HERE = Path(__file__).parent
LOADS = SOURCE / "tests/compile/loads.cu"
PREFIXES = [f"{kind}_" for kind in device_code.KINDS]

# ---- The loads of loads.cu ----

AMD_LOAD = re.compile(r"^\s+(global|flat|buffer|scratch|s)_load_(\w+)", re.MULTILINE)
AMD_WIDTHS = {"ubyte": 1, "sbyte": 1, "ushort": 2, "sshort": 2, "short": 2, "dword": 4}


@functools.cache
def clang_kernels():
    ptx = succeed(*CLANG_CUDA.command("-O2", "--cuda-device-only", "-S", "-o", "-", LOADS))
    return device_code.kernels_in(ptx)


@functools.cache
def nvrtc_kernels():
    return device_code.kernels_in(nvrtc.ptx_of(LOADS.read_text(), BUILD / "include"))


@functools.cache
def amd_code():
    text = succeed(*HIPCC.command("--cuda-device-only", "-S", "-o", "-", HERE / "amd_loads.cu"))
    return dict(re.findall(r"^(\w+): +; @\1\n(.*?)\.Lfunc_end", text, re.MULTILINE | re.DOTALL))


@functools.cache
def amd_kernels():
    """By kernel, each load's kind and its width in bytes."""
    kernels = {}
    for name, code in amd_code().items():
        kernels[name] = []
        for kind, word in AMD_LOAD.findall(code):
            unit, count = re.match(r"([a-z]+?)(?:x(\d+))?(?:_|$)", word).groups()
            kernels[name].append((kind, AMD_WIDTHS[unit] * int(count or 1)))
    return kernels


def widths_of(kind, loads):
    return [width for each, width in loads if each == kind]


class Loads(unittest.TestCase):
    def are_as_nvccs(self, kernels, prefix):
        device_code.check_loads(self, kernels(), prefix)

    def are_wide_on_amd(self, prefix):
        """AMD's cards may join words that NVIDIA's load apart, so a name gives the most loads."""
        names = [name for name in amd_kernels() if name.startswith(prefix) and "plain" not in name]
        self.assertTrue(names)
        for name in names:
            loads, wanted = amd_kernels()[name], device_code.widths_named_by(name)
            self.assertLessEqual({kind for kind, _ in loads}, {"global", "s"}, name)
            widths = widths_of("global", loads)
            self.assertGreaterEqual(sum(widths), sum(wanted), name)
            self.assertLessEqual(len(widths), len(wanted), name)

    def test_amd_reads_one_place_through_the_scalar_cache_even_after_a_store(self):
        self.assertEqual(widths_of("global", amd_kernels()["uniform_const"]), [])
        self.assertEqual(widths_of("global", amd_kernels()["uniform_mutable"]), [16])

    def test_amd_makes_no_flat_load_through_a_view_that_was_itself_loaded(self):
        self.assertEqual(widths_of("flat", amd_kernels()["indirect_const"]), [])
        self.assertEqual(widths_of("flat", amd_kernels()["indirect_mutable"]), [16])

    def test_amd_counts_votes_in_64_bits(self):
        self.assertRegex(amd_code()["take_tickets"], r"s_bcnt1_i32_b64|v_bcnt_u32_b32(?s:.*)v_bcnt")
        self.assertIn("global_atomic_add_x2", amd_code()["take_tickets"])


for each in [*PREFIXES, "member_", "span_", "pointer_", "group_"]:
    add_test(Loads, f"clang: {each}", Loads.are_as_nvccs, clang_kernels, each)
    add_test(Loads, f"nvrtc: {each}", Loads.are_as_nvccs, nvrtc_kernels, each)
for each in [*PREFIXES, "member_", "group_"]:
    add_test(Loads, f"amd: {each}", Loads.are_wide_on_amd, each)

# ---- The same compile errors ----


class Misuses(unittest.TestCase):
    pass


compile_errors.add_tests(Misuses, HIPCC, compile_errors.cases_for(HIPCC))
# hipcc is a Clang too, so the later one gets only a read from each wrong side.
WRONG_SIDES = ["indexing a device view in host code", "reading a host view in a kernel"]
compile_errors.add_tests(Misuses, CLANG_CUDA, WRONG_SIDES)

# ---- NVRTC ----


class Nvrtc(unittest.TestCase):
    def compiles(self, name, *options):
        ptx = nvrtc.ptx_of((HERE / name).read_text(), BUILD / "include", f"-I{HERE}", *options)
        self.assertIn("ld.global.nc.v", ptx)
        self.assertEqual("__assertfail" in ptx, "-DLODGE_CHECKED=1" in options)

    def test_refuses_misuses(self):
        declarations = "#include <lodge/lodge.h>\nLODGE_COLLECTION(Reals, float); LODGE_KEY(Other);"
        for body, reason in [
            ("Reals_host_const_reference view) { view[Reals_id{0}]", "cannot_be_read_in_a_kernel"),
            ("Reals_device_const_reference view) { lodge_at(view, Other_id{0})", "is misused"),
            ("Reals_device_const_reference view) { view[Reals_id{0}] = 1", "modifiable lvalue"),
        ]:
            source = f"{declarations} __global__ void kernel({body}; }}"
            with self.assertRaisesRegex(nvrtc.Refusal, reason):
                nvrtc.ptx_of(source, BUILD / "include")


for each in "kernel.cu", "declarations.cu", "declarations.cu -DLODGE_CHECKED=1":
    add_test(Nvrtc, f"compiles {each}", Nvrtc.compiles, *each.split())

# ---- OpenMP ----

OFFLOAD = ("-fopenmp", "-foffload=nvptx-none", "-foffload-options=nvptx-none=-misa=sm_80")


@functools.cache
def openmp_ptx(*flags):
    """Linking makes the GPU's code, and puts its PTX in the library as text."""
    with tempfile.TemporaryDirectory() as folder:
        library = ("-shared", "-fPIC", "-foffload-options=-lm", "-o", "library")
        succeed(*GCC.command(*OFFLOAD, *library, *flags), cwd=folder)
        return Path(folder, "library").read_bytes().decode(errors="replace")


class OpenMP(unittest.TestCase):
    def loads_as_named(self, name, level):
        ptx = openmp_ptx(level, HERE / "openmp_loads.c")
        code = re.search(rf"FUNCTION DEF: {name}\n(.*?)\nret;", ptx, re.DOTALL)[1]
        widths = [width for space, width in device_code.loads_in(code) if space == "global.nc"]
        self.assertEqual(widths, [] if "plain" in name else device_code.widths_named_by(name))

    def links(self, *flags):
        ptx = openmp_ptx(*flags, HERE / "openmp_loads.c")
        self.assertEqual("is out of bounds" in ptx, "-DLODGE_CHECKED=1" in flags)
        self.assertEqual("ld.global.nc" in ptx, "-O0" not in flags)

    def test_needs_fopenmp(self):
        process = run(*GCC.command("-fsyntax-only", HERE / "openmp_loads.c"))
        self.assertIn("is compiled with -fopenmp", process.stdout)


for each in re.findall(r"\w+_makes_\w+", (HERE / "openmp_loads.c").read_text()):
    add_test(OpenMP, each, OpenMP.loads_as_named, each, "-O2")
for each in "-O0", "-Og", "-O2 -DLODGE_CHECKED=1":
    add_test(OpenMP, f"links with {each}", OpenMP.links, *each.split())
add_test(OpenMP, "links as C++", OpenMP.links, "-O2", "-xc++", "-std=c++17", "-fno-exceptions")

if __name__ == "__main__":
    main()
