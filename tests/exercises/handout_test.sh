#!/bin/sh
# A handout gives no solution away, works by itself, and grades as Gradescope would run it.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
course=$root
unset COURSE_EXERCISES
export CCACHE_BASEDIR="$scratch" # Where ccache is in use, the handouts then share the course's objects.

# No exercise's solution is in the handout of its own day, and no lesson explains one.
for day in day15 day16 day17 day18 day19 day20; do
    exits 0 handout $day $day
    for id in $(echo "$seen" | grep -o 'day[0-9]*/[a-z]*/[0-9]*'); do
        [ -z "$(find "$day" -path "*/${id#*/}_*.cu")" ]
    done
    seen=$(cat $day/day*/README.md $day/day*/*/README.md $day/day*/*/*.starter)
    lacks 'The solution, explained'
    lacks '<!-- mistake'
    lacks '//> '
    [ ! -e $day/.git ] && [ ! -e $day/tests ] && [ ! -e $day/day20_fused/lib ] || exit 1
done
seen=$(grep -rh 'tile\[TILE\]\[TILE + 1\]' day17 || true)
lacks '__shared__ float2'

# Later days call the kernels that days 16 and 17 end with, yet the whole course has neither's source.
exits 0 handout whole
lacks 'gives away'
[ ! -e whole/common/kernels/multipass_fwt.cuh ]
seen=$(cat whole/common/kernels/block_fwt.cuh)
lacks __global__
lacks __device__
mkdir -p whole/exercises/day17/fwt whole/exercises/day19/transfer
cp "$course"/day17_multipass/fwt/0[12]_*.cu whole/exercises/day17/fwt
cp "$course"/day19_profile/transfer/04_*.cu whole/exercises/day19/transfer
printf '#include "tracks/fwt_track.h"\nextern "C" void launch_compiled_block_fwt(fwt_job);
FWT_STEP(.title = "Borrowed", .run = launch_compiled_block_fwt)\n' >borrows.cu
root=$scratch/whole
exits 0 check day17/fwt --backend sim
exits 0 check day19/transfer/04 --backend sim
exits 1 check day16/fwt/06 borrows.cu --backend sim
has launch_compiled_block_fwt

exits 2 profile day19/diagnose/02
has 'A handout leaves out'

# A later starter does not give an earlier exercise away, and still compiles. No file has most of
# the lines that a student must write, but for the calls of the runtime that day 15's lesson shows.
for id in day16/fwt/03 day16/fwt/04 day16/reduce/05 day18/gemm/06 day20/fwt/03 day20/fwt/04 day20/fwt/05; do
    exits 0 start $id
    grep -q 'Take this from your answer to' whole/exercises/$id*.cu
    exits 1 check $id --backend sim
    lacks 'does not compile'
done
root=$course
for day in day15 day16 day17 day18 day19 day20; do
    COURSE_EXERCISES=starters exits 0 start $day
done
python3 "$course/tests/exercises/find_answers.py" "$course" starters whole 45

# Only a handout that names an optional track has it. There it counts, and is not given away.
[ -z "$(find whole day18 day20 -name hopper -o -name model)" ]
exits 0 handout optional day18/hopper day20/model
for track in day18/hopper day20/model; do
    COURSE_EXERCISES=optional_starters exits 0 start $track
done
python3 "$course/tests/exercises/find_answers.py" "$course" optional_starters optional 9
root=$scratch/optional
exits 0 check
has 'Exercises: 0 of 9 passed'
root=$course

# Day 20 has a step for reading, which answers the next one.
[ ! -e day20/day20_fused/quantize/01_two_launches.cu ]

# Only a handout that names challenges has them, and then it has none of their solutions.
[ -z "$(find whole -name challenges)" ] && [ -e whole/day19_profile/program/bugs.cu ] || exit 1
exits 0 handout designs challenges
[ "$(find designs -name solution.starter | wc -l)" = 20 ]
[ -z "$(find designs/day* -name '*.cu' ! -name baseline.cu)" ]
seen=$(cat designs/day*/challenges/*/README.md)
has '<summary>Hint'
lacks '<summary>The design'
lacks 'solution.cu'

exits 2 handout day17 day16
has 'is not empty'
exits 2 handout nothing day19/limits
has 'there is no exercise'
[ ! -e nothing ]

mkdir -p autograder/results autograder/submission
exits 0 handout autograder/source day17/transpose/03 "$course/teaching/histogram" day20/quantize/01 day20/fwt/01 \
    "$course/teaching/top_token" day16/challenges/01
has day17/transpose/02
root=$scratch/autograder/source
cp "$root/teaching/setup.sh" "$root"
bash "$root/setup.sh" >/dev/null
exits 0 run day20/quantize/01 --backend sim # That step must build without the library.

# The second starter is the student's own answer to the first.
exits 2 start day17/transpose/03
has 'starts from your answer to day17/transpose/02'
exits 0 start
own=$root/exercises/day17/transpose
sed 's/__syncthreads();.*/__syncthreads(); \/\/ My own words./' \
    "$course/day17_multipass/transpose/02_shared_tile.cu" >"$own/02_shared_tile.cu"
exits 0 check day17/transpose/02 --backend sim
exits 0 start day17/transpose/03
grep -q 'My own words' "$own/03_padding.cu"
exits 0 run day17/transpose/03 --backend sim --size 64x64
has ' 3840'
exits 0 start histogram
exits 0 start day16/challenges/01
cp "$course/day16_intrablock/challenges/01_arg_max/plain.cu" "$root/exercises/day16/challenges/01_arg_max.cu"
exits 0 check day16/challenges --backend sim
has ', and the best solution takes '
exits 0 run day16/challenges/01 --backend sim
has 'Your file '
exits 2 handout again
has 'needs the whole course'
exits 2 ranks 4
has "'./course ranks' needs the whole course"
seen=$(ls "$root/tools" && nm "$root/build/course/tool/course-tool")
has command_check
lacks full_commands
lacks command_handout
lacks crosscheck

cp "$own"/*.cu "$root"/exercises/day16/challenges/*.cu autograder/submission
chmod a+x "$scratch" # As root, the script grades as another user.
(cd autograder && bash source/teaching/run_autograder >/dev/null)
seen=$(python3 -c 'import json
for test in json.load(open("autograder/results/results.json"))["tests"]:
    print(test["name"], test["score"], "of", test["max_score"], "too many" in test["output"], "no change" in test["output"])')
has 'day17/transpose/02 1 of 1 False'
has 'day17/transpose/03 0 of 1 False True'
has 'histogram 0 of 1 False'
has 'top_token 0 of 1 False'
has 'day16/challenges/01 1 of 1 True'

echo "$passed passed, 0 failed"
