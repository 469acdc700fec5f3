#!/usr/bin/env bash
# Runs a sweep under PBS Pro, OpenPBS or Torque, and submits itself again until the sweep is done.
# Run it directly, not with qsub: the two dialects need different options, which it supplies.
#
#     pbs.sh SWEEP [RESULTS.h5]

# ---- Site settings ------------------------------------------------------------------------------
dialect=${PBS_DIALECT:-pro} # pro (PBS Pro, OpenPBS) or torque
nodes=1
ranks_a_node=16
walltime_seconds=3600
spare_seconds=120           # PBS gives no warning, so the run stops this long before the limit
qsub_options=(-N lcsweep -j oe) # add -q QUEUE, -A ACCOUNT
load_modules() { :; }       # module load ...
lcsweep=${LCSWEEP:-lcsweep}
launcher=mpirun
site_options=()             # (--single-writer) if the nodes write over NFS
max_restarts=20
default_sweep=
# -------------------------------------------------------------------------------------------------

set -u

fail() {
    echo "pbs.sh: $1" >&2
    exit 2
}

# submit SCRIPT SWEEP OUTPUT RESTARTS
submit() {
    local resources walltime variables
    [[ "$1$2$3$lcsweep" != *[,\'\"[:space:]]* ]] ||
        fail "qsub cannot pass on a path with a comma, quote or space; rename it"
    case $dialect in
    pro) resources=select=$nodes:ncpus=$ranks_a_node:mpiprocs=$ranks_a_node ;;
    torque) resources=nodes=$nodes:ppn=$ranks_a_node ;;
    *) fail "dialect is '$dialect', but must be pro or torque" ;;
    esac
    printf -v walltime '%02d:%02d:%02d' \
        $((walltime_seconds / 3600)) $((walltime_seconds / 60 % 60)) $((walltime_seconds % 60))
    variables=LCSWEEP_SCRIPT=$1,LCSWEEP_SWEEP=$2,LCSWEEP_OUTPUT=$3,LCSWEEP_RESTARTS=$4
    qsub "${qsub_options[@]}" -S /bin/bash -l "$resources" -l "walltime=$walltime" \
        -v "$variables,LCSWEEP=$lcsweep,PBS_DIALECT=$dialect" "$1"
}

if [ -z "${LCSWEEP_SCRIPT:-}" ]; then
    [ "${PBS_ENVIRONMENT:-}" != PBS_BATCH ] || fail "run this script directly, not with qsub"
    sweep=${1:-$default_sweep}
    [ -f "$sweep" ] || fail "usage: pbs.sh SWEEP [RESULTS.h5], where SWEEP is a file"
    submit "$(realpath "$0")" "$sweep" "${2:-$(basename "${sweep%.*}").h5}" 0
    exit
fi

cd "$PBS_O_WORKDIR" || exit
load_modules
export OPENBLAS_NUM_THREADS=1 # or each rank starts an idle thread for every core
read -ra launch <<<"$launcher"
"${launch[@]}" -n "$(wc -l <"$PBS_NODEFILE")" -hostfile "$PBS_NODEFILE" \
    "$lcsweep" run "$LCSWEEP_SWEEP" -o "$LCSWEEP_OUTPUT" ${site_options[@]+"${site_options[@]}"} \
    --time-limit $((${PBS_WALLTIME:-$walltime_seconds} - spare_seconds))
status=$?

if [ $status -eq 75 ]; then
    "$lcsweep" status --check "$LCSWEEP_OUTPUT"
    status=$?
fi
if [ $status -eq 75 ] && [ "$LCSWEEP_RESTARTS" -lt $max_restarts ]; then
    submit "$LCSWEEP_SCRIPT" "$LCSWEEP_SWEEP" "$LCSWEEP_OUTPUT" $((LCSWEEP_RESTARTS + 1))
fi
exit $status
