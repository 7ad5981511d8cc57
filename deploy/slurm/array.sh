#!/bin/sh
# Analyses each BUILD in its own element of a job array, then merges the snapshots in a last job.
#
# usage: array.sh OUT BUILD...
#
# The report lands in OUT/report. It waits for that, and exits as the merging `optmill analyze` does.
# All paths must be on a shared file system. sbatch takes its options from the environment, such as
# SBATCH_PARTITION and SBATCH_TIMELIMIT.
set -eu

# Slurm runs a copy of this script for the two steps. The builds are its arguments.
case ${OPTMILL_STEP:-} in
shard)
    out=$1
    shift "$SLURM_ARRAY_TASK_ID"
    exec optmill analyze "$1" -o "$out/shard-$SLURM_ARRAY_TASK_ID" --format json
    ;;
merge)
    out=$1 count=$(($# - 1))
    # Every snapshot is named, so that a shard which failed is reported as missing.
    set --
    for shard in $(seq "$count"); do
        set -- "$@" "$out/shard-$shard/results.optmill"
    done
    exec optmill analyze "$@" -o "$out/report"
    ;;
esac

[ $# -ge 2 ] || { echo "usage: $0 OUT BUILD..." >&2; exit 2; }
mkdir -p "$1"
# Or last night's snapshot would stand in for a shard that fails tonight.
rm -f "$1"/shard-*/results.optmill
array=$(OPTMILL_STEP=shard sbatch --parsable --job-name=optmill-shard --array="1-$(($# - 1))" \
    --output="$1/shard-%a.log" "$0" "$@")
OPTMILL_STEP=merge exec sbatch --quiet --wait --job-name=optmill-merge \
    --dependency="afterany:${array%%;*}" --output="$1/merge.log" "$0" "$@"
