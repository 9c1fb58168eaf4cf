"""A build for AMD's cards, as far as it can be checked without one."""

import re
import shlex
import tempfile
import unittest
from pathlib import Path

from toolchain import BUILD, SETTINGS, SOURCE, add_test, main, need, run, succeed

CMAKE = SETTINGS["cmake"]
NO_CARDS = {"HIP_VISIBLE_DEVICES": "-1"}


class ForAmd(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def has_machine_code(self, file, kernel):
        contents = (BUILD / file).read_bytes()
        self.assertTrue(re.search(rb"amdgcn-amd-amdhsa--gfx\w+", contents))
        self.assertTrue(re.search(rb"%s\w*\.kd" % kernel.encode(), contents), "no such kernel")

    def says_that_there_is_no_gpu(self, *command):
        process = run(*command, **NO_CARDS)
        self.assertEqual(process.returncode, 1, process.stdout)
        self.assertIn("no usable GPU: ", process.stdout)
        self.assertNotIn("built without", process.stdout)

    def test_the_reactor_fails_cleanly_with_no_card(self):
        self.says_that_there_is_no_gpu(BUILD / "bin/reactor", "--backend", "gpu")

    def test_the_reactor_falls_back_on_the_host(self):
        said = succeed(BUILD / "bin/reactor", "--lookups", "100000", **NO_CARDS)
        self.assertRegex(said, r"(?s)on the host \(no usable GPU.*checksum: 299541")

    def test_a_program_builds_with_hipcc_against_an_install(self):
        succeed(CMAKE, "--install", BUILD, "--prefix", self.folder)
        libraries = next(self.folder.rglob("liblodge.so")).parent
        config = (libraries / "cmake/lodge/lodgeConfig.cmake").read_text()
        self.assertIn("set(lodge_WITH_CUDA OFF)\nset(lodge_WITH_HIP ON)", config)

        def pkg_config(*options):
            path = str(libraries / "pkgconfig")
            return shlex.split(succeed(need("pkg-config"), *options, "lodge", PKG_CONFIG_PATH=path))

        self.assertEqual(pkg_config("--variable=gpu"), ["hip"])
        source, program = SOURCE / "docs/examples/hip/doses.hip", self.folder / "doses"
        lodge = *pkg_config("--cflags", "--libs"), f"-Wl,-rpath,{libraries}"
        succeed(need("hipcc"), "-std=c++17", "--offload-arch=gfx90a", source, "-o", program, *lodge)
        self.says_that_there_is_no_gpu(program)

    def configure(self, *options):
        quick = "-DLODGE_BUILD_TESTS=OFF", "-DLODGE_MPI=OFF", "-DLODGE_JEMALLOC=OFF"
        process = run("env", "-u", "CUDACXX", CMAKE, SOURCE, *quick, *options, cwd=self.folder)
        return " ".join(process.stdout.split())

    def test_hip_is_taken_when_asked_for_or_when_there_is_no_cuda(self):
        need("hipcc")
        self.assertIn("CUDA OFF, HIP OFF", self.configure("-DLODGE_CUDA=OFF"))
        self.assertIn("both ON", self.configure("-DLODGE_CUDA=ON", "-DLODGE_HIP=ON"))
        without_nvcc = "-DLODGE_CUDA=AUTO", "-DLODGE_HIP=AUTO", "-DLODGE_NVCC="
        self.assertIn("CUDA OFF, HIP ON", self.configure(*without_nvcc))

        unusable = "-DCMAKE_HIP_FLAGS=--no-such-flag"
        self.assertRegex(self.configure(unusable), "no HIP.*no-such-flag.*CUDA OFF, HIP OFF")
        self.assertIn("LODGE_HIP is ON, but", self.configure("-DLODGE_HIP=ON"))

    def test_a_machine_with_both_takes_cuda(self):
        need("nvcc")
        self.assertIn("CUDA ON, HIP OFF", self.configure())


for file, kernel in [
    ("lib/liblodge.so", "gather"),
    ("lib/liblodge_fill.so", "write_value"),
    ("lib/liblodge_soa.so", "convert"),
    ("bin/reactor", "look_up_batches"),
]:
    add_test(ForAmd, f"{file} has machine code", ForAmd.has_machine_code, file, kernel)

if __name__ == "__main__":
    main()
