# shellcheck shell=bash disable=SC2034
# What each job needs, by its Debian name, and how to get it. Sourced by ./run and the scripts here.
# A name that ends in `?` is optional: without it a feature is left out, or its tests are skipped.

demo_packages=(build-essential cmake ninja-build 'libjemalloc-dev?' 'libxxhash-dev?')
bench_packages=("${demo_packages[@]}" libcriterion-dev 'libeigen3-dev?')
test_packages=("${bench_packages[@]}" python3 'pkg-config?' 'git?' 'libopenmpi-dev?' 'openmpi-bin?'
    'python3-venv?' 'python3-dev?' 'clang?' 'valgrind?' 'iproute2?' 'gfortran?')
sanitizer_packages=("${test_packages[@]%\?}" libclang-rt-dev)
coverage_packages=("${test_packages[@]%\?}" gcovr)
docs_packages=(build-essential doxygen python3)
hip_packages=("${bench_packages[@]}" python3 pkg-config 'hipcc?' 'libamdhip64-dev?'
    'librocprim-dev?')
compiler_packages=("${hip_packages[@]}" 'clang-22?' gcc-offload-nvptx)
lint_packages=("${test_packages[@]%\?}" doxygen clang-format clang-tidy shellcheck)

has_command() { command -v "$1" >/dev/null; }
has_header() { printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | "${CC:-cc}" -E -; }

# Looks for the thing itself, so that one from a module or another package manager counts.
is_present() {
    case $1 in
    build-essential) has_header stdio.h && has_command "${CXX:-c++}" ;;
    ninja-build) has_command ninja ;;
    libamdhip64-dev) has_header hip/hip_runtime.h ;;
    libcriterion-dev) has_header criterion/criterion.h ;;
    libeigen3-dev) has_header eigen3/Eigen/Core ;;
    libjemalloc-dev) has_header jemalloc/jemalloc.h ;;
    librocprim-dev) has_header rocprim/rocprim.hpp ;;
    libxxhash-dev) has_header xxhash.h ;;
    libopenmpi-dev) echo '#include <mpi.h>' | mpicc -E -xc /dev/stdin ;;
    gcc-offload-nvptx) test -x "$(gcc -print-prog-name=accel/nvptx-none/mkoffload)" ;;
    iproute2) PATH=$PATH:/usr/sbin:/sbin has_command ip ;;
    openmpi-bin) has_command mpiexec ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.asan*" ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    python3-dev)
        test -f "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h"
        ;;
    *) has_command "$1" ;;
    esac >/dev/null 2>&1
}

missing_among() {
    local package
    for package; do
        is_present "${package%\?}" || echo "$package"
    done
}

install_with_apt() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0)
    has_command apt-get || return
    if ((EUID != 0)); then
        has_command sudo || return
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing with apt-get: $*"
    # One unreachable source fails the update, but need not fail the install.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# Installs what is missing where it can, lists the rest, and exits if any of that is not optional.
require() {
    local missing package is_stuck=false
    mapfile -t missing < <(missing_among "$@")
    ((${#missing[@]} == 0)) && return
    install_with_apt "${missing[@]%\?}" >&2 && return
    echo "These are missing, and could not be installed from here (Debian's names):" >&2
    for package in "${missing[@]}"; do
        echo "  ${package/%\?/ (optional)}" >&2
        [[ $package == *\? ]] || is_stuck=true
    done
    if $is_stuck; then exit 1; fi
}
