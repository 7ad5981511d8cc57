#!/bin/sh
# Reports on tonight's build, holds it against the nights before, and redraws the history.
#
# usage: nightly.sh BUILD STORE [OPTMILL-OPTION...]
#
# Run it in the checkout, after the build. STORE keeps one snapshot a night in nights/, tonight's
# report in report/, and the charts in history/. The exit status is that of `optmill analyze`.
#
#   NIGHT  tonight's name (default: the date); names must sort in order of time
#   KEEP   how many snapshots to keep (default: 90)
set -eu
[ $# -ge 2 ] || { echo "usage: $0 BUILD STORE [OPTMILL-OPTION...]" >&2; exit 2; }
build=$1 store=$2
shift 2
night=${NIGHT:-$(date +%F)}
export LC_ALL=C
mkdir -p "$store/nights"

# Each file is held against the last night that had it whole, so every night is given. A second run
# on one night is held against the same nights as the first, and the first night against itself.
baselines=0
for snapshot in "$store"/nights/*.optmill; do
    if [ -f "$snapshot" ] && [ "$snapshot" != "$store/nights/$night.optmill" ]; then
        set -- "$@" --baseline "$snapshot"
        baselines=$((baselines + 1))
    fi
done
[ $baselines -gt 0 ] || set -- "$@" --baseline "$build"

status=0
optmill analyze "$build" -o "$store/report" --format html,json,text,markdown,sarif "$@" || status=$?
case $status in 0 | 1 | 3) ;; *) exit "$status" ;; esac

cp "$store/report/results.optmill" "$store/nights/$night.partial"
mv "$store/nights/$night.partial" "$store/nights/$night.optmill"
set -- "$store"/nights/*.optmill
while [ $# -gt "${KEEP:-90}" ]; do
    rm -f -- "$1"
    shift
done

# Status 3 is about earlier nights, which had their own.
optmill history "$@" -o "$store/history" > /dev/null || [ $? -eq 3 ] || exit 2
exit "$status"
