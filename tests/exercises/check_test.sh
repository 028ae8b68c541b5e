#!/bin/sh
# './course start' and './course check' from the outside, on files that go wrong in every way.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
export COURSE_EXERCISES="$scratch/mine"
id=day17/transpose/03
own=$COURSE_EXERCISES/day17/transpose/03_padding.cu
solution=$root/day17_multipass/transpose/03_padding.cu

# row FILE: keeps that file's row of grades.csv.
row() {
    seen=$(grep -F -- "$1," grades.csv)
}

# A student's own file.
exits 2 check $id
has "'./course start $id' writes one"
exits 0 start $id
[ "$(echo "$seen" | tail -n 1)" = "$own" ]
exits 1 check "$solution" --backend sim
has 'bank_conflicts                61440        400  too many'
has "03_padding.cu:$(grep -n 'conjugate(tile' "$own" | cut -d : -f 1): this line has 61440"
has 'in 32 wavefronts where 2 would do'

sed -i 's/tile\[TILE\]\[TILE\]/tile[TILE][TILE + 3]/' "$own"
cp "$own" right.cu
exits 0 start $id
has 'left as it is'
cmp "$own" right.cu
exits 0 check $id --backend sim
has 'Next: ./course start day17/transpose/04'

# Bad usage, with nothing lost.
exits 2 start day19/limits/01
has './course run day19/limits/01'
exits 2 start day17/transpose/09
has 'there is no step'
exits 2 check day17/transpose right.cu
has 'Name the one'
exits 2 check $id missing.cu
has "cannot read 'missing.cu'"
exits 2 check $id --csv right.cu "$own"
has 'would overwrite'
cmp "$own" right.cu

# with NAME CODE: the right file, with that at the start of its launch().
with() {
    printf '#include <%s.h>\n' stdio stdlib unistd >"$1"
    sed "/^static void launch/{n;a $2
}" right.cu >>"$1"
}

# Its globals may have any name, even one that the grader uses.
{ cat right.cu && echo 'extern "C" { int now, format, record, fault, progress, fail, allocate; }'; } >names.cu
exits 0 check $id names.cu --backend sim

# A lambda for the device gets nvcc's flag for it, however it is written.
with lambda.cu 'auto twice = [] __device__(int x) { return 2 * x; };'
with by_macro.cu 'auto twice = [] on_card(int x) { return 2 * x; };'
sed -i '1i #define on_card \\\n    __device__' by_macro.cu
with over_lines.cu 'auto twice = [=]\n __host__ __device__(int x) { return 2 * x; };'
echo 'inline void helper() { auto one = [] __device__() { return 1; }; }' >lambdas.h
{ cat right.cu && echo '#include "lambdas.h"'; } >in_header.cu
exits 0 check $id lambda.cu by_macro.cu over_lines.cu in_header.cu --backend sim
lacks error

# A file with an error is compiled once, whichever tool finds the error.
mkdir counting
printf '#!/bin/sh\ncase "$*" in *" -E "*__CUDA_ARCH__*wrapper.cu* | *__CUDA_ARCH__*" -E "*wrapper.cu*) %s ;; esac\nexec %s "$@"\n' \
    "cat wrapper.cu >>'$scratch/compiled'" "$(command -v gcc)" >counting/gcc
chmod +x counting/gcc
with unknown_name.cu 'oops();'
with no_definition.cu 'void elsewhere(); elsewhere();'
{ cat right.cu && echo '#include "nowhere.h"'; } >no_header.cu
PATH=$scratch/counting:$PATH exits 1 check $id unknown_name.cu no_definition.cu no_header.cu --backend sim --unconfined
seen=$(grep -v control compiled | sed 's,.*/,,' | sort | tr -d '\n')
[ "$seen" = 'no_definition.cu"no_header.cu"unknown_name.cu"' ]
with misspelt.cu 'oops();'
exits 1 check $id misspelt.cu --backend sim
[ "$(echo "$seen" | grep -c '^ *oops();')" = 1 ]

# What is saved during a check has not passed, and the copy of what had passed stays.
with "$own" 'static int once = sleep(2);'
(
    for _ in $(seq 1200); do
        ! grep -qas "/progra[m].$own" /proc/[0-9]*/cmdline || break
        sleep 0.1
    done
    echo '// Saved.' >>"$own"
) &
exits 0 check $id --backend sim
wait
has 'was saved while it was graded'
cmp "${own%/*}/.03_padding.cu.passed" right.cu
exits 0 check
has 'changed since it passed'

