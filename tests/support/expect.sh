#!/usr/bin/env bash
# expect.sh PATTERN PROGRAM [ARGUMENT]...
# CTest's own pattern matching ignores the exit code; this checks both.
set -u
pattern=$1
shift
output=$("$@" 2>&1)
status=$?
printf '%s\n' "$output"
if ((status != 0)); then
    [[ $output == *"no usable GPU"* && ${LODGE_REQUIRE_GPU:-} != 1 ]] && exit 77
    exit 1
fi
[[ $output$'\n' =~ $pattern ]]
