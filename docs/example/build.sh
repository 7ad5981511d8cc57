#!/usr/bin/env bash
# Builds the example into DIR, so that it leaves remarks, a profile, objects and time traces there.
# usage: docs/example/build.sh DIR
set -euo pipefail
mkdir -p "$1/src"
cp "$(dirname "$0")"/*.[ch] "$1/src"
cd "$1"
training=$(mktemp -d)
trap 'rm -rf "$training"' EXIT

# A first build runs once, to count what is hot.
clang-22 -O2 -fprofile-generate src/*.c -o "$training/filter"
LLVM_PROFILE_FILE="$training/filter.profraw" "$training/filter" >/dev/null
llvm-profdata-22 merge "$training/filter.profraw" -o filter.profdata

for source in src/*.c; do
    clang-22 -O2 -g -fprofile-use=filter.profdata -fsave-optimization-record \
        -ftime-trace -c "$source" -o "$(basename "$source" .c).o"
done
