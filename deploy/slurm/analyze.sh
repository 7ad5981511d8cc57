#!/usr/bin/env bash
# Runs `optmill analyze` on all nodes of one allocation, and exits as that does.
#
# usage: sbatch [SBATCH_OPTION...] analyze.sh ANALYZE_ARGUMENT...
#
# In the environment:
#   OPTMILL_COORDINATOR_MB  the coordinator's share of its node (default: half the job's memory there)
#   OPTMILL_WORKER_MB       the memory for which a node gets a worker (default: 256)
#
#SBATCH --job-name=optmill
#SBATCH --no-kill
set -euo pipefail

# Enough for one worker on ordinary input, with the process that watches it.
readonly LEAST_MB=64
# optmill's own limits.
readonly MOST_WORKERS=10000 MOST_WORKERS_ON_A_NODE=1024

fail() {
    echo "optmill: $*" >&2
    exit 2
}

min() { echo $(($1 < $2 ? $1 : $2)); }
max() { echo $(($1 > $2 ? $1 : $2)); }

# A line for each node. Slurm writes 8, 8 and 4 as "8(x2),4".
cpus_of_nodes() {
    tr , '\n' <<<"$SLURM_JOB_CPUS_PER_NODE" |
        awk -F '[(x)]+' '{ for (left = NF > 1 ? $2 : 1; left; left--) print $1 }'
}

# Fills `memory`, with 0 for a node where the job has no limit.
find_memory() {
    local node group megabytes
    for node in "${nodes[@]}"; do
        memory[$node]=$((${SLURM_MEM_PER_NODE:-0} + ${SLURM_MEM_PER_CPU:-0} * ${cpus[$node]}))
    done
    ((${memory[$SLURMD_NODENAME]} == 0)) || return 0
    # What --mem=0 and --mem-per-gpu come to is not in the environment.
    while read -r group megabytes; do
        for node in $(scontrol show hostnames "$group"); do
            memory[$node]=$megabytes
        done
    done < <(scontrol --details show job "$SLURM_JOB_ID" |
        sed -n 's/^ *Nodes=\([^ ]*\) CPU_IDs=[^ ]* Mem=\([0-9]*\).*/\1 \2/p')
}

# Takes the coordinator's CPUs and memory out of its node's. It merges all but the remarks
# itself. One worker always stays beside it, so that the run outlives all other nodes.
set_coordinator_aside() {
    local home=$SLURMD_NODENAME share
    OPTMILL_CPUS=$(max 1 "$(min $((${cpus[$home]} - 1)) $(((all_cpus + 1) / 2)))")
    export OPTMILL_CPUS
    cpus[$home]=$(max 1 $((${cpus[$home]} - OPTMILL_CPUS)))
    ((${memory[$home]})) || return 0
    share=${OPTMILL_COORDINATOR_MB:-$((${memory[$home]} / 2))}
    ((${memory[$home]} - share >= LEAST_MB)) ||
        fail "the job has ${memory[$home]} MB on $home: too little for the coordinator's" \
            "$share MB and a worker's $LEAST_MB MB; raise --mem"
    memory[$home]=$((${memory[$home]} - share))
    bound=$share
}

# Fills `placement`, and lowers `bound` to the memory that any one worker has.
place_workers() {
    local node workers most
    most=$(min $MOST_WORKERS_ON_A_NODE $((MOST_WORKERS / ${#nodes[@]})))
    for node in "${nodes[@]}"; do
        workers=$(min "${cpus[$node]}" "$most")
        if ((${memory[$node]})); then
            ((${memory[$node]} >= LEAST_MB)) || continue
            workers=$(min "$workers" "$(max 1 $((${memory[$node]} / ${OPTMILL_WORKER_MB:-256})))")
            bound=$(min "${bound:-${memory[$node]}}" $((${memory[$node]} / workers)))
        fi
        placement+=("--slurm-node=$node:$workers:${memory[$node]}")
    done
}

[[ ${SLURM_JOB_ID:-} && ${SLURMD_NODENAME:-} ]] ||
    fail "usage: sbatch [SBATCH_OPTION...] $0 ANALYZE_ARGUMENT..."
command -v optmill >/dev/null || fail "optmill is not on the job's PATH"
for setting in OPTMILL_COORDINATOR_MB OPTMILL_WORKER_MB; do
    [[ ${!setting:-1} =~ ^[1-9][0-9]{0,8}$ ]] ||
        fail "$setting takes a number of megabytes, not \"${!setting}\""
done

declare -A cpus memory
nodes=() placement=() all_cpus=0 bound=''
while read -r node count; do
    nodes+=("$node")
    cpus[$node]=$count
    all_cpus=$((all_cpus + count))
done < <(paste <(scontrol show hostnames "$SLURM_JOB_NODELIST") <(cpus_of_nodes))
find_memory
set_coordinator_aside
place_workers

echo "optmill: the coordinator has $OPTMILL_CPUS of the CPUs on $SLURMD_NODENAME;" \
    "workers: ${placement[*]#*=}" >&2
# srun would take these for the size of each step.
unset SLURM_MEM_PER_CPU SLURM_MEM_PER_NODE SLURM_MEM_PER_GPU
unset SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK SLURM_TRES_PER_TASK
exec optmill analyze "${placement[@]}" ${bound:+"--memory=${bound}M"} "$@"
