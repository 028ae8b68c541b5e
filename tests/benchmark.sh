#!/bin/bash
# usage: tests/benchmark.sh [BUILD...]
# Times the simulator, with every check and counter on: the median of five, in seconds of processor
# time. A BUILD is a folder with the days' programs. Name several to compare them in one run.
set -euo pipefail
[ $# -gt 0 ] || set -- "$(dirname "$0")/../build/course/sm_90"
TIMEFORMAT='%U %S'
export OMP_NUM_THREADS=1 # Threads that wait for the input to be filled would count as work.

seconds() {
    { time "$1/${2%%/*}_sim" "${@:2}" --once >/dev/null; } 2>&1 | awk '{ print $1 + $2 }'
}

while read -ra problem; do
    for build; do # A run that fails must end the script, and not be shown as a short time.
        "$build/${problem[0]%%/*}_sim" "${problem[@]}" --once >/dev/null
    done
    printf '%-50s' "${problem[*]}"
    # The builds take turns, so that a busy moment of the machine slows them alike.
    for _ in 1 2 3 4 5; do
        for ((i = 1; i <= $#; i++)); do
            echo "$i $(seconds "${!i}" "${problem[@]}")"
        done
    done | sort -k1,1n -k2,2n | awk 'NR % 5 == 3 { printf "%8.3f", $2 }'
    echo
done <<'PROBLEMS'
day20/fwt/06 --size 15 --batch 64 --dtype float32
day16/fwt/06 --size 15 --batch 64
day15/gemm/03 --size 256x256x256
day15/gemm/04 --size 256x256x256
day18/gemm/01 --size 256x256x256
day18/gemm/05 --size 256x256x256
day16/reduce/04 --size 4194304
PROBLEMS
