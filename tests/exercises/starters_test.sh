#!/bin/sh
# Every exercise has a hint, and a starter that compiles, with a printf too, and fails.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
cd "$OLDPWD" # The exercises are to lie outside the current folder.
export COURSE_EXERCISES="$scratch/exercises"

exits 0 check
ids=$(echo "$seen" | grep -o '^day[^ ]*' | grep -v challenges)
has "0 of $(echo "$ids" | grep -cv '/hopper/\|/model/') passed"

exits 0 start
has day15/basics/01_add_vectors.cu

# The ID of a day leaves out its optional tracks.
groups="$(echo "$ids" | cut -c 1-5 | sort -u) day18/hopper day20/model"
for group in $groups; do
    exits 0 start "$group"
    case $group in */*) ;; *) lacks /hopper/ && lacks /model/ ;; esac
done
for starter in "$COURSE_EXERCISES"/*/*/*.cu; do
    echo '__global__ void says_hello(void) { printf("Hello."); }' >>"$starter"
done
for group in $groups; do
    exits 1 check "$group" --backend sim --csv "$scratch/${group#*/}.csv"
done

for id in $ids; do
    seen=$(grep -h "^$id," "$scratch"/*.csv | cut -d , -f 3,4)
    case $seen in
    fail,wrong | fail,goal) ;;
    *) grep "^$id," "$scratch"/*.csv && exit 1 ;;
    esac

    seen=$(cat "$COURSE_EXERCISES/$id"_*.cu)
    has '// TODO: '
    has 'at most'
    lacks '//>'
    # The solution's heading explains its idea, and often has the answer to a prediction.
    lacks "$(sed -n 5p "$root/${id%%/*}"_*/"${id#*/}"_*.cu)"
    track=${id%/*}
    seen=$(cat "$root/${id%%/*}"_*/"${track#*/}/README.md")
    has "<details><!-- hint $id --><summary>Exercise <code>$id</code>"
done

# A student who has passed all else up to day 18 is led past the optional track.
for file in "$COURSE_EXERCISES"/day1[5-8]/*/*.cu; do
    case $file in */hopper/*) ;; *) cp "$file" "${file%/*}/.${file##*/}.passed" ;; esac
done
exits 0 check
has 'Next: ./course check day19/'

echo "$passed passed, 0 failed"
