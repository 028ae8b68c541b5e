#!/bin/sh
# Files of earlier formats pass as they are: every solution of each release, and each replaced name.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"

# The exercises of 965fcc4 stand in one table, and those of b96defc in a file for each track.
exercises_of() {
    (cd "$1" && grep -so 'day[0-9]*/[a-z]*/[0-9][0-9]", {' tools/exercises/goals.c | cut -d '"' -f 1 &&
        grep -s '^\[' day*/*/exercises.txt | sed -E 's,_[a-z]*(/[a-z]*/).*\[(..)\],\1\2,')
}

# release COMMIT COUNT: makes a student's folder of the solutions that this commit has.
release() {
    mkdir "$1"
    git -C "$root" archive "$1" | tar -x -C "$1"
    for id in $(exercises_of "$1"); do
        mkdir -p "class/$1/${id%/*}"
        cp "$1/${id%%/*}"_*/"${id#*/}"_*.c* "class/$1/${id%/*}"
    done
    [ "$(find "class/$1" -type f | wc -l)" = "$2" ]
}
git -C "$root" cat-file -e 965fcc4 || { echo 'This takes a clone with its history.' && exit 77; }
release 965fcc4 40
release b96defc 45
# A file that the second release has kept byte for byte is graded once.
kept=0
for file in class/965fcc4/*/*/*; do
    ! cmp -s "$file" "class/b96defc/${file#class/965fcc4/}" || { rm "$file" && kept=$((kept + 1)); }
done
cp -r class before
exits 1 check --class class --backend sim
has " $((40 - kept)) of 45  965fcc4"
has '45 of 45  b96defc'
diff -r class before

# An instructor's folder of format 2.
exits 0 check b96defc/teaching/histogram b96defc/teaching/histogram/solution.cu --backend sim

# Old names in a student's own header, in a file that has been saved on Windows, and in literals.
id=day17/transpose/03
solution=$root/day17_multipass/transpose/03_padding.cu
printf '#include <driver/step.h>\nstatic const step_knob mine = {};\n' >'my parts.h'
{
    printf '\357\273\277'
    printf '#include "driver/%s.h"\r\n' cuda_check element reduction
    printf '#include "my parts.h"\r\nstatic_assert(sizeof "knob" == 5 && sizeof mine > 0, "");\r\n'
    sed 's/$/\r/' "$solution"
} >headers.cu
{ cat "$solution" && echo 'static step_knob *unused = oops;'; } >misspelt.cu
sed '/__syncthreads/d; $a static step_knob *unused;' "$solution" >race.cu
exits 1 check $id headers.cu misspelt.cu race.cu --backend sim
has 'pass  headers.cu'
has "misspelt.cu($(wc -l <misspelt.cu)): error"
has "race.cu:$(grep -n 'conjugate(tile' race.cu | cut -d : -f 1)"
mkdir -p day17/transpose
cp headers.cu day17/transpose/03_padding.cu
cp 'my parts.h' day17/transpose
exits 0 run day17/transpose/03_padding.cu --backend sim --size 64x64

# A starter states its format. In today's, an old name is the student's to use.
COURSE_EXERCISES=mine exits 0 start $id
sed 's/tile\[TILE\]\[TILE\]/tile[TILE][TILE + 1]/; $a static int knob, tunable;' mine/$id*.cu >today.cu
grep -q '^ \* Format: *3$' today.cu
sed 's/\(Format: *\)3/\14/' today.cu >later.cu
exits 1 check $id today.cu later.cu --backend sim
has 'pass  today.cu'
has 'it is of format 4, and this course reads up to 3'

echo "$passed passed, 0 failed"
