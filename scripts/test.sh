#!/usr/bin/env bash
# Installs what the tests need, and runs them.
#   scripts/test.sh          everything
#   scripts/test.sh unit     the checks and the unit tests, which need no model and no service
#   scripts/test.sh home     only the tests on a real Home Assistant
#   scripts/test.sh install  the app store's check, and each way to install, which "everything" leaves out
#   scripts/test.sh ARGS     pytest alone, with these arguments
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=scripts/test_environment.sh
source "$root/scripts/test_environment.sh"
cd "$root"

quick_checks() {
    ruff check .
    ruff format --check .
    lint-imports --no-logo
    # Run scripts/lock.sh if these differ.
    exported_requirements | diff requirements.txt -
    mypy &
    local typing=$! status=0
    without_network env -u REACHY_TEST_MODELS pytest -q -n 2 tests/unit || status=$?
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
    install_development_tools
    quick_checks
elif [[ ${1:-} == home ]]; then
    install_test_environment
    without_network pytest -q tests/home "${@:2}"
elif [[ ${1:-} == install ]]; then
    install_test_environment
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    git clone --quiet "$root" "$scratch/clone"
    reachy-mini-app-assistant check "$scratch/clone"
    # The tests have no network, so this fills uv's cache for them.
    (cd "$scratch" && "$uv" venv --quiet --python "$root/.venv/bin/python" && "$uv" pip install --quiet ./clone)
    PATH=$(dirname "$uv"):$PATH without_network pytest -q tests/install "${@:2}"
elif (($#)); then
    install_test_environment
    without_network pytest "$@"
else
    install_development_tools
    install_test_programs
    fetch_test_models >"$root/.tools/models.log" 2>&1 &
    fetching=$!
    quick_checks
    check_that_requirements_install
    echo "Fetching the models. The first time, that takes some minutes."
    wait "$fetching" || { cat "$root/.tools/models.log" && exit 1; }
    # Much of a test is spent waiting for a move or a sound, so four at once suit two cores.
    without_network pytest -q -n 4 --dist worksteal -m "not alone" tests/integration tests/system
    without_network pytest -q -n 2 tests/home
    without_network pytest -q -m alone tests/integration tests/system
fi
