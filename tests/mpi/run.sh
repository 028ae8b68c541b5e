#!/bin/sh
# Runs the tests of fwt_mpi.h with 1, 2, 4 and 8 ranks. A hang counts as a failure.
# usage: tests/mpi/run.sh PROGRAM...
set -eu

# As in tools/commands/ranks.c. MPI keeps memory to the end, which ASan would call a leak.
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none \
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none \
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_orte_execute_quiet=1 \
    OMPI_MCA_mpi_yield_when_idle=1 ASAN_OPTIONS=detect_leaks=0

for ranks in 1 2 4 8; do
    timeout 600 mpirun -n $ranks "$@"
done

status=0
seen=$(timeout 60 mpirun -n 4 "$@" mpi-fails 2>&1) || status=$?
case $status:$seen in
0:* | 124:* | *'the call returned'*) echo "a failure of MPI must end the job: status $status, $seen" && exit 1 ;;
esac
