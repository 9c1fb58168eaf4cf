"""Folders depend on each other only as docs/architecture.md says."""

import re
import unittest

from toolchain import add_test, main
from tree import (
    CODE_SUFFIXES,
    CORE,
    FOLDERS,
    HEADER_SUFFIXES,
    PLUGINS,
    ROOT,
    code_in,
    public_headers,
)

CORE_MAY_INCLUDE = {"arena": set(), "ldg": set(), "collection": {"arena", "ldg"}}
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])(.*?)[>"]', re.MULTILINE)
CUDA_CALL = re.compile(r"\b(?:cuda|cu)[A-Z]\w*(?=\s*\()|<<<")
CUDA_BACKEND = ROOT / "arena/src/backends/gpu/cuda"
HIP_CALL = re.compile(r"\bhip[A-Z]\w*(?=\s*\()")
HIP_BACKEND = ROOT / "arena/src/backends/gpu/hip"
PUBLIC = public_headers()
ASKS_THE_COMPILER = re.compile(
    r"\b(?:__(?:CUDA|NVCC|HIP|AMDGCN|GNUC|NVCOMPILER|INTEL)\w*|__clang__|_MSC_VER|warpSize)\b"
)
PRIVATE_NAME = re.compile(r"\b(?:(?:LODGE|lodge)_\w*_\b|LODGE_PRIVATE_\w+)")


def sources_in(folder):
    return [path for path in sorted(folder.rglob("*")) if path.suffix in CODE_SUFFIXES]


def plugins_named_by(plugin):
    lists = (PLUGINS[plugin] / "CMakeLists.txt").read_text()
    uses = " ".join(re.findall(r"\bUSES\b([^)]*)", lists) + re.findall(r"lodge::(\w+)", lists))
    return set(uses.split()) & set(PLUGINS)


def may_include(name):
    """Folders, and files of the root. The umbrella headers bring their view plugin with them."""
    if name in CORE:
        return CORE_MAY_INCLUDE[name] | {name}
    umbrellas = {path.name for path in PUBLIC.values() if path.parent == ROOT}
    return {name, *CORE, *umbrellas, "const_device_view"} | plugins_named_by(name)


def is_installed(header):
    return header in PUBLIC.values() or header.parent.name == "detail"


def is_allowed(name, source, bracket, included):
    if bracket == '"':
        path = (source.parent / included).resolve()
        leaks_a_private_header = is_installed(source) and not is_installed(path)
        return path.is_relative_to(FOLDERS[name]) and not leaks_a_private_header
    if included.startswith("lodge/"):
        is_core_detail = name in CORE and "/detail/" in included
        is_visible = included in PUBLIC or is_core_detail
        return is_visible and included.split("/")[1] in may_include(name)
    return ".." not in included


def cuda_calls_in(source):
    """A plugin launches its own kernels, inside lodge_launch: only its runtime knows them."""
    calls = set(CUDA_CALL.findall(code_in(source)))
    return calls - {"cudaLaunchKernel"} if source.match("plugins/*/src/*.cu") else calls


def headers_in(folder):
    return [path for path in sources_in(folder) if path.suffix in HEADER_SUFFIXES]


def private_names_in(*folders):
    headers = [path for folder in folders for path in headers_in(folder) if is_installed(path)]
    return {name for header in headers for name in PRIVATE_NAME.findall(code_in(header))}


class Layers(unittest.TestCase):
    def includes_only_what_it_may(self, name):
        forbidden = [
            f"{source.relative_to(ROOT)}: {included}"
            for source in sources_in(FOLDERS[name])
            for bracket, included in INCLUDE.findall(code_in(source))
            if not is_allowed(name, source, bracket, included)
        ]
        self.assertEqual(forbidden, [])

    def test_only_the_cuda_backend_calls_cuda(self):
        sources = [source for folder in FOLDERS.values() for source in sources_in(folder)]
        callers = [source for source in sources if cuda_calls_in(source)]
        self.assertTrue(callers)
        allowed = CUDA_BACKEND, HIP_BACKEND  # HIP for NVIDIA's cards is a layer over CUDA
        self.assertEqual([str(path) for path in callers if path.parent not in allowed], [])

    def test_only_the_hip_backend_calls_hip(self):
        sources = [source for folder in FOLDERS.values() for source in sources_in(folder)]
        callers = {source.parent for source in sources if HIP_CALL.search(code_in(source))}
        self.assertEqual(callers, {HIP_BACKEND})

    def test_one_header_asks_which_compiler_this_is(self):
        headers = [header for folder in FOLDERS.values() for header in headers_in(folder)]
        askers = [header for header in headers if ASKS_THE_COMPILER.search(code_in(header))]
        self.assertEqual(askers, [ROOT / "ldg/platform.h"])

    def test_soa_and_stack_use_nothing_private_to_the_core(self):
        of_the_core = private_names_in(*CORE.values())
        self.assertIn("LODGE_REQUIRE_", of_the_core)
        for plugin in "soa", "stack":
            self.assertEqual(private_names_in(PLUGINS[plugin]) & of_the_core, set(), plugin)

    def test_the_rules_refuse_what_they_should(self):
        for source, bracket, included in [
            ("arena/arena.h", "<", "lodge/ldg/span.h"),
            ("arena/arena.h", '"', "src/internal.h"),
            ("collection/src/seal.c", "<", "lodge/const_device_view/const_device_view.h"),
            ("collection/src/seal.c", "<", "lodge/arena/src/internal.h"),
            ("collection/src/seal.c", '"', "../../arena/src/internal.h"),
        ]:
            self.assertFalse(is_allowed(source.split("/")[0], ROOT / source, bracket, included))


for each in FOLDERS:
    add_test(Layers, f"includes: {each}", Layers.includes_only_what_it_may, each)

if __name__ == "__main__":
    main()
