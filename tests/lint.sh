#!/usr/bin/env bash
# Formatters, linters and type checkers.
# usage: tests/lint.sh [PATH...]     (default: the whole project)
set -uo pipefail
cd "$(dirname "$0")/.." || exit 2
(($#)) || set -- .
mapfile -t files < <(git ls-files --cached --others --exclude-standard -- "$@" |
    grep -v '^tests/data/' | while read -r file; do [[ -f $file ]] && echo "$file"; done)
read -ra flags < <(make -s -f deploy/compile.mk BUILD=build print-flags)
status=0

named() { printf '%s\n' "${files[@]}" | grep -E "$1"; }
starting() { awk -v first="$1" '$0 ~ first { print FILENAME } { nextfile }' "${files[@]}"; }

# each BATCH COMMAND...: runs the command, on all cores, with files from standard input for {}.
each() {
    echo "lint: $2"
    # shellcheck disable=SC2016 # the inner shell expands these
    xargs -r -d '\n' -P "$(nproc)" -n "$1" bash -c 'eval "${0/\{\}/\"\$@\"}"' "${*:2}" || status=1
}

each 100 clang-format-22 --dry-run -Werror {} < <(named '\.[ch]$')
each 100 flake8 {} < <({ named '\.py$'; starting '^#!.*python'; } | sort -u)
each 100 shellcheck {} < <(starting '^#!.*[/ ](ba)?sh$')
# Only Debian's own build of Node.js looks for Debian's modules unasked.
NODE_PATH=/usr/share/nodejs each 100 eslint --format unix {} < <(named '\.js$')
each 1 tsc -p {} < <(named '/tsconfig\.json$')
PATH=$PATH:build/tools/actionlint/bin
if command -v actionlint >/dev/null; then
    each 1 actionlint {} < <(named '/github-actions\.yml$')
else
    echo "lint: actionlint is skipped, as it is not installed"
fi
for compiler in gcc clang-22; do
    each 20 $compiler "${flags[@]}" -Werror -fsyntax-only {} < <(named '^(proto|worker|coordinator)/.*\.c$')
done
# The analyser's own budget for a function, 225000, would take half of CI's time.
budget=(-Xclang -analyzer-config -Xclang "max-nodes=${ANALYZER_NODES:-10000}")
each 1 clang-tidy-22 --quiet {} -- "${flags[@]}" "${budget[@]}" < <(named '\.c$')

echo "lint: layers"
/usr/bin/python3 tests/layers.py || status=1
exit $status
