#!/bin/sh
# The layers of common/ and tools/ hold: includes point one way, and no files form a circle.
# The argument is the simulator's archive, which must export nothing but the CUDA API and sim_*.
set -eu
cd "$(dirname "$0")/.."

# Each may include only itself and those before it.
layers='host sim/ptx sim/machine sim/ops sim/observers sim/estimate sim/page sim/runtime sim/libraries sim/standalone
    sim/tests step timing verify tracks kernels driver toolchain profiler records exercises handout commands'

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
    $1 !~ /^sim\// && $2 ~ /^sim\/.*\// { print $1 " includes the private " $2; bad = 1 }
    END { exit bad || NR < 500 }'

# A header and the file that implements it count as one. tsort names any circle, and fails.
echo "$includes" | sed -E 's/\.[a-z]+( |$)/\1/g' | tsort >/dev/null

exported=$(nm --extern-only --defined-only --format=just-symbols "$1" | grep -v -e ':$' -e '^$')
echo "$exported" | grep -qx cudaMalloc
if echo "$exported" | grep -Ev '^(_*cuda|sim_)'; then
    exit 1
fi
