#!/bin/sh
# usage: tests/fuzz/run.sh ptx|npy [SECONDS]
# Fuzzes a parser under ASan and UBSan. Needs nvcc, clang and its runtime (Debian: libclang-rt-dev).
set -eu
cd "$(dirname "$0")/../.."
parser=${1:?ptx or npy}
work=build/fuzz/$parser
mkdir -p "$work/corpus"

case $parser in
npy)
    sources='tests/fuzz/npy_fuzzer.c day20_fused/apps/npy*.c'
    printf "\223NUMPY\1\0\71\0{'descr': '>f4', 'fortran_order': False, 'shape': (1,2,)}12345678" \
        >"$work/corpus/seed"
    ;;
ptx)
    sources='common/sim/tests/ptx_fuzzer.c common/sim/os/*.c common/sim/ptx/*.c common/sim/machine/*.c common/sim/ops/*.c'
    for source in day15_math/*/*.cu tests/*/*.cu; do
        nvcc -arch=sm_90 -std=c++17 -lineinfo -ptx -Icommon -DSTEP_ID='""' "$source" -o - |
            sed '/\.section/,$d' | head -c 30000 >"$work/corpus/$(basename "$source").ptx"
    done
    ;;
*) echo 'ptx or npy' >&2 && exit 2 ;;
esac

# shellcheck disable=SC2086 # The patterns are meant to expand.
clang -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
    -Icommon -Iday20_fused/apps -Iday20_fused/lib -isystem "$(dirname "$(readlink -f "$(command -v nvcc)")")/../include" \
    $sources common/host/*.c common/sim/public/*.c -lstdc++ -o "$work/fuzzer"
"$work/fuzzer" -max_total_time="${2:-600}" -timeout=10 -artifact_prefix="$work/" "$work/corpus"
