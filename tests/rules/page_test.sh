#!/bin/sh
# usage: page_test.sh LIBRARY
# docs/runtime_rules.md accounts for every call that the simulator has.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"

# The toolkit's headers add these suffixes. A program does not write them.
nm --dynamic --defined-only --format=just-symbols "$1" | grep -E '^cu' |
    sed -E 's/(_v[23])?(_ptsz|_ptds)?$//' | sort -u >calls
grep -qx cudaMalloc calls
grep -Eo '\bcu[A-Za-z0-9]+' "$root/docs/runtime_rules.md" | sort -u >named

missing=$(comm -23 calls named)
[ -z "$missing" ] || { echo "docs/runtime_rules.md does not name: $missing" && exit 1; }
echo "$(wc -l <calls) passed, 0 failed"
