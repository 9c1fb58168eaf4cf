#!/usr/bin/env bash
# Builds the wheel, installs it in build/venv, and tests it. Options go to pytest.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
cd "$here/../../.."
python=build/venv/bin/python
pip=("$python" -m pip --quiet --disable-pip-version-check)

if ! python3 -c 'import ensurepip, os, sys, sysconfig
sys.exit(not os.path.exists(sysconfig.get_path("include") + "/Python.h"))'; then
    echo "The Python tests need venv and Python.h (Debian: python3-venv, python3-dev)."
    echo "0 passed, 0 failed, 1 skipped"
    exit 0
fi

[[ -x $python ]] || python3 -m venv build/venv
"${pip[@]}" install --requirement "$here/requirements.txt"
# These are large, so the tests that need them are skipped unless they are asked for.
if [[ ${LODGE_TEST_OPTIONAL:-} == 1 ]]; then
    "${pip[@]}" install --requirement "$here/requirements-optional.txt"
fi

rm -rf build/wheels
"${pip[@]}" wheel --no-build-isolation --no-deps --wheel-dir build/wheels \
    --config-settings build-dir=build/wheel \
    --config-settings cmake.define.LODGE_WARNINGS_AS_ERRORS=ON .
"${pip[@]}" install --force-reinstall --no-deps build/wheels/lodge-*.whl

exec "$python" -m pytest --quiet -rs "$@"
