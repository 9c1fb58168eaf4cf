"""What nvcc makes of reads through views: the PTX of loads.cu and the machine code of twins.cu."""

import functools
import re
import tempfile
import unittest
from pathlib import Path

from toolchain import NVCC, add_test, main, need, run, succeed

HERE = Path(__file__).parent
LOAD = re.compile(r"\bld\.(?!param)((?:\w+\.)*?)(?:v(\d)\.)?[a-z](\d+)\s")


def kernels_in(ptx):
    pieces = re.split(r"\.entry (\w+)\(", ptx)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


@functools.cache
def nvcc_kernels():
    return kernels_in(succeed(*NVCC.command("-ptx", "-o", "-", HERE / "loads.cu")))


def loads_in(ptx):
    """Each load's space and its width in bytes."""
    return [
        (space.rstrip("."), int(lanes or 1) * int(bits) // 8)
        for space, lanes, bits in LOAD.findall(ptx)
    ]


def widths_named_by(name):
    runs = [map(int, each.split("x")) for each in name.split("_makes_")[1].split("_")]
    return [width for count, width in runs for _ in range(count)]


def check_loads(test, kernels, prefix):
    names = [name for name in kernels if name.startswith(prefix)]
    test.assertTrue(names)
    for name in names:
        loads = loads_in(kernels[name])
        test.assertNotIn(".local", kernels[name], f"{name} spills")
        if name.endswith("_plain"):
            test.assertEqual({space for space, _ in loads}, {"global"}, name)
        else:
            test.assertEqual(loads, [("global.nc", width) for width in widths_named_by(name)], name)


@functools.cache
def machine_code(*flags):
    """By kernel. A cubin is an ELF file with a section for each."""
    with tempfile.TemporaryDirectory() as folder:
        succeed(*NVCC.command("-cubin", *flags, HERE / "twins.cu"), cwd=folder)
        sections = succeed(need("readelf"), "--sections", "--wide", "twins.cubin", cwd=folder)
        cubin = Path(folder, "twins.cubin").read_bytes()
    places = re.findall(r"\] \.text\.(\w+) +PROGBITS +\w+ (\w+) (\w+)", sections)
    return {name: cubin[int(start, 16) :][: int(size, 16)] for name, start, size in places}


class DeviceCode(unittest.TestCase):
    def loads_as_named(self, prefix):
        check_loads(self, nvcc_kernels(), prefix)

    def costs_nothing(self, name):
        view, raw = machine_code()[f"{name}_view"], machine_code()[f"{name}_raw"]
        if name.endswith("_loop"):
            self.assertLessEqual(len(view), len(raw))
        else:
            self.assertTrue(view == raw, "the machine code differs")

    def refuses_host_view(self, read):
        with tempfile.TemporaryDirectory() as folder:
            command = NVCC.command("-cubin", f"-DREAD={read}", HERE / "unchecked_reads.cu")
            process = run(*command, cwd=folder)
        self.assertNotEqual(process.returncode, 0)
        self.assertIn("lodge_host_memory_cannot_be_read_in_a_kernel", process.stdout)

    def test_an_unchecked_template_serves_each_space_with_its_own_views(self):
        with tempfile.TemporaryDirectory() as folder:
            succeed(*NVCC.command("-c", HERE / "unchecked_reads.cu"), cwd=folder)

    def test_the_comparison_notices_a_checked_build(self):
        checked = machine_code("-DLODGE_CHECKED=1")
        self.assertGreater(len(checked["read_view"]), len(checked["read_raw"]))

    def test_a_checked_build_blames_the_caller_and_not_a_header(self):
        ptx = succeed(*NVCC.command("-ptx", "-DLODGE_CHECKED=1", "-o", "-", HERE / "twins.cu"))
        arrays = re.findall(r"^\.global.*\{([\d, ]+)\}", ptx, re.MULTILINE)
        texts = [bytes(map(int, array.split(","))).rstrip(b"\0").decode() for array in arrays]
        self.assertEqual({Path(text).name for text in texts if "/" in text}, {"twins.cu"})


KINDS = re.findall(r"^ELEMENT\((\w+)", (HERE / "loads.cu").read_text(), re.MULTILINE)
for kind in [*KINDS, "member", "span", "pointer", "group"]:
    add_test(DeviceCode, f"loads: {kind}", DeviceCode.loads_as_named, f"{kind}_")
for twin in re.findall(r"KERNEL (\w+)_view", (HERE / "twins.cu").read_text()):
    add_test(DeviceCode, f"same as by hand: {twin}", DeviceCode.costs_nothing, twin)
for way in re.findall(r"Read == (\d+)", (HERE / "unchecked_reads.cu").read_text()):
    add_test(DeviceCode, f"host view in a kernel: {way}", DeviceCode.refuses_host_view, way)

if __name__ == "__main__":
    main()