# A class's files.
with typo.cu "$(yes '{ unsigned never = 1 / 0; }' | head -n 60 | tr -d '\n') oops"
with crash.cu 'printf("%f", job.in->x);'
with spins.cu 'for (;;) puts("again");'
with sleeps.cu 'fork(); pause();'
with exits.cu 'puts("pass"); exit(0);'
with peer.cu 'cudaDeviceEnablePeerAccess(1, 0);'
with copies.cu 'cudaMemcpy(job.out, job.in, 8 * job.rows * job.columns, cudaMemcpyDefault);'
sed '/__syncthreads/d' right.cu >race.cu
sed 's/__syncthreads();/while (((volatile float2 *)job.in)->x < 1000) {}/' right.cu >hangs.cu
cp "$root/day15_math/gemm/04_coalesced.cu" gemm.cu
iconv -t UTF-16 right.cu >utf16.cu
: >empty.cu
# shellcheck disable=SC2016 # The name must stay as it is, through nvcc and in the CSV file.
odd='=José, $(touch oops).cu'
{ printf '\357\273\277' && sed 's/$/\r/' right.cu && printf 'int main() { return 1; } // caf\351'; } >"$odd"

set -- typo.cu crash.cu spins.cu sleeps.cu exits.cu peer.cu copies.cu race.cu hangs.cu gemm.cu \
    utf16.cu empty.cu missing.cu "$odd" "$solution" "$root/day17_multipass/transpose/01_global_memory.cu"
exits 1 check $id "$@" --csv grades.csv --backend sim --timeout 6
has '2 passed, 14 failed'
[ "$(wc -l <grades.csv)" = $(($# + 1)) ] && [ ! -e oops ] || exit 1
row typo.cu; has 'fail,build'; has 'identifier ""oops"" is undefined'
row crash.cu; has 'fail,crash'; has 'at shape 1x1: it crashed'
row spins.cu; has 'fail,timeout'
row sleeps.cu; has 'fail,timeout'
row exits.cu; has 'fail,crash'; has 'exited on its own, with status 0'
row peer.cu; has 'fail,build'; has 'cudaDeviceEnablePeerAccess'
row copies.cu; has 'fail,goal'; has 'copied_bytes is 524288'
row race.cu; has 'fail,wrong'; has 'race.cu:'
row hangs.cu; has 'fail,wrong'; has 'deadlock: this loop'
row gemm.cu; has 'a step of the track gemm'
row utf16.cu; has 'Save it as UTF-8'
row empty.cu; has 'it has 0 steps'
row missing.cu; has 'fail,build'
row "$odd\""; has "$id,\"'$odd\",pass"
row 01_global_memory.cu; has 'fail,goal'; has 'global_sectors is 81920'

# What a file says of itself changes none of the terms.
step=$root/day16_intrablock/fwt/01_shared_memory.cu
sed 's/job.scale \* x\[i\]/job.scale * x[i] * (job.scale == 0.25f ? 1 : 1.01f)/
    s/\.limit =/.kept_bits = [](fwt_job) { return 3; }, &/' "$step" >rounds.cu
sed 's/\.limit = fits_48_kib/.limit = needs_float4/' "$step" >refuses.cu
sed 's/\.run = transform/.run = [](fwt_job) {}, .prepare = transform/' \
    "$root/day15_math/fwt/04_launch_per_stage.cu" >prepares.cu
sed 's/y\[i\] = tile\[i\]/butterfly(\&tile[i], \&tile[i + length]), &/' "$step" >beyond.cu
exits 1 check day16/fwt/01 rounds.cu refuses.cu prepares.cu beyond.cu --csv grades.csv --backend sim
row rounds.cu; has 'and may be 1.0e-05'
row refuses.cu; has 'it refuses a shape that the exercise needs'
row prepares.cu; has 'global_sectors is 61440'
row beyond.cu; has "beyond.cu:$(grep -n 'i + length' beyond.cu | cut -d : -f 1): in transform"

sed 's/partial\[t\] = data\[t\] +/((float *)data)[t] = partial[t] = data[t] +/
    s/= true)/= true, .consumes_input = true)/' \
    "$root/day16_intrablock/reduce/03_shared_memory.cu" >consumes.cu
sed 's/count ? data\[other\]/count + 1 ? data[other]/' \
    "$root/day16_intrablock/reduce/03_shared_memory.cu" >overruns.cu
exits 1 check day16/reduce/03 consumes.cu overruns.cu --csv grades.csv --backend sim --seed 7
row consumes.cu; has 'wrong,7,'; has 'changed its input'
row overruns.cu; has 'at byte 4 of the input'

# On the host, only a call that blocks is a wait.
# waits_by NAME CODE: zero-copy, with that in place of its wait.
waits_by() {
    sed "s/CUDA_CHECK(cudaStreamSynchronize.*/cudaEvent_t e; cudaEventCreate(\&e); $2/" \
        "$root/day19_profile/transfer/04_zero_copy.cu" >"$1"
}
waits_by queues.cu 'cudaEventRecord(e); cudaStreamWaitEvent(0, e); cudaEventDestroy(e);'
waits_by blocks.cu 'cudaEventRecord(e); cudaEventSynchronize(e);'
waits_by polls.cu 'while (cudaStreamQuery(0) == cudaErrorNotReady) {}'
exits 1 check day19/transfer/04 queues.cu blocks.cu polls.cu --csv grades.csv --backend sim
has '2 passed, 1 failed'
row queues.cu; has 'fail,wrong'; has 'a GPU would still be at work'

echo "$passed passed, 0 failed"
