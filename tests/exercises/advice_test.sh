#!/bin/sh
# The advice on a race fits its cause: a barrier where one is missing, and none for a wrong index.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"

# break_step ID SCRIPT: writes broken.cu.
break_step() {
    sed "$2" "$root/${1%%/*}"_*/"${1#*/}"_*.cu >broken.cu
}

while read -r id script; do
    break_step "$id" "$script"
    exits 1 check "$id" broken.cu --backend sim
    has 'race: '
    has 'a barrier would not make the result right'
    lacks '__syncthreads'
done <<'WRONG_INDICES'
day16/fwt/04 s/from_lane = t \/ warps/from_lane = t % WARP_SIZE/
day16/reduce/04 s/partial\[t + stride\]/partial[t + stride - 1]/
day16/fwt/04 s/(v, transposed, t)/(v, t, transposed)/
WRONG_INDICES
has 'they are permuted'

mkdir -p day16/fwt
cp broken.cu day16/fwt/04_shuffles.cu
exits 1 run day16/fwt/04_shuffles.cu --backend sim --size 12,13
[ "$(echo "$seen" | grep -c 'a barrier would not make')" = 1 ]

while read -r id script; do
    break_step "$id" "$script"
    exits 1 check "$id" broken.cu --backend sim
    has '__syncthreads()'
    lacks 'would not make'
done <<'MISSING_BARRIERS'
day16/fwt/04 /__syncthreads/d
day16/reduce/04 /__syncthreads/d
day18/gemm/01 /__syncthreads/d
MISSING_BARRIERS

break_step day20/fwt/05 's/(volatile unsigned \*)//'
exits 1 check day20/fwt/05 broken.cu --backend sim
has 'Read the flag through a volatile pointer'
lacks 'two launches'

echo "$passed passed, 0 failed"
