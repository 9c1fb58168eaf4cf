#!/usr/bin/env bash
# watch.sh REPORT "MISTAKE..." COMMAND...
# The command must be clean when given "none", and fail with REPORT when given each mistake.
set -u
report=$1
mistakes=$2
shift 2
if ! output=$("$@" none 2>&1); then
    printf '%s\n' "$output"
    [[ ${LODGE_REQUIRE_GPU:-} != 1 && $output == *"no usable GPU"* ]] && exit 77
    exit 1
fi
for mistake in $mistakes; do
    if output=$("$@" "$mistake" 2>&1) || [[ $output != *"$report"* ]]; then
        printf '"%s" was not reported for %s:\n%s\n' "$report" "$mistake" "$output"
        exit 1
    fi
done
