#!/usr/bin/env bash
# Runs a sweep on every core of this machine. Run it again to continue after an interruption.
#
#     local.sh SWEEP [RESULTS.h5 [OPTIONS OF 'lcsweep run']]

# ---- Site settings ------------------------------------------------------------------------------
lcsweep=${LCSWEEP:-}  # the program; empty means the one built beside this script, or on PATH
launcher=${MPIRUN:-mpirun}
ranks=${RANKS:-}      # empty means one for each core that this process may use
# -------------------------------------------------------------------------------------------------

set -euo pipefail
sweep=${1:?usage: local.sh SWEEP [RESULTS.h5 [OPTIONS]]}
output=${2:-$(basename "${sweep%.*}").h5}
built=$(dirname "$0")/../build/lcsweep
[ -n "$lcsweep" ] || lcsweep=$([ -x "$built" ] && echo "$built" || echo lcsweep)
if [ -z "$ranks" ]; then
    cores=$(lscpu --parse=socket,core | grep -v '^#' | sort -u | wc -l)
    allowed=$(env -u OMP_NUM_THREADS nproc)
    ranks=$((cores < allowed ? cores : allowed))
fi

# Open MPI refuses root, which is the only user of many containers.
if [ "$(id -u)" -eq 0 ]; then
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
fi
# It also looks for ssh, although nothing leaves this machine, and would pin the ranks of two
# sweeps to the same cores.
export OMPI_MCA_plm=${OMPI_MCA_plm:-isolated}
export OMPI_MCA_hwloc_base_binding_policy=${OMPI_MCA_hwloc_base_binding_policy:-none}
export HWLOC_COMPONENTS=${HWLOC_COMPONENTS:--pci,-linuxio,-opencl,-gl} # or it surveys every device
export OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe # the same for Open MPI 5

export OPENBLAS_NUM_THREADS=1 # or each rank starts an idle thread for every core
read -ra launch <<<"$launcher"
exec "${launch[@]}" -n "$ranks" "$lcsweep" run "$sweep" -o "$output" "${@:3}"
