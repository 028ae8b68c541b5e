#!/bin/sh
# For each challenge of the day that is the argument: the best solution is best and has its recorded
# estimate, and the plain one passes below that. The starter, an answer with a race, a wrong answer
# and one that computes on the CPU each fail, for their own cause.
#
# dayNN/NN_name/ has the further answers. Each file's name starts with the verdict that it must get.
# It is a whole answer, or a sed script for solution.cu, or for plain.cu if it ends in .plain.sed.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
day=$1
export COURSE_EXERCISES="$scratch/class/starter"

# cell FILE COLUMN KEY=VALUE...: that column of the rows which have those values.
cell() {
    python3 -c 'import csv, sys
file, column, *keys = sys.argv[1:]
for row in csv.DictReader(open(file)):
    if all(row[key] == value for key, value in (each.split("=", 1) for each in keys)):
        print(*(row[name] for name in column.split(",")))' "$@"
}

# hand_in STUDENT: takes standard input as that student's answer to the challenge $name.
hand_in() {
    mkdir -p "$1/$day/challenges"
    cat >"$1/$day/challenges/$name.cu"
}

exits 0 start "$day/challenges"
# An untouched starter would be missing, and not be graded.
sed -i '$a enum { IS_TOUCHED };' "$COURSE_EXERCISES/$day"/challenges/*.cu
for folder in "$root/$day"_*/challenges/[0-9]*; do
    name=${folder##*/}
    hand_in best <"$folder/solution.cu"
    hand_in class/plain <"$folder/plain.cu"
    hand_in class/on_cpu <"$root/tests/challenges/on_cpu.cu"
    for answer in "$root/tests/challenges/$day/$name"/*; do
        case $answer in
        *.plain.sed) sed -f "$answer" "$folder/plain.cu" ;;
        *.sed) sed -f "$answer" "$folder/solution.cu" ;;
        *) cat "$answer" ;;
        esac | hand_in "class/${answer##*/}"
    done
done

# With this much time, even a slow machine gets through the estimates and the large shapes.
COURSE_EXERCISES=$scratch/best exits 0 check "$day/challenges" --backend sim --timeout 60 --seed 1..3 --csv best.csv
exits 1 check "$day/challenges" --class class --backend sim --timeout 60 --seed 1 --csv class.csv

for folder in "$root/$day"_*/challenges/[0-9]*; do
    name=${folder##*/}
    id=$day/challenges/${name%%_*}
    verdict() { seen="$id, $1: $(cell class.csv status,cause,level,note "step=$id" "student=$1")"; }

    seen="$id: $(cell best.csv status,level "step=$id")"
    has 'pass best'
    estimate=$(cell best.csv estimate_us "step=$id")
    recorded=$(cell "$root/docs/results/challenge_estimates.csv" estimate_us "step=$id" 'card=an estimate for an H100')
    seen="$id is estimated at $estimate us, and recorded at $recorded: $(python3 -c "print(abs($estimate / $recorded - 1) < 0.1)")"
    has True

    verdict plain
    has ': pass '
    lacks 'level best'
    verdict on_cpu
    has ': fail goal  it reaches no level'
    has downloaded_bytes
    verdict starter
    if [ -e "$folder/starter.cu" ]; then
        has ': fail goal right '
    else
        has ': fail wrong '
        seen=$(sed '1,/\*\//d' "class/starter/$day/challenges/$name.cu")
        lacks __global__
        lacks '<<<'
    fi

    ls "$root/tests/challenges/$day/$name"/race.* >/dev/null
    for answer in "$root/tests/challenges/$day/$name"/*; do
        answer=${answer##*/}
        verdict "$answer"
        case $answer in
        race.*) has ': fail wrong ' && has 'race: ' ;;
        wrong.*) has ': fail wrong ' && lacks 'race: ' ;;
        *) has ": pass  ${answer%%.*} " ;;
        esac
    done

    seen=$(cat "$folder/README.md")
    has '<!-- table levels -->'
    has '<details><!-- hint --><summary>Hint'
    has '<details><!-- solution -->'
done

echo "$passed passed, 0 failed"
