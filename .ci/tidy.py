"""Runs clang-tidy on the given files, as the `checked` preset and the wheel compile them.

Clang 14 cannot parse CUDA's device headers, so a .cu file gets cuda_shim.h in their place. One
that includes Thrust, CUB or libcu++ is left out and named, as is a file that needs a package
which is not here.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DATABASES = [Path("build", name, "compile_commands.json") for name in ("wheel", "checked")]
LANGUAGES = {
    ".c": "-std=c11 -D_GNU_SOURCE=1 -fopenmp",
    ".cpp": "-std=c++17",
    ".cu": "-std=c++17 -xcuda --cuda-device-only --cuda-gpu-arch=sm_80 -nocudainc -nocudalib "
    "-Wno-unknown-cuda-version -Xclang -fcuda-allow-variadic-functions -include .ci/cuda_shim.h",
}
FLAG = re.compile(r"(?<= )(?:-[DI]|-isystem[ =]|-std=|-mavx)(?:[^\s\"\\]|\\.|\".*?\")*")
# With -MG, a header that is not on this machine is listed without a folder before it.
# eos.h and xray.h are made by `lodge header` while the tests run.
OUT_OF_REACH = re.compile(
    r"((?<=[ /])(?:thrust|cub|cuda/std)/|cuda_fp16|hip_runtime\.h"
    r"|(?<= )(?:cuda|hip/|nanobind/|Eigen/|(?:omp|eos|xray)\.h))"
)
EVERYWHERE = ["-Ibuild/checked/include", "-Itests", "-I."]


def commands_by_file() -> dict[Path, str]:
    entries = [
        entry for path in DATABASES if path.exists() for entry in json.loads(path.read_text())
    ]
    # Tests compile some sources a second time, after the library has.
    return {Path(entry["file"]).resolve(): entry["command"] for entry in reversed(entries)}


def any_command(commands: dict[Path, str]) -> str:
    """For a file that no target compiles: it may use any package that the others do."""
    packages = {flag for each in commands.values() for flag in FLAG.findall(each)}
    folders = " ".join(flag for flag in sorted(packages) if flag.startswith("-isystem"))
    return f"cc -D__HIP_PLATFORM_AMD__ {folders}"


def flags_for(file: Path, command: str) -> list[str]:
    flags = " ".join(FLAG.findall(command)).replace("-isystem=", "-isystem ")
    if nvcc := shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc"):
        flags += f" -isystem {Path(nvcc).resolve().parents[1]}/include"
    return shlex.split(f"{LANGUAGES[file.suffix]} {flags}") + EVERYWHERE


def output_of(*command: str | Path) -> tuple[bool, str]:
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    return process.returncode == 0, process.stdout


def check(file: Path, command: str) -> bool:
    flags = flags_for(file, command)
    if file.suffix == ".cu" or command.startswith("cc "):
        includes = output_of("clang", *flags, "-M", "-MG", file)[1]
        if reason := OUT_OF_REACH.search(includes):
            print(f"left out, because it includes {reason[1]}: {file}", flush=True)
            return True
    is_clean, findings = output_of("clang-tidy", "--quiet", file, "--", *flags)
    if not is_clean:
        print(findings or f"{file}: clang-tidy failed", flush=True)
    return is_clean


def main(names: list[str]) -> int:
    commands = commands_by_file()
    files = [Path(name) for name in names]
    chosen = [commands.get(file.resolve()) or any_command(commands) for file in files]
    cores = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", len(os.sched_getaffinity(0))))
    with ThreadPoolExecutor(cores) as pool:
        outcomes = list(pool.map(check, files, chosen))
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
