#!/bin/sh
# Runs the tests of fwt_mpi.h with 1, 2, 4 and 8 ranks. A hang counts as a failure.
# usage: tests/mpi/run.sh PROGRAM...
set -eu

# shellcheck source=tests/mpi/environment.sh
. "$(dirname "$0")/environment.sh"

for ranks in 1 2 4 8; do
    timeout 600 mpirun -n $ranks "$@"
done

status=0
seen=$(timeout 60 mpirun -n 4 "$@" mpi-fails 2>&1) || status=$?
case $status:$seen in
0:* | 124:* | *'the call returned'*) echo "a failure of MPI must end the job: status $status, $seen" && exit 1 ;;
esac
