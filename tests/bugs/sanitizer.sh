#!/bin/bash
# usage: sanitizer.sh PROGRAM [FOLDER]
# On a GPU: for each bug of FOLDER, the tools of compute-sanitizer that report it. It takes version
# 2026.4 or newer, whose initcheck also checks shared memory and whose racecheck finds deadlocks.
set -eu
program=$(readlink -f "$1")
cd "$(dirname "$0")/${2-}"

# usage: finds TOOL NAME [cured]
finds() {
    # The time limit is on the program, since one that hangs would outlive a killed tool.
    # shellcheck disable=SC2086 # The tool's options are words of their own.
    said=$(compute-sanitizer --tool $1 timeout --signal KILL 15 "$program" "${@:2}" 2>&1 || true)
    # A tool that lacks dynamic parallelism counts its own warning of that as a finding.
    [[ $said != *'not supported by the selected tool'* ]] &&
        grep -Eq '(ERROR|RACECHECK) SUMMARY: [1-9]|^=+ (Error: Race|Invalid|Uninitialized|Barrier error)' <<<"$said"
}

tools_against() {
    for tool in 'memcheck --leak-check full' 'racecheck --racecheck-deadlock-timeout 2000' \
        'initcheck --initcheck-address-space all' synccheck; do
        if finds "$tool" "$1"; then
            printf ' %s' "${tool%% *}"
            if finds "$tool" "$1" cured; then
                printf ' (also when cured)'
            fi
        fi
    done
}

sed -n 's/^[A-Z_]*BUG(\([a-z_]*\).*/\1/p' ./*.cu | while read -r name; do
    echo "$name:$(tools_against "$name")" &
    (($(jobs -r | wc -l) < $(nproc))) || wait -n
done | sort
