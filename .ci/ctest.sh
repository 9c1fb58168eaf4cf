# shellcheck shell=bash
# Building tests and running them. Sourced by ./run and the scripts here.

cores() { echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"; }

# run_ctest FOLDER [CTEST_OPTION]...: leaves FOLDER/results.xml for count.py.
run_ctest() {
    local folder
    folder=$(readlink -f "$1")
    shift
    rm -f "$folder/results.xml"
    # The large limits keep each program's closing count in the results.
    ctest --test-dir "$folder" --parallel "$(cores)" --output-on-failure --no-tests=error \
        --output-junit "$folder/results.xml" --test-output-size-passed 10000000 \
        --test-output-size-failed 10000000 "$@"
}

# build_and_test FOLDER [CTEST_OPTION]...: builds only the programs that the chosen tests name.
build_and_test() {
    local programs code=0
    mapfile -t programs < <(ctest --test-dir "$1" --show-only --verbose "${@:2}" 2>&1 |
        grep -oP "\Q$1/\E\K[\w./-]+" | sort -u |
        grep -xFf <(ninja -C "$1" -t targets all | grep -oP '^.*(?=: \w+_EXECUTABLE_LINKER)'))
    ninja -C "$1" -j "$(cores)" "${programs[@]}" >"$1.log" ||
        { cat "$1.log" && return 1; }
    run_ctest "$@" || code=1
    python3 .ci/count.py "$1/results.xml" && return "$code"
}
