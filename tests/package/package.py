"""Lodge as a user gets it: installed, packed or fetched, and used from outside the checkout."""

import re
import shutil

from installation import (
    CMAKE,
    CONSUMER,
    GREETING,
    PLUGINS,
    SCRATCH,
    UsersTest,
    compile_with_pkg_config,
    installed,
    library_dir,
    pkg_config,
)
from toolchain import BUILD, NVCC, SETTINGS, SOURCE, add_test, main, need, run, succeed


def configure(name, **variables):
    definitions = [f"-D{key}={value}" for key, value in variables.items()]
    return run(CMAKE, "-S", CONSUMER, "-B", SCRATCH / name, *definitions)


class Package(UsersTest):
    def greets(self, name, target="all", **variables):
        process = configure(name, **variables)
        self.assertEqual(process.returncode, 0, process.stdout)
        succeed(CMAKE, "--build", SCRATCH / name, "--target", target)
        self.assertEqual(succeed(SCRATCH / name / "hello"), GREETING)
        return SCRATCH / name

    def test_find_package_works_without_mpi(self):
        self.greets("plain", CMAKE_PREFIX_PATH=installed(), CMAKE_DISABLE_FIND_PACKAGE_MPI="ON")

    def test_every_plugin_has_a_target(self):
        variables = {"PLUGINS": ";".join(PLUGINS), "MORE_LANGUAGES": "CXX"}
        built = self.greets("plugins", CMAKE_PREFIX_PATH=installed(), **variables)
        self.assertEqual(succeed(built / "plugins").split(), pkg_config("--modversion"))

    def test_a_plugin_that_is_not_there_is_named(self):
        process = configure("absent", CMAKE_PREFIX_PATH=installed(), PLUGINS="absent")
        self.assertNotEqual(process.returncode, 0)
        self.assertIn("no plugin named absent", process.stdout)

    def test_a_cuda_program_runs_or_says_that_there_is_no_gpu(self):
        variables = {"CMAKE_CUDA_COMPILER": need(NVCC.program), "MORE_LANGUAGES": "CUDA"}
        built = self.greets("cuda", CMAKE_PREFIX_PATH=installed(), **variables)
        process = run(built / "hello_cuda")
        if process.returncode == 0:
            self.assertEqual(process.stdout, GREETING)
        else:
            self.assertEqual(process.returncode, 1)
            self.assertRegex(process.stdout, "driver|no GPU|device")

    def test_pkg_config_works(self):
        self.assertEqual(succeed(compile_with_pkg_config("hello.c")), GREETING)

    def test_each_plugin_has_a_pkg_config_file(self):
        for name in PLUGINS:
            package = f"lodge-{name}"
            self.assertEqual(
                pkg_config("--modversion", package=package), pkg_config("--modversion")
            )
            has_library = (library_dir() / f"liblodge_{name}.so").exists()
            libraries = pkg_config("--libs", package=package)
            self.assertEqual(f"-llodge_{name}" in libraries, has_library)
            self.assertIn("-llodge", libraries)
        self.assertIn("-llodge_fill", pkg_config("--libs", package="lodge-stack"))

    def test_pkg_config_brings_mpi_to_a_plain_compiler(self):
        if "mpi" not in PLUGINS:
            self.skipTest("needs MPI")
        succeed(compile_with_pkg_config("plugins.cpp", "-lstdc++", package="lodge-mpi"))

    def test_a_cpack_archive_works(self):
        succeed(SETTINGS["cpack"], "-B", SCRATCH / "packed", cwd=BUILD)
        shutil.unpack_archive(next(SCRATCH.glob("packed/*.tar.gz")), SCRATCH / "unpacked")
        self.greets("archive", CMAKE_PREFIX_PATH=next(SCRATCH.glob("unpacked/*")))

    def test_fetch_content_works(self):
        git = need("git"), "-c", "user.name=Lodge", "-c", "user.email=", "-c", "commit.gpgsign=no"
        origin = SCRATCH / "origin"
        for folder in ("arena", "cmake", "collection", "ldg", "plugins"):
            shutil.copytree(SOURCE / folder, origin / folder)
        for file in (*SOURCE.glob("lodge.*"), SOURCE / "CMakeLists.txt"):
            shutil.copy(file, origin)
        for step in ("init -b main", "add .", "commit -m Lodge"):
            succeed(*git, *step.split(), cwd=origin)
        cuda = {"CMAKE_CUDA_COMPILER": NVCC.program} if NVCC.program else {"LODGE_CUDA": "OFF"}
        self.greets("fetched", "hello", LODGE_URL=origin.as_uri(), **cuda)

    def test_libraries_need_nothing_of_cuda_to_load(self):
        for library in library_dir().glob("liblodge*.so"):
            dynamic_section = succeed(need("readelf"), "--dynamic", library)
            self.assertIn("NEEDED", dynamic_section)
            self.assertNotRegex(dynamic_section, r"NEEDED.*lib(cu|nv)", library.name)

    def test_only_lodge_names_are_exported(self):
        for library in library_dir().glob("liblodge*.so.1"):
            symbols = succeed(need("nm"), "--dynamic", "--defined-only", library)
            names = [line.split()[-1] for line in symbols.splitlines()]
            self.assertTrue(names)
            self.assertEqual([name for name in names if not name.startswith("lodge_")], [])

    def modes_do_not_mix(self, *compiler):
        """Links a main in the library's mode to one function in either mode."""
        include, definition = pkg_config("--cflags")
        mode = int(definition.removeprefix("-DLODGE_CHECKED="))
        header = "#include <lodge/lodge.h>\n"
        (SCRATCH / "main.c").write_text(header + "int part(void); int main(void) {return part();}")
        (SCRATCH / "part.c").write_text(
            header + "LODGE_BEGIN_C int part(void) {return 0;} LODGE_END_C"
        )
        succeed(need("cc"), "-c", include, definition, "main.c", cwd=SCRATCH)
        link = need("c++"), "main.o", "part.o", *pkg_config("--libs"), "-Wl,--gc-sections"
        if compiler[0] == NVCC.program:
            link = need(NVCC.program), "main.o", "part.o", *pkg_config("--libs")
            link += ("-Xlinker=--gc-sections",)
        build = need(compiler[0]), *compiler[1:], "-O2", "-c", include, "part.c"

        succeed(*build, definition, cwd=SCRATCH)
        succeed(*link, cwd=SCRATCH)
        succeed(*build, f"-DLODGE_CHECKED={1 - mode}", cwd=SCRATCH)
        process = run(*link, cwd=SCRATCH)
        self.assertNotEqual(process.returncode, 0, "it links")
        self.assertRegex(process.stdout, re.compile(r"undefined.*built_with\w*_LODGE_CHECKED"))


SECTIONS = "-ffunction-sections", "-fdata-sections"
for name, *compiler in [
    ("gcc", "gcc", *SECTIONS),
    ("clang", "clang", *SECTIONS),
    ("g++", "g++", *SECTIONS),
    ("nvcc", NVCC.program, "-x", "cu", "-Xcompiler=" + ",".join(SECTIONS)),
]:
    add_test(Package, f"modes do not mix: {name}", Package.modes_do_not_mix, *compiler)

if __name__ == "__main__":
    main()
