#!/bin/sh
# usage: run.sh PROGRAM ARCH [FOLDER]
# Each bug draws one report, with its line and its words. Its cure draws none, in any order of blocks.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
program=$1 arch=$2
cd "$root/tests/bugs/${3-}"
unset GLIBC_TUNABLES # Some bugs need a large block that malloc gives pages of its own.

# run ORDER ARGUMENT...: with the order "default", none is asked for.
run() {
    order=$1 status=0
    shift
    seen=$(
        [ "$order" = default ] || export COURSE_SIM_ORDER="$order"
        "$program" "$@" 2>&1
    ) || status=$?
}

grep -En '// (ERROR|NOTE) ' ./*.cu |
    sed -E 's,^[.]/([^:]*:[0-9]+):.*// ([A-Z]+) ([a-z_]+): ,\1 \2 \3 ,' >"$scratch/marks"
[ "$(wc -l <"$scratch/marks")" = "$(cat ./*.cu | grep -c '^[A-Z_]*BUG(')" ]

while read -r place kind name words; do
    case $name in cluster_*) [ "$arch" -ge 90 ] || continue ;; esac
    case $name in parity_* | async_*) [ "$arch" -ge 80 ] || continue ;; esac
    # The GPU uses only a part of these pages, which takes x86-64 to protect; see docs/simulator.md.
    case $name in managed_too_soon | refilled_by_read) [ "$(uname -m)" = x86_64 ] || continue ;; esac
    # These are found by the headers of the C library's malloc, which AddressSanitizer replaces.
    case $name in *host_block_* | host_vector_*) [ "${COURSE_SANITIZE-}" != ON ] || continue ;; esac
    run default "$name"
    seen="$seen
$name ends $([ $status = 0 ] && echo well || echo badly), with $(echo "$seen" | grep -Ec '^(error|note): [a-z]*[.]cu:') report"
    has "$([ "$kind" = NOTE ] && echo note || echo error): "
    has "$place"
    has "$words"
    has "ends $([ "$kind" = NOTE ] && echo well || echo badly), with 1 report"

    for order in default reverse random; do
        run $order "$name" cured
        seen="$seen
$name, cured, has status $status"
        has 'has status 0'
        seen=$(echo "$seen" | grep -v 'times are meaningless')
        lacks 'note: '
    done
done <"$scratch/marks"

echo "$passed passed, 0 failed"
