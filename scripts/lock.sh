#!/usr/bin/env bash
# Updates uv.lock from pyproject.toml, and requirements.txt from uv.lock. Arguments go to `uv lock`.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=scripts/bootstrap.sh
source "$root/scripts/bootstrap.sh"
ensure_uv
cd "$root"

"$uv" lock "$@"
# The lock keeps versions and drops download addresses, so it is the same behind any mirror.
# With no manifest, uv knows to look the addresses up again when it needs them.
sed -E -i -e 's#registry = "[^"]*"#registry = "index"#' \
    -e '/^sdist = /d' -e '/^wheels = \[/,/^\]/d' -e '/^\[manifest\]/,/^$/d' uv.lock
exported_requirements >requirements.txt
