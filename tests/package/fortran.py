"""The Fortran module, from an install: its example through CMake, and each type by hand."""

from installation import (
    CMAKE,
    CONSUMER,
    PLUGINS,
    SCRATCH,
    UsersTest,
    compile_with_pkg_config,
    installed,
    library_dir,
    pkg_config,
)
from toolchain import SOURCE, main, need, run, succeed

EXAMPLE = SOURCE / "docs/examples/interop"


class Fortran(UsersTest):
    def setUp(self):
        super().setUp()
        self.compiler = need("gfortran")
        if "interop" not in PLUGINS:
            self.skipTest("needs images")

    def test_the_example_reads_what_c_saved(self):
        succeed(compile_with_pkg_config(EXAMPLE / "save.c", package="lodge-image"), cwd=SCRATCH)
        built, prefix = SCRATCH / "example", f"-DCMAKE_PREFIX_PATH={installed()}"
        succeed(CMAKE, "-S", EXAMPLE / "fortran", "-B", built, prefix, FC=self.compiler)
        succeed(CMAKE, "--build", built)
        *densities, mirrored = succeed(built / "densities", cwd=SCRATCH).splitlines()
        self.assertEqual(densities, [" 0.125 0.875", " 6.000 1.000 1.000"])
        self.assertRegex(mirrored, "^5 reals are on the GPU$|^not mirrored: .")

    def test_each_type_is_read_and_each_mistake_is_refused(self):
        succeed(compile_with_pkg_config("every_type.c", package="lodge-image"), cwd=SCRATCH)
        package = "lodge-interop"
        module = library_dir() / "cmake/lodge/fortran/lodge.f90"
        flags = "-std=f2018", "-Wall", "-Werror", "-fcheck=all", "-fno-backtrace"
        libraries = *pkg_config("--libs", package=package), f"-Wl,-rpath,{library_dir()}"
        sources = module, CONSUMER / "every_type.f90"
        succeed(self.compiler, *flags, *sources, *libraries, "-o", "every_type", cwd=SCRATCH)
        process = run(SCRATCH / "every_type", cwd=SCRATCH)
        expected = ["all as expected", 'lodge: absent: there is no member "absent"', "ERROR STOP 1"]
        self.assertCountEqual(process.stdout.splitlines(), expected)
        self.assertEqual(process.returncode, 1)


if __name__ == "__main__":
    main()
