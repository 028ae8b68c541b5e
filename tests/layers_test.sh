#!/bin/sh
# The layers of common/ and tools/ hold: includes point one way, and no files form a circle.
# The argument is the simulator's archive, which must export nothing but the CUDA API and sim_*.
set -eu
cd "$(dirname "$0")/.."

# Each may include only itself and those before it.
layers='host sim/public sim/os sim/ptx sim/machine sim/ops sim/observers sim/estimate sim/replay sim/page sim/api
    sim/runtime sim/libraries sim/standalone sim/tests step timing verify tracks problem kernels driver toolchain profiler records crosscheck
    exercises editor class pages handout commands full_commands'

# A line for each include: the file, and the header that it includes.
includes=$(grep -rE '^#include "[^"]*/' common tools day* tests --include='*.[ch]' --include='*.cu*' |
    sed -E 's,^(common|tools)/,,; s,:#include "([^"]*)".*, \1,')

echo "$includes" | LAYERS=$layers awk '
    function rank(file,    i) {
        for (i = count; i > 0 && index(file, layer[i] "/") != 1; i--) {}
        return i
    }
    BEGIN { count = split(ENVIRON["LAYERS"], layer, /[ \n]+/) }
    rank($1) > 0 && rank($2) > rank($1) { print $1 " includes " $2 ", of a higher layer"; bad = 1 }
    $1 !~ /^sim\// && $2 ~ /^sim\// && $2 !~ /^sim\/public\// { print $1 " includes the private " $2; bad = 1 }
    END { exit bad || NR < 500 }'

# A header and the file that implements it count as one. tsort names any circle, and fails.
echo "$includes" | sed -E 's/\.[a-z]+( |$)/\1/g' | tsort >/dev/null

# The simulator's core keeps no state of its own, and leaves the operating system to os/.
core='ptx machine ops observers estimate replay page api'
# shellcheck disable=SC2086 # The names are meant to be split.
if (cd common/sim && {
    grep -rE '^#include (<|"host/)' $core |
        grep -vE '<(ctype|fenv|float|math|search|setjmp|std[a-z]+|string)\.h>|host/(csv_table|fail|json|memory|progress|text)\.h'
    grep -rE '^ *(static|extern|_Thread_local) [^(]*[;=]' $core | grep -v const
} | grep .); then
    exit 1
fi

exported=$(nm --extern-only --defined-only --format=just-symbols "$1" | grep -v -e ':$' -e '^$')
echo "$exported" | grep -qx cudaMalloc
if echo "$exported" | grep -Ev '^(_*cuda|cu[A-Z]|sim_)'; then
    exit 1
fi
