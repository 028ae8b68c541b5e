#!/bin/sh
# Every exercise has a wrong answer, here or in its lesson. Those here fail, each for its own cause.
# The right answers of right_answers.txt, which only look suspicious, pass.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
grep -v '^#\|^$' "$root/tests/exercises/wrong_answers.txt" >list

exits 0 check
for id in $(echo "$seen" | grep -o '^day[^ ]*' | grep -v challenges); do
    grep -q "^\(<!-- mistake \)\?$id " list "$root"/day*/*/README.md || { echo "$id has none" && exit 1; }
done

grep -v '^#\|^$' "$root/tests/exercises/right_answers.txt" >>list

# Each is a student of its own, so that they are graded side by side.
while read -r id fault && read -r script && read -r _; do
    mkdir -p "class/${id##*/} $fault/${id%/*}"
    sed "$script" "$root/${id%%/*}"_*/"${id#*/}"_*.cu >"class/${id##*/} $fault/${id}_answer.cu"
done <list
grades=
for optional_track in '' day18/hopper day20/model; do
    exits 1 check ${optional_track:+"$optional_track"} --class class --backend sim --seed 1
    grades="$grades
$(echo "$seen" | grep '^pass  \|^fail  ')"
done

while read -r id fault && read -r _ && read -r cause; do
    seen=$(echo "$grades" | grep -F "$fault/${id}_answer.cu")
    [ "$cause" = pass ] || has 'fail  class/'
    [ "$cause" != pass ] || has 'pass  class/'
    has "$cause"
done <list

echo "$passed passed, 0 failed"
