#!/usr/bin/env bash
# Submits a sweep as an array of shards, and a job that merges them once all have ended. Run it
# directly, not with sbatch. The site settings are those in slurm.sh beside it.
#
#     slurm-array.sh SWEEP RESULTS.h5 SHARDS [OPTIONS OF sbatch]
set -euo pipefail

if [ $# -lt 3 ] || ! [[ $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: slurm-array.sh SWEEP RESULTS.h5 SHARDS [OPTIONS OF sbatch]" >&2
    exit 2
fi
job=("$(dirname "$0")/slurm.sh" "$1" "$2")
export LCSWEEP_SHARDS=$3

array=$(sbatch --parsable --export=ALL --array="0-$(($3 - 1))" "${@:4}" "${job[@]}")
array=${array%%;*}
merge=$(sbatch --parsable --export=ALL --dependency="afterany:$array" "${@:4}" "${job[@]}")
echo "submitted $3 shards as job $array, and their merge as job ${merge%%;*}"
