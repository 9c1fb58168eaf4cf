#!/usr/bin/env bash
# launch.sh PROGRAM [ARGUMENT]...
# Runs the program, under compute-sanitizer if LODGE_GPU_SANITIZER names one of its tools.
set -u
[[ -n ${LODGE_GPU_SANITIZER-} ]] || exec "$@"

log=$(mktemp)
trap 'rm -f "$log"' EXIT
compute-sanitizer --tool "$LODGE_GPU_SANITIZER" --target-processes all --error-exitcode 1 \
    --log-file "$log" "$@"
status=$?

# The exit code leaves out warnings, so a clean log must be its heading and a count of 0.
clean='^=+ COMPUTE-SANITIZER
=+ (ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards displayed \(0 errors, 0 warnings\))$'
[[ $(<"$log") =~ $clean ]] && exit "$status"
cat "$log" >&2
exit 1
