#!/usr/bin/env bash
# The demo's command line: test.sh PROGRAM
set -euo pipefail
demo=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# expect EXIT_CODE TEXT [ARGUMENT]...
expect() {
    local status=0 output
    output=$("$demo" --backend host "${@:3}" 2>&1) || status=$?
    if [[ $status != "$1" || $output != *"$2"* ]]; then
        printf 'expected exit %s and "%s" from: %s\ngot exit %s and:\n%s\n' \
            "$1" "$2" "${*:3}" "$status" "$output"
        exit 1
    fi
}

expect 0 "usage:" --help
expect 2 "unknown option '--fast'" --fast
expect 2 "--size cannot be 'huge'" --size huge
expect 2 "--lookups needs a value" --lookups
expect 2 "--lookups takes a whole number" --lookups 0
expect 2 "--lookups takes a whole number" --lookups -5
expect 2 "--points takes a whole number" --points 1e3
expect 2 "--index cannot go with --load" --load tables --index bins
expect 2 "--no-verify goes with --load" --no-verify
expect 1 "past its limit" --size large --points 100000 --index union

expect 0 "checksum: 299541" --lookups=100000 --save "$folder/tables"
expect 0 "checksum: 299541" --lookups 100000 --load "$folder/tables"
expect 0 "checksum: 299541" --lookups 100000 --load "$folder/tables" --no-verify
expect 1 "missing" --load "$folder/missing"

# Where no checksum is published, the three indexes must still agree.
for points in 2 57; do
    checksum=$("$demo" --backend host --size large --points $points --lookups 1001 | grep ^checksum)
    expect 0 "$checksum" --size large --points $points --lookups 1001 --index union
    expect 0 "$checksum" --size large --points $points --lookups 1001 --index bisect
done
