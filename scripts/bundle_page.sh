#!/usr/bin/env bash
# Writes the page's libraries into its static/vendor folder. Only this script needs Node.
set -euo pipefail
vendor=$(dirname "$(dirname "$(readlink -f "$0")")")/src/hey_reachy/links/page/static/vendor
libraries=(preact@11.3.0 htm@3.1.1 uplot@1.6.32)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
npm install --silent --legacy-peer-deps "${libraries[@]}" esbuild@0.25.0

cat >preact.js <<'END'
export { createContext, render } from "preact";
export { useContext, useEffect, useErrorBoundary, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
export { html } from "htm/preact";
END
echo 'export { default } from "uplot"; import "uplot/dist/uPlot.min.css";' >uplot.js
npx esbuild preact.js uplot.js --bundle --minify --format=esm --log-level=warning --outdir="$vendor"
for library in "${libraries[@]}"; do
    printf '%s\n\n%s\n\n' "$library" "$(cat "node_modules/${library%@*}/LICENSE")"
done >"$vendor/LICENSES.txt"
