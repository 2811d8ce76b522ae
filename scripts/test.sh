#!/usr/bin/env bash
# Installs what the tests need, and runs them.
#   scripts/test.sh          everything
#   scripts/test.sh unit     the checks and the unit tests, which need no model and no service
#   scripts/test.sh ARGS     pytest alone, with these arguments
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=scripts/test_environment.sh
source "$root/scripts/test_environment.sh"
cd "$root"

quick_checks() {
    install_development_tools
    ruff check .
    ruff format --check .
    lint-imports --no-logo
    # Run scripts/lock.sh if these differ.
    exported_requirements | diff requirements.txt -
    mypy &
    local typing=$! status=0
    without_network env -u REACHY_TEST_MODELS pytest -q tests/unit || status=$?
    wait "$typing"
    return "$status"
}

# Only these have no wheel. They build from Debian's packages, or are plain Python.
check_that_requirements_install() {
    local target
    for target in x86_64-manylinux_2_35:3.11 aarch64-manylinux_2_35:3.13 aarch64-apple-darwin:3.13; do
        MACOSX_DEPLOYMENT_TARGET=14.0 "$uv" pip install --quiet --dry-run --target "$root/.tools/none" \
            --python-platform "${target%:*}" --python-version "${target#*:}" -r requirements.txt \
            --only-binary :all: --no-binary hey-reachy,pygobject,pycairo,srt
        echo "requirements.txt installs on $target."
    done
}

if [[ $* == unit ]]; then
    quick_checks
elif (($#)); then
    install_test_environment
    without_network pytest "$@"
else
    quick_checks
    check_that_requirements_install
    install_test_environment
    # Much of a test is spent waiting for a move or a sound, so more of them run than there are cores.
    without_network pytest -q -n 4 --dist worksteal -m "not alone" tests/integration tests/system
    without_network pytest -q -m alone tests/integration tests/system
fi
