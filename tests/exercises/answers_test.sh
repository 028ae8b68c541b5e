#!/bin/sh
# The files in answers/ are written otherwise than the solutions, and pass as a student's own.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
cd "$OLDPWD" # The exercises are to lie outside the current folder.
export COURSE_EXERCISES="$scratch/exercises"
cp -r "$root/tests/exercises/answers" "$COURSE_EXERCISES"

for day in "$COURSE_EXERCISES"/*; do
    exits 0 check "${day##*/}" --backend sim --seed 1..20
done

exits 0 check
has "$(find "$COURSE_EXERCISES" -name '*.cu' | wc -l) of "
has 'Next: ./course start day15/basics/02'

echo '// An afterthought.' >>"$COURSE_EXERCISES/day15/basics/01_add_vectors.cu"
exits 0 check
has 'changed since it passed'
has 'Next: ./course check day15/basics/01'

echo "$passed passed, 0 failed"
