#!/bin/sh
# './course ranks', as a student types it.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/support/expect.sh"

exits 0 ranks 1 12 2925
has 'finds 2925 with probability 1.000000'
lacks 'sent'

# The secret's top bits differ from those below them, so it is found only if the swap is right.
for ranks in 2 4 8; do
    exits 0 ranks $ranks 12 2469
    has 'finds 2469 with probability 1.000000'
    has "each of the $ranks ranks sent $((8 * 4096 * (ranks - 1) / ranks / ranks)) bytes"
done

exits 2 ranks 3
has 'must be a power of two'
exits 2 ranks 8 5
has '8 ranks need at least 6 qubits'
exits 2 ranks 2 4 16
has SECRET
exits 2 ranks 4 44
has 'more than the memory holds'
seen=${seen#*more than the memory holds} # One rank says it for all.
lacks 'more than the memory holds'
exits 2 ranks
has 'usage: ./course ranks'

echo "$passed passed, 0 failed"
