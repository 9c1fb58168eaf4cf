"""What nvcc makes of reads through views: the PTX of loads.cu and the machine code of twins.cu."""

import functools
import re
import tempfile
import unittest
from pathlib import Path

from toolchain import NVCC, add_test, main, need, run, succeed

HERE = Path(__file__).parent
LOAD = re.compile(r"\bld\.(?!param)((?:\w+\.)*?)(?:v(\d)\.)?[a-z](\d+)\s")


@functools.cache
def kernels_in_ptx():
    with tempfile.TemporaryDirectory() as folder:
        succeed(*NVCC.command("-ptx", HERE / "loads.cu"), cwd=folder)
        pieces = re.split(r"\.entry (\w+)\(", Path(folder, "loads.ptx").read_text())
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def loads_in(ptx):
    """Each load's space and its width in bytes."""
    return [
        (space.rstrip("."), int(lanes or 1) * int(bits) // 8)
        for space, lanes, bits in LOAD.findall(ptx)
    ]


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
        kernels = {name: ptx for name, ptx in kernels_in_ptx().items() if name.startswith(prefix)}
        self.assertTrue(kernels)
        for name, ptx in kernels.items():
            expected = name.split("_makes_")[1]
            self.assertNotIn(".local", ptx, f"{name} spills")
            if expected == "plain":
                self.assertEqual({space for space, _ in loads_in(ptx)}, {"global"}, name)
            else:
                runs = [map(int, each.split("x")) for each in expected.split("_")]
                wanted = [("global.nc", width) for count, width in runs for _ in range(count)]
                self.assertEqual(loads_in(ptx), wanted, name)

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
