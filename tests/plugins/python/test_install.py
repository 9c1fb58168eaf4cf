"""run.sh installs the wheel that the other tests use. These look at it, and install from git."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lodge


def test_the_package_is_typed_and_has_the_librarys_version():
    package = Path(lodge.__file__).parent
    assert {"py.typed", "_core.pyi"} <= {file.name for file in package.iterdir()}
    assert importlib.metadata.version("lodge") == lodge.__version__


def test_a_plain_interpreter_imports_it_with_no_jemalloc_and_no_gpu_library():
    script = "import lodge; print(open('/proc/self/maps').read())"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "liblodge" in loaded
    assert "jemalloc" not in loaded
    assert "libcuda" not in loaded


@pytest.mark.install
def test_pip_installs_from_a_git_url_without_cuda(repository, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(repository, source, ignore=shutil.ignore_patterns("build", ".*", "__pycache__"))
    git = ["git", "-C", source, "-c", "user.name=Lodge", "-c", "user.email=lodge@localhost"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "Copy"]):
        subprocess.run([*git, *step], check=True, capture_output=True)

    pip = [sys.executable, "-m", "pip", "install", "--no-build-isolation", "--no-deps"]
    pip += ["--no-cache-dir", "--config-settings", "cmake.build-type=None"]  # quicker to build
    pip += ["--target", site, f"git+{source.as_uri()}"]
    subprocess.check_call(pip, env={**os.environ, "LODGE_CUDA": "OFF"})

    script = """import lodge
lodge.save("a.lodge", {"a": [1, 2]})
print(lodge.__file__, lodge.open("a.lodge")["a"].sum())
lodge.open("a.lodge").to_device()"""
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=site, capture_output=True, text=True, check=False
    )
    assert result.stdout == f"{site}/lodge/__init__.py 3\n"
    assert "built without CUDA" in result.stderr
