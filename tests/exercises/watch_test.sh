#!/bin/sh
# './course watch' answers each save, and goes on at a pass. './course hint' gives the hints in turn.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
export COURSE_EXERCISES="$scratch/my work" TMPDIR="$scratch/tmp"
mkdir tmp
first="$COURSE_EXERCISES/day15/basics/01_add_vectors.cu"
second="$COURSE_EXERCISES/day15/basics/02_many_blocks.cu"
solution=$root/day15_math/basics/01_add_vectors.cu

# Waits for the next prompt of watch, and keeps what it has said since the last.
prompts=0
answer() {
    prompts=$((prompts + 1))
    for _ in $(seq 3000); do
        [ "$(grep -c '^Watching ' said)" -lt $prompts ] || break
        sleep 0.1
    done
    seen=$(awk -v wanted=$prompts 'count + 1 == wanted; /^Watching / { count++ }' said)
}

mkfifo keys
: >said
"$root/course" watch <keys >said 2>&1 &
watcher=$!
exec 3>keys
trap 'kill $watcher 2>/dev/null || true; rm -rf "$scratch"' EXIT
answer
has 'Now day15/basics/01'
has 'day15_math/basics/README.md'
lacks 'Checking'

sed 's/b\[i\];/b[j];/' "$solution" >"$first"
answer
has 'identifier "j" is undefined'
[ "$(echo "$seen" | grep -c 'is undefined')" = 1 ]

# An editor may save by renaming.
sed 's/+ b\[i\]/- b[i]/' "$solution" >saved && mv saved "$first"
answer
has 'counts with the wrong sign'
has 'open my work/replay.html'
grep -q 'counts with the wrong sign' "$COURSE_EXERCISES/replay.html"

echo h >&3
answer
has 'day15/basics/01, hint 1 of 2'

# A save cancels a check that would take long.
sed 's/^    add<<<.*/    for (volatile int spins = 1; spins;) {}/' "$solution" >"$first"
sleep 2
cp "$solution" "$first"
answer
lacks 'did not end'
has 'pass'
has 'Now day15/basics/02'
grep -q TODO "$second"
cmp "$solution" "${first%/*}/.01_add_vectors.cu.passed"

# A header of one's own counts too, and so does another exercise's file.
: >"${first%/*}/mine.h"
answer
has 'Checking day15/basics/02'
echo 'a mistake' >>"$first"
answer
has 'Checking day15/basics/01'
has 'It does not compile.'
lacks 'To step through'

echo q >&3
wait $watcher
[ -z "$(ls tmp)" ] || { echo "watch has left behind: $(ls tmp)" && exit 1; }

exits 0 hint
has 'day15/basics/01, hint 2 of 2'
lacks 'hint 1 of'
lacks '<!--'
has 'no further hint'
exits 0 hint day15/basics/01
has 'hint 1 of 2'
has 'hint 2 of 2'

# A challenge's hints come one by one, and its design never does.
exits 0 start day16/challenges/01
for number in 1 2 3; do
    exits 0 hint day16/challenges/01
    has "hint $number of"
    [ "$(echo "$seen" | grep -c ', hint ')" = 1 ]
done
exits 0 hint "$root/teaching/histogram"
has 'has no hints'

exits 2 hint day15/basics
has 'Name one'
exits 2 watch day15/gemm/01
has 'has no exercise'
echo 'my notes' >notes.html
exits 2 watch --replay notes.html
[ "$(cat notes.html)" = 'my notes' ]
exits 2 wacth
has "unknown command 'wacth'"

for refused in 'check day15/basics --replay r.html' 'run day16/reduce --replay r.html' 'run --replay r.html' \
    'run day15/gemm/01 --replay r.html' 'run day16/reduce/01 --replay r.html --estimate'; do
    # shellcheck disable=SC2086 # The words are meant to be split.
    exits 2 $refused
    has '--replay'
done

echo "$passed passed, 0 failed"
