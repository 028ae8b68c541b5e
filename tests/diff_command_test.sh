#!/bin/sh
# './course diff', and './course profile' where it cannot profile, from the outside.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/support/expect.sh"

exits 0 diff day17/transpose/03 --size 64x64
has '+    __shared__ float2 tile[TILE][TILE + 1];'
has '3840                          0     0.00'

exits 0 diff "$root/day17_multipass/fwt/01_rows_then_stages.cu" day17/fwt/03 --size=16
has '1x2^16 float32'
has 'launches                                      3                          2     0.67'

exits 0 diff day17/transpose --size 32x32
has '02_shared_tile.cu'
has 'day17/transpose/04'

exits 0 diff day20/fwt/02
has '512x2^6 float32'
lacks '//>'

exits 0 diff day18/fwt/06 --size 8 --batch 1
seen=$(echo "$seen" | grep ' factor$' | tr -s ' ')
has 'slices=4 float32 1x2^8 moduli=5 float32'
has 'slices=7 float64 1x2^8 moduli=8 float64'
lacks 'float64 1x2^8 moduli=5'

exits 0 diff day20/fwt/05 --size 15
has '03_wide_columns.cu'
lacks '04_cluster.cu'

exits 0 diff day15/gemm/02
has 'No counters'

exits 2 diff day17/fwt/01
has 'opens its track'
exits 2 diff day17/fwt/09
has 'there is no step'
exits 2 diff day17/fwt day17/fwt/02
has 'must be one step'
exits 2 diff day17/fwt/02 --size x
has '--size takes'

exits 0 profile day19/diagnose/02 --backend sim
has 'Cannot profile here'
has 'Verdict: occupancy'
exits 0 profile day15/gemm/03 --size 512x512x512 --backend sim
lacks 'Verdict'
has 'an estimated'
exits 2 profile day19/nothing
has 'there is no step'
