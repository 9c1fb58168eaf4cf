"""Compiles a kernel with NVRTC as a CuPy RawKernel does, which takes no GPU."""

import ctypes
import shutil
import unittest
from pathlib import Path

CUPYS_OPTIONS = ("--std=c++17", "-ftz=true", "-arch=sm_90", "--device-as-default-execution-space")


class Refusal(Exception):
    """With the compiler's log. A warning counts."""


def ptx_of(source, include_dir, *options):
    nvcc = shutil.which("nvcc")
    if not nvcc:
        raise unittest.SkipTest("needs the CUDA Toolkit")
    toolkit = Path(nvcc).resolve().parents[1]
    libraries = sorted(toolkit.glob("lib*/libnvrtc.so*"))
    if not libraries:
        raise unittest.SkipTest("needs NVRTC")
    library, program = ctypes.CDLL(str(libraries[0])), ctypes.c_void_p()

    def text_of(kind):
        size = ctypes.c_size_t()
        getattr(library, f"nvrtcGet{kind}Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value + 1)
        getattr(library, f"nvrtcGet{kind}")(program, text)
        return text.value.decode()

    # libcu++ is in the first from CUDA 13 on.
    folders = [toolkit / "include/cccl", toolkit / "include", include_dir]
    words = [each.encode() for each in (*CUPYS_OPTIONS, *(f"-I{f}" for f in folders), *options)]
    library.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"kernel.cu", 0, None, None)
    try:
        array = (ctypes.c_char_p * len(words))(*words)
        if library.nvrtcCompileProgram(program, len(words), array) or text_of("ProgramLog"):
            raise Refusal(text_of("ProgramLog"))
        return text_of("PTX")
    finally:
        library.nvrtcDestroyProgram(ctypes.byref(program))
