#!/bin/sh
# Each "usual mistake" in the lessons fails, and draws the report that the lesson quotes.
#
# Such a quotation follows a comment, <!-- mistake ID SCRIPT -->, where the sed script makes the
# mistake in the solution. Addresses, line numbers and line breaks are not compared.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"

essence() {
    tr -s ' \n' ' ' | sed 's/\.cu:[0-9]*/.cu/g; s/0x[0-9a-f]*/0x/g'
}

awk '/^<!-- mistake / { name = ++count ".mistake"; sub(/^<!-- mistake /, ""); sub(/ -->$/, ""); print >name; next }
    name != "" && /^```$/ { close(name); name = "" }
    name != "" && NF > 0 && !/^```/ { print >name }' "$root"/day*/*/README.md

# Each round of grading takes one mistake of every exercise that has any left.
for round in $(seq 9); do
    for mistake in *.mistake; do
        [ -e "$mistake" ] || break 2
        read -r id script <"$mistake"
        solution=$(ls "$root/${id%%/*}"_*/"${id#*/}"_*.cu)
        file=$round/student/${id%/*}/${solution##*/}
        [ ! -e "$file" ] || continue
        mkdir -p "${file%/*}"
        sed "$script" "$solution" >"$file"
        mv "$mistake" "$mistake.$round"
    done
    for optional_track in '' day18/hopper day20/model; do
        [ -d "$round/student/$optional_track" ] || continue
        exits 1 check ${optional_track:+"$optional_track"} --class "$round" --backend sim --seed 1 \
            --gradescope "$round.${optional_track#*/}.json"
    done
    for mistake in *.mistake."$round"; do
        read -r id script <"$mistake"
        seen=$(python3 -c 'import json, sys
tests = [t for file in sys.argv[2:] for t in json.load(open(file))["tests"]]
print(*("score %(score)d %(output)s" % t for t in tests if t["name"] == sys.argv[1]))' \
            "$id" "$round".*json | sed "s,$round/student/${id%/*}/,,g" | essence)
        quoted=$(tail -n +2 "$mistake" | essence)
        [ -n "$quoted" ]
        has 'score 0 '
        has "${quoted% }"
    done
done
[ "$passed" = $((2 * $(cat "$root"/day*/*/README.md | grep -c '^<!-- mistake '))) ]

echo "$passed passed, 0 failed"
