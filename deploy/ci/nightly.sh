#!/bin/sh
# Reports on tonight's build, holds it against the previous night, and redraws the history.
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

# A second run on one night is held against the same baseline as the first.
baseline=
for snapshot in "$store"/nights/*.optmill; do
    if [ -f "$snapshot" ] && [ "$snapshot" != "$store/nights/$night.optmill" ]; then
        baseline=$snapshot
    fi
done

# With the baseline's commit at hand, the page can show the old source beside the new.
old_source=$(mktemp -d)
trap 'rm -rf "$old_source"' EXIT
commit=$(cat "${baseline%.optmill}.commit" 2> /dev/null) || commit=
if [ -n "$commit" ] && git cat-file -e "$commit" 2> /dev/null; then
    git archive "$commit" | tar -x -C "$old_source"
    set -- --old-source-dir "$old_source" "$@"
fi

# On the first night there is nothing to lose, so the build is its own baseline.
status=0
optmill analyze "$build" -o "$store/report" --format html,json,text,markdown,sarif \
    --baseline "${baseline:-$build}" "$@" || status=$?
case $status in 0 | 1 | 3) ;; *) exit "$status" ;; esac

cp "$store/report/results.optmill" "$store/nights/$night.partial"
mv "$store/nights/$night.partial" "$store/nights/$night.optmill"
git rev-parse HEAD > "$store/nights/$night.commit" 2> /dev/null || rm "$store/nights/$night.commit"
set -- "$store"/nights/*.optmill
while [ $# -gt "${KEEP:-90}" ]; do
    rm -f -- "$1" "${1%.optmill}.commit"
    shift
done

# Status 3 is about earlier nights, which had their own.
optmill history "$@" -o "$store/history" > /dev/null || [ $? -eq 3 ] || exit 2
exit "$status"
