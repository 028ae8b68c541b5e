#!/bin/bash
# usage: sanitizer.sh PROGRAM
# On a GPU: for each bug, the tools of compute-sanitizer that report it.
set -eu
program=$(readlink -f "$1")
cd "$(dirname "$0")"

tools_against() {
    for tool in 'memcheck --leak-check full' racecheck initcheck synccheck; do
        # shellcheck disable=SC2086 # The tool's options are words of their own.
        if timeout 20 compute-sanitizer --tool $tool "$program" "$@" 2>&1 |
            grep -Eq '(ERROR|RACECHECK) SUMMARY: [1-9]'; then
            printf ' %s' "${tool%% *}"
        fi
    done
}

sed -n 's/^BUG(\(.*\))/\1/p' ./*.cu | while read -r name; do
    echo "$name:$(tools_against "$name")" &
    (($(jobs -r | wc -l) < $(nproc))) || wait -n
done | sort
