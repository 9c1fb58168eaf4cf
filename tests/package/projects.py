"""Lodge's build inside other projects, and on machines whose tools it cannot use."""

import json
import re

from installation import CMAKE, CONSUMER, PLUGINS, SCRATCH, UsersTest, installed
from toolchain import NVCC, SOURCE, add_test, main, need, run, succeed

ADD_LODGE = f'add_subdirectory("{SOURCE}" lodge)'
ADD_HELLO = f"""add_executable(hello "{CONSUMER}/hello.cu")
target_link_libraries(hello lodge::lodge)"""
NO_CHOICE = "env", "-u", "CUDAARCHS", "-u", "CUDACXX"


def configure(folder, source, *options):
    """Gives the process, with its output on one line, since CMake wraps its messages."""
    quick = "-DLODGE_BUILD_TESTS=OFF", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    process = run(*NO_CHOICE, CMAKE, "-S", source, "-B", folder, *quick, *options)
    process.stdout = " ".join(process.stdout.split())
    return process


def architectures_of(folder, file):
    """The machine code that a source is compiled to, and then its PTX."""
    entries = json.loads((folder / "compile_commands.json").read_text())
    command = next(entry["command"] for entry in entries if entry["file"].endswith(file))
    codes = " ".join(re.findall(r"code=\[([^]]*)", command))
    return [set(map(int, re.findall(rf"{kind}_(\d+)", codes))) for kind in ("sm", "compute")]


class Projects(UsersTest):
    def setUp(self):
        super().setUp()
        self.folder = SCRATCH / re.sub(r"\W+", "_", self.id())
        self.build = self.folder / "build"
        self.folder.mkdir()

    def configured(self, source, *options):
        process = configure(self.build, source, *options)
        self.assertEqual(process.returncode, 0, process.stdout)
        return process.stdout

    def project(self, languages, *lines, options=()):
        head = "cmake_minimum_required(VERSION 3.22)", f"project(user {languages})"
        (self.folder / "CMakeLists.txt").write_text("\n".join([*head, *lines, ""]))
        return self.configured(self.folder, *options)

    def with_nvcc(self):
        return [f"-DCMAKE_CUDA_COMPILER={need(NVCC.program)}"]

    def has_code_for_data_centres(self):
        machine_code, ptx = architectures_of(self.build, "fill/src/kernels.cu")
        known = set(map(int, re.findall(r"\d+", succeed(NVCC.program, "--list-gpu-code"))))
        self.assertLessEqual({75, 80, 86, 89, 90} | ({70, 100, 103, 120} & known), machine_code)
        self.assertEqual(ptx, {min(machine_code)})

    def test_a_project_with_only_cxx_uses_every_component(self):
        self.project(
            "CXX",
            f"find_package(lodge REQUIRED COMPONENTS {' '.join(PLUGINS)})",
            f'add_executable(plugins "{CONSUMER}/plugins.cpp")',
            f"target_link_libraries(plugins {' '.join(f'lodge::{name}' for name in PLUGINS)})",
            options=[f"-DCMAKE_PREFIX_PATH={installed()}"],
        )
        succeed(CMAKE, "--build", self.build)
        succeed(self.build / "plugins")

    def cuda_is_enabled(self, languages, *lines):
        self.project(languages, *lines, ADD_HELLO, options=self.with_nvcc())
        self.has_code_for_data_centres()
        machine_code, _ = architectures_of(self.build, "hello.cu")
        self.assertIn(machine_code, ({52}, {75}), "the project lost CMake's default")

    def test_by_itself_it_has_machine_code_for_data_centre_cards(self):
        self.configured(SOURCE, *self.with_nvcc(), "-DLODGE_BUILD_EXAMPLES=ON", "-DLODGE_MPI=OFF")
        self.has_code_for_data_centres()
        self.assertEqual(architectures_of(self.build, "hello.cu"), [{90}, {75}])

        self.configured(SOURCE, "-DCMAKE_CUDA_ARCHITECTURES=80-real")
        self.assertEqual(architectures_of(self.build, "fill/src/kernels.cu"), [{80}, set()])

    def does_without(self, script, reason):
        nvcc = self.folder / "nvcc"
        nvcc.write_text(f"#!/bin/sh\n{script}\n")
        nvcc.chmod(0o755)
        said = self.configured(SOURCE, f"-DLODGE_NVCC={nvcc}", "-DLODGE_MPI=OFF")
        self.assertRegex(said, f"no CUDA.*{reason}.*Lodge: CUDA OFF")
        self.assertNotIn("CMAKE_CUDA_COMPILER:", (self.build / "CMakeCache.txt").read_text())

        insisting = configure(self.build, SOURCE, "-DLODGE_CUDA=ON")
        self.assertNotEqual(insisting.returncode, 0)
        self.assertRegex(insisting.stdout, f"{reason}.*LODGE_CUDA is ON")

    def test_xxhash_before_0_8_is_refused(self):
        version = "#define XXH_VERSION_MAJOR    0\n#define XXH_VERSION_MINOR    7\n"
        (self.folder / "xxhash.h").write_text(version)
        said = self.configured(SOURCE, f"-DXXHASH_INCLUDE_DIR={self.folder}", "-DLODGE_CUDA=OFF")
        self.assertIn("xxHash 0.7, whose checksums differ", said)
        self.assertNotIn("checksum.c", (self.build / "compile_commands.json").read_text())


for when, *arguments in [
    ("before", "CXX CUDA", ADD_LODGE),
    ("after", "CXX", ADD_LODGE, "enable_language(CUDA)"),
]:
    add_test(Projects, f"CUDA is enabled {when} Lodge", Projects.cuda_is_enabled, *arguments)

for kind, *arguments in [
    ("old", "echo 'Cuda compilation tools, release 11.8, V11.8.89'", "too old: 11.8"),
    ("unusable", "echo 'unsupported GNU version' >&2; exit 1", "unsupported GNU version"),
]:
    add_test(Projects, f"an {kind} nvcc means no CUDA", Projects.does_without, *arguments)

if __name__ == "__main__":
    main()
