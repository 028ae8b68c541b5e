#!/bin/sh
# Files of earlier formats pass as they are: every solution of each release, and each replaced name.
set -eu

root=$(readlink -f "$(dirname "$0")/../..")
# shellcheck source=tests/support/expect.sh
. "$root/tests/support/expect.sh"
cd "$scratch"

# release COMMIT COUNT: makes a student's folder of the solutions that this commit has.
release() {
    mkdir "$1"
    git -C "$root" archive "$1" | tar -x -C "$1"
    for goals in "$1"/day*/*/exercises.txt; do
        track=${goals%/*}
        day=${track#*/}
        folder=class/$1/${day%%_*}/${track##*/}
        mkdir -p "$folder"
        sed -n 's/^\[\([0-9]*\)\]$/\1/p' "$goals" | while read -r number; do
            cp "$track/$number"_*.cu "$folder"
        done
    done
    [ "$(find "class/$1" -name '*.cu' | wc -l)" = "$2" ]
}
git -C "$root" cat-file -e 965fcc4 || { echo 'This takes a clone with its history.' && exit 77; }
release 965fcc4 40
release b96defc 45
cp -r class before
exits 1 check --class class --backend sim
has '40 of 45  965fcc4'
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
exits 0 run headers.cu --backend sim --size 64x64

# A starter states its format. In today's, an old name is the student's to use.
COURSE_EXERCISES=mine exits 0 start $id
sed 's/tile\[TILE\]\[TILE\]/tile[TILE][TILE + 1]/; $a static int knob, tunable;' mine/$id*.cu >today.cu
grep -q '^ \* Format: *3$' today.cu
sed 's/\(Format: *\)3/\14/' today.cu >later.cu
exits 1 check $id today.cu later.cu --backend sim
has 'pass  today.cu'
has 'it is of format 4, and this course reads up to 3'

echo "$passed passed, 0 failed"
