#!/bin/sh
# run, diff and profile use the file that they are given, and an instructor's folder is an exercise.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
export COURSE_EXERCISES="$scratch/exercises"

own=exercises/day16/reduce/03_shared_memory.cu
exits 0 start day16/reduce/03
exits 1 run $own --backend sim
exits 1 run exercises/day16 --backend sim
exits 2 run exercises/day16/reduce/04_segments.cu --backend sim
has 'cannot read'

sed 's/partial\[t\] += partial\[t + stride\]/partial[t] -= partial[t + stride]/' \
    "$root/day16_intrablock/reduce/03_shared_memory.cu" >$own
exits 1 run $own --backend sim --size 2000
has 'wanted'
has 'came'
exits 1 check $own --backend sim --seed 1
has 'at shape 3:'

# This starter is right, and has the conflicts of the step before.
own=exercises/day17/transpose/03_padding.cu
exits 0 start day17/transpose/03
exits 0 run $own --backend sim --size 64x64 --by line
has "03_padding.cu:$(grep -n 'conjugate(tile' $own | cut -d : -f 1)"
has ' 3840'
exits 0 diff day17/transpose/03 $own --size 64x64
has '+    __shared__ float2 tile[TILE][TILE];'
seen=$(echo "$seen" | tr -s ' ')
has 'bank_conflicts 0 3840'
exits 0 profile $own --backend sim
has 'Cannot profile here'
has "% at $own:"

# On a GPU, a student's file is timed beside its baseline. Baselines are weak symbols: a missing one
# links without an error and crashes when called. So look for each in the archive.
builds=$root/build/course/sm_90
flock "$root/build/course/lock" cmake --build "$builds" --target runner_gpu >/dev/null
seen=$(nm "$builds/tools/exercises/grader/librunner_gpu.a")
baselines=$(grep -rho '^GPU_ONLY timing [a-z_0-9]*' "$root/common" "$root"/day*/ | cut -d ' ' -f 3)
[ -n "$baselines" ]
for baseline in $baselines; do
    echo "$seen" | grep -q " [TW] $baseline\$"
done

# Elsewhere, a file is known by its heading.
cp $own mine.cu
exits 0 run mine.cu --backend sim --size 64x64
has ' 3840'
echo 'int main() {}' >program.cu
exits 2 run program.cu --backend sim
has 'cannot tell which step'

[ "$(cat "$root"/teaching/histogram/* | wc -l)" -lt 150 ]
cp -r "$root/teaching/histogram" votes
exits 0 start votes
exits 1 check votes --backend sim
sed 's/atomicAdd(&counts\[values/atomicAdd(\&totals[values/' votes/solution.cu >global.cu
sed '/complete only when/d' votes/solution.cu >early.cu
echo "#include \"solution.cu\"" >includes.cu
exits 1 check votes votes/solution.cu global.cu early.cu includes.cu --backend sim
has 'pass  votes/solution.cu'
has 'global.cu: global_atomics is 270336'
has 'early.cu: at shape'
has 'includes.cu: it includes'
exits 0 run votes/solution.cu --size 1000 # On the GPU, if one works.

# A handout refuses an exercise that students could not pass, or could not begin.
cp -r votes strict && sed -i 's/<= 70000/<= 10/' strict/goals.txt
exits 1 handout refused strict
has "the solution of 'strict' does not pass"
cp -r votes cut && sed -i 's|^    __shared__|    //> Declare.\n&|' cut/solution.cu
sed -i '/Count this block/d' cut/solution.cu
exits 1 handout refused cut
has "the starter of 'cut' does not compile"
[ ! -e refused ]
sed -i 's/^counted: .*/counted: 64x64/' strict/goals.txt
exits 2 check strict strict/solution.cu --backend sim
has 'by reference.c a shape is a count'
echo 'goal: sectors <= 1' >>strict/goals.txt
exits 2 check strict --backend sim
has 'no such measure. They are: global_requests'

echo 'gaol: launches <= 1' >>votes/goals.txt
exits 2 check votes --backend sim
has "goals.txt:$(wc -l <votes/goals.txt): there is no such field"

echo "$passed passed, 0 failed"
