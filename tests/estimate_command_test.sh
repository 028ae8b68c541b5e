#!/bin/sh
# --estimate on run, sim, check and profile, from the outside. How accurate it is, is for
# './course crosscheck --estimates' to say.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/support/expect.sh"

# cell FILE COLUMN ROW: a quoted field may have commas in it, so it is read as empty.
cell() {
    awk -F, -v name="$2" -v row="$3" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i }
        NR == row + 1 { gsub(/"[^"]*"/, ""); print $at }' "$1"
}

holds() {
    awk "BEGIN { exit !($1) }" || { echo "$1 does not hold" && exit 1; }
}

cat >mine.cu <<'CODE'
#include <stdio.h>
#include <stdlib.h>
__global__ void copy(float *y, const float *x)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    ((float4 *)y)[i] = ((const float4 *)x)[i];
}
__global__ void count(float *total)
{
    atomicAdd(total, 1.0f);
}
int main(int, char **argv)
{
    const size_t bytes = (size_t)16 << 30;
    float *x, *y, *host;
    cudaMalloc(&x, bytes);
    cudaMalloc(&y, bytes);
    cudaMallocHost(&host, 1 << 20);
    copy<<<bytes / 16 / 256, 256>>>(y + atoi(argv[1]), x);
    copy<<<1 << 21, 1>>>(y, x);
    copy<<<1, 32>>>(y, x);
    count<<<4096, 256>>>(y);
    copy<<<256, 256>>>(y, host);
    cudaDeviceSynchronize();
}
CODE

# The two arrays of 16 GiB cost only what the samples touch.
exits 0 sim mine.cu --estimate --csv h100.csv -- 0
has 'results are not computed'
has 'An estimate is no measurement'
has '100% at mine.cu:6'
has "no estimate, since it works on the host's memory"
lacks 'error:'
seen=$(for row in 1 2 3 4 5; do printf '%s;' "$(cell h100.csv bound $row)"; done)
has 'dram;blocks;launch;atomics;;'
holds "$(cell h100.csv dram_bytes 1) == 2^35"
exits 0 sim mine.cu --card h200 --csv h200.csv -- 0
holds "$(cell h100.csv estimate_us 1) / $(cell h200.csv estimate_us 1) > 1.3"
holds "$(cell h100.csv estimate_us 2) / $(cell h200.csv estimate_us 2) < 1.05"

# A sample takes in the end of the grid, so it finds what goes past an array's end.
exits 1 sim mine.cu --estimate -- 4
has 'out of bounds'

cat >converges.cu <<'CODE'
__global__ void add_one(float *x)
{
    x[blockIdx.x * 256 + threadIdx.x] += 1;
}
int main()
{
    float *x, last;
    cudaMalloc(&x, 1 << 28);
    cudaMemset(x, 0, 1 << 28);
    do {
        add_one<<<1 << 18, 256>>>(x);
        cudaMemcpy(&last, x + (1 << 26) - 1, sizeof last, cudaMemcpyDeviceToHost);
    } while (last < 10);
}
CODE
exits 1 sim converges.cu --estimate
has 'give it a fixed number of rounds'
has '99999 times: an estimated'

