"""Lodge leaves a process's allocators alone, and has jemalloc wherever it can be had."""

from pathlib import Path

from installation import CONSUMER, SCRATCH, UsersTest, compile_with_pkg_config, library_dir
from toolchain import BUILD, SETTINGS, main, need, succeed

NEW, DELETE = "_Znwm", "_ZdlPvm"
KEEP_UNUSED = "-Wl,--no-as-needed"


def shared_library(name, code, *flags):
    source, library = SCRATCH / f"{name}.cpp", SCRATCH / f"lib{name}.so"
    source.write_text(code)
    succeed(need("c++"), "-shared", "-fPIC", source, "-o", library, *flags)
    return library


def whose(*names, flags=(), **environment):
    """Lodge's default backend, and then the library that provides each name."""
    program = compile_with_pkg_config("whose_malloc.c", KEEP_UNUSED, *flags)
    return succeed(program, *names, **environment).split()


def whose_in_a_module(*names, flags=()):
    module = compile_with_pkg_config("whose_malloc.c", "-shared", "-fPIC")
    framework = module.with_name("framework")
    succeed(need("cc"), CONSUMER / "framework.c", "-o", framework, KEEP_UNUSED, *flags, "-ldl")
    return succeed(framework, module, *names).split()


class Process(UsersTest):
    def need_jemalloc(self):
        """Gives the path of the system's own."""
        library = Path(SETTINGS["jemalloc_archive"] or ".").resolve().with_name("libjemalloc.so")
        if not SETTINGS["jemalloc_archive"] or not library.exists():
            self.skipTest("needs jemalloc")
        return library

    def test_a_linked_program_gets_jemalloc_for_lodge_alone(self):
        self.need_jemalloc()
        self.assertEqual(whose(), ["jemalloc"])
        in_build_tree = whose(LD_LIBRARY_PATH=str(BUILD / "lib"), flags=["-Wl,--enable-new-dtags"])
        self.assertEqual(in_build_tree, ["jemalloc"])

    def test_the_program_keeps_its_malloc_and_gains_no_allocator(self):
        self.assertEqual(whose("malloc", "free")[1:], ["libc.so.6"] * 2)
        self.assertEqual(whose(NEW, DELETE, "mallocx", "sdallocx")[1:], ["none"] * 4)

    def test_a_cxx_library_behind_lodge_keeps_its_new_and_delete(self):
        library = shared_library("plain", "int *make() { return new int; }")
        self.assertEqual(whose(NEW, DELETE, flags=[library])[1:], ["libstdc++.so.6"] * 2)

    def test_a_replacement_for_new_stays_ahead_of_every_plugins_needs(self):
        code = "#include <cstdlib>\nvoid *operator new(std::size_t n) { return std::malloc(n); }"
        allocator = shared_library("allocator", code)
        user = shared_library("user", "int *make() { return new int; }", allocator)
        plugins = sorted(library_dir().glob("liblodge_*.so"))
        self.assertEqual(whose(NEW, flags=[*plugins, user])[1:], ["liballocator.so"])

    def test_a_module_loads_by_dlopen_and_gets_libcs_heap(self):
        self.assertEqual(whose_in_a_module("malloc", NEW), ["libc", "libc.so.6", "none"] * 2)

    def test_a_module_gets_the_jemalloc_of_a_program_that_has_one(self):
        found = whose_in_a_module("malloc", flags=[self.need_jemalloc()])
        self.assertEqual(found, ["jemalloc", "libjemalloc.so.2"] * 2)

    def test_gcc_binds_the_calls_that_build_a_group_as_the_program_loads(self):
        if "clang" in succeed(need("cc"), "--version"):
            self.skipTest("Clang has no attribute for it")
        program = compile_with_pkg_config("every_type.c", "-Wl,-z,lazy", package="lodge-image")
        relocations = succeed(need("readelf"), "--relocs", "--wide", program).splitlines()
        (creation,) = (line for line in relocations if " lodge_owner_create_" in line)
        self.assertIn("GLOB_DAT", creation)

    def test_every_library_loads_by_dlopen(self):
        for library in library_dir().glob("liblodge*.so"):
            succeed(need("python3"), "-c", "import ctypes, sys; ctypes.CDLL(sys.argv[1])", library)


if __name__ == "__main__":
    main()