# One kernel is launched twice with the same arguments, and makes 1 and then 500 trips.
cat >changes.cu <<'CODE'
enum { BLOCKS = 1 << 13, THREADS = 256, MANY = 500 };
__constant__ int constant_trips;
__global__ void work(const int *trips, float *out)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    float x = i;
    for (int left = *trips + constant_trips; left > 0; left--)
        x = x * x + 1;
    out[i] = x;
}
__global__ void count(int *total, int amount)
{
    if (blockIdx.x == gridDim.x / 3 && threadIdx.x == 0)
        *total += amount;
}
int main(int, char **argv)
{
    const int many = MANY;
    int *trips, blocks = BLOCKS;
    float *out;
    cudaMalloc(&trips, sizeof *trips);
    cudaMalloc(&out, BLOCKS * THREADS * sizeof *out);
    cudaMemset(trips, 0, sizeof *trips);
    if (*argv[1] != 'a')
        work<<<BLOCKS, THREADS>>>(trips, out);
    switch (*argv[1]) {
    case 's':
        cudaMemcpyToSymbol(constant_trips, &many, sizeof many);
        break;
    case 'k':
        count<<<BLOCKS, THREADS>>>(trips, many);
        break;
    case 'g':
        count<<<BLOCKS, THREADS>>>(trips, BLOCKS);
        cudaMemcpy(&blocks, trips, sizeof blocks, cudaMemcpyDeviceToHost);
        [[fallthrough]];
    default:
        cudaMemcpy(trips, &many, sizeof many, cudaMemcpyHostToDevice);
    }
    work<<<blocks, THREADS>>>(trips, out);
    if (*argv[1] == 'u') {
        static float seen[BLOCKS];
        cudaMemcpy(seen, out, sizeof seen, cudaMemcpyDeviceToHost);
        work<<<BLOCKS / 2, THREADS>>>(trips, out);
    }
}
CODE
exits 0 with nvcc changes.cu -o changes
exits 0 with --estimate --csv alone.csv ./changes alone
for how in copy symbol kernel 'grid from a count'; do
    exits 0 with --estimate --csv rows.csv ./changes "$how"
    last=$(($(wc -l <rows.csv) - 1))
    holds "$(cell rows.csv estimate_us $last) == $(cell alone.csv estimate_us 1)"
    holds "$(cell rows.csv estimate_us $last) > 4 * $(cell rows.csv estimate_us 1)"
    [ -z "$(cell rows.csv note $last)" ]
done
exits 0 with --estimate --csv rows.csv ./changes 'uncomputed values on the host'
has 'the real one cannot be estimated'
seen=$(tail -n 1 rows.csv)
has 'the real one cannot be estimated'

exits 0 run day18/fwt/06 --size 12 --dtype float64 --estimate --csv rows.csv
has 'the real time cannot be estimated'
seen=$(cat rows.csv)
has 'the real time cannot be estimated'

exits 2 sim mine.cu --html --estimate
exits 2 sim mine.cu --card a100
has 'h100 or h200'
exits 2 sim mine.cu --estimate --arch 75
exits 2 run day17 --estimate --backend gpu
cp mine.cu other.cu
exits 2 sim --html other.cu mine.cu
exits 2 run day17/transpose/02 --html other.cu
cmp mine.cu other.cu

exits 0 run day17/transpose --estimate --size 4096x4096 --csv run.csv
has 'estimated for an H100'
holds "\"$(cell run.csv time_us 1)\" == \"\""
for row in 1 2 3; do
    holds "$(cell run.csv estimate_us $row) > 1.1 * $(cell run.csv estimate_us $((row + 1)))"
done

# './course crosscheck --estimates' takes every card's estimate from one sample, which must change none.
exits 0 run day17/fwt/02 --size 20 --card h100 --csv h100.csv
exits 0 run day17/fwt/02 --size 20 --card h200 --csv h200.csv
"$root/build/course/sm_90/day17_sim" day17/fwt/02 --size 20 --estimate --all-cards all.csv >/dev/null
holds "$(cell all.csv estimate_us 1) == $(cell h100.csv estimate_us 1)"
holds "$(cell all.csv estimate_us 2) == $(cell h200.csv estimate_us 1)"
holds "$(cell all.csv estimate_us 1) > $(cell all.csv estimate_us 2)"

# A file that misses the goal gets an estimate, and fails all the same. A wrong one gets none.
cp "$root/day17_multipass/transpose/02_shared_tile.cu" slow.cu
cp "$root/day17_multipass/transpose/03_padding.cu" quick.cu
sed 's/conjugate(tile\[x\]\[y\])/tile[x][y]/' quick.cu >wrong.cu
exits 1 check day17/transpose/03 slow.cu quick.cu wrong.cu --estimate --backend sim --csv check.csv
has 'pass  quick.cu (an estimated'
has 'fail  slow.cu (an estimated'
has 'fail  wrong.cu:'
holds "$(awk -F, 'NR == 2 || NR == 3 { printf "%s%s", $(NF - 2), NR == 2 ? " > 1.1 * " : "" }' check.csv)"

exits 0 profile day19/diagnose/02 --backend sim
has 'Verdict: occupancy'
has 'bound by latency'
echo "$passed checks passed"
