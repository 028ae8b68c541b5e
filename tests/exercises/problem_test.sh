#!/bin/sh
# A problem's folder: what it can say, how its answers are graded, and the mistakes in its files.

# shellcheck source=tests/support/expect.sh
. "$(dirname "$0")/../support/expect.sh"
export COURSE_EXERCISES="$scratch/exercises"
example=$root/teaching/top_token

# answer STUDENT SCRIPT: that student hands in the example's solution, changed by the sed script.
answer() {
    mkdir -p "class/$1"
    sed "$2" "$example/solution.cu" >"class/$1/top_token.cu"
}

row_of() {
    seen=$(grep ",$1,[01],1" grades.csv)
}

answer other_tie 's/>= b.largest/> b.largest/g'
answer reads_twice 's/^    if (threadIdx.x == 0) {/    for (int i = threadIdx.x; i < job.tokens; i += 32)\n        if (__ldcv(job.scores + row * job.tokens + i) > 1e30F) return;\n&/'
answer copies 's/^    find_top_token<<</    void *copy;\n    cudaMalloc(\&copy, 4L * job.rows * job.tokens);\n    cudaMemcpy(copy, job.scores, 4L * job.rows * job.tokens, cudaMemcpyDeviceToDevice);\n    cudaFree(copy);\n&/'
answer any_token 's/job.token\[row\] = own.token/job.token[row] = 0/'
answer no_temperature 's, / temperature),),'
answer overflows 's,expf((low.largest - high.largest) / temperature),expf(low.largest / temperature) / expf(high.largest / temperature),; s/{-FLT_MAX,/{-50,/'
answer forgets 's/job.probability\[row\] = .*//'
answer changes_input 's/^    if (threadIdx.x == 0) {/    __syncwarp();\n&\n        ((float *)job.scores)[row * job.tokens] = 9;/'
answer through_managed 's/^static void solve/static __global__ void leak(problem_job job, float *to)\n{\n    if (blockIdx.x * 256 + threadIdx.x < job.rows * job.tokens)\n        to[blockIdx.x * 256 + threadIdx.x] = job.scores[blockIdx.x * 256 + threadIdx.x];\n}\n&/
s/^    find_top_token<<</    float *to;\n    cudaMallocManaged(\&to, 4L * job.rows * job.tokens);\n    leak<<<blocks_for(job.rows * job.tokens, 256), 256>>>(job, to);\n    cudaFree(to);\n&/'
exits 1 check "$example" --class class --backend sim --csv grades.csv
row_of other_tie && has ',best,level best,'
row_of reads_twice && has ',pass,,' && has ',good,' && has 'For best, at 128x1024: moved_bytes is 1056768'
row_of copies && has ',pass,,' && has ',right,' && has 'moved_bytes is 1581056'
row_of any_token && has ',fail,wrong,' && has "is 0, which is no column with that row's largest score"
row_of no_temperature && has 'on random scores, job.probability[' && has 'may be off by only '
row_of overflows && has 'on large scores with many ties, job.probability[0] is NaN'
row_of forgets && has 'it never wrote job.probability[0]'
row_of changes_input && has 'it changed job.scores[0], which is an input'
row_of through_managed && has ',fail,goal,' && has 'reaches no level' && has 'downloaded_bytes is 524288'

exits 1 check "$example" class/no_temperature/top_token.cu --backend sim
has 'at shape 1x2: '
has 'input  job.temperature'
has 'wanted job.probability'

# mistake FILE SCRIPT MESSAGE: after that change to a copy of the example, check names that line.
mistake() {
    rm -rf broken && cp -r "$example" broken
    sed -i "$2" "broken/$1"
    line=$(diff "$example/$1" "broken/$1" | sed -n '1s/.*[ac]\([0-9]*\).*/\1/p')
    exits 2 check broken broken/solution.cu --backend sim --csv broken.csv
    has "broken/$1:${4-$line}"
    has "$3"
    [ ! -e broken.csv ]
}

mistake goals.txt 's/^shapes: .*/shapes: 3x2049/' "3x2049 is outside the range"
mistake goals.txt 's/^timed: .*/timed: 4096/' 'must have as many sizes'
mistake goals.txt 's/^good: moved_bytes/good: bytes/' 'there is no such measure'
mistake goals.txt 's/^timed: .*/best: launches <= 1/' "the line 'counted:' above it"
mistake goals.txt 's/^shapes: .*/multiples: 1x8/' '1x1 is no multiple of 1x8' 2
mistake goals.txt 's/^shapes: .*/starter: absent.cu/' 'has no such file'
mistake reference.c 's/ADD_SCALAR(job->temperature)/ADD_INPUT(job->scores, 1)/' 'was added on line'
mistake reference.c 's/probability, size\[0\]/probability, 1/' 'do not split into'
mistake reference.c 's/ADD_INPUT(job->scores/ADD_INPUT(job->score/' 'has no member named'
mistake reference.c 's/(1 \/ sum)/(sum * NAN)/' "'compute' gives NaN" "$(grep -n 'error = 1e-4' "$example/reference.c" | cut -d : -f 1)"
mistake reference.c 's/{"rows", "tokens"}/{"rows"}/' "'sizes' must name each number"

last=$(grep -n '^PROBLEM(' "$example/reference.c" | cut -d : -f 1)
mistake reference.c 's/scores, size\[0\] \* size\[1\]/& - 1/' "'compute' goes past the 131071 elements of job.scores"
mistake reference.c 's/ADD_OUTPUT(job->token, size\[0\], .*/ADD_INPUT(job->token, size[0]);/' 'which is listed as an input'
mistake reference.c '/ADD_INPUT/d' 'list every array that it uses' $((last - 1))
mistake reference.c 's/ .adapt_input = adapt_input,//' "no 'adapt_input' to make them" "$last"
mistake reference.c 's/= top;$/= 0;/; s/(1 . sum)/0/' 'nothing but zeros' "$last"
mistake goals.txt 's/^counted: .*/counted: 128/' 'must have as many sizes'

# A large shape finds a capped grid. A slow answer is spared it, and still passes.
cp -r "$example" large
echo 'large: 90001x2' >>large/goals.txt
sed 's/blocks_for(job.rows, WARPS)/min(20000U, &)/' large/solution.cu >capped.cu
exits 1 check large capped.cu --backend sim --timeout 60
has 'it never wrote job.probability[80000]'
echo 'large: 100000x2048' >>large/goals.txt
exits 0 check large large/solution.cu --backend sim
has 'A large shape was left out'

# short NAME OUTPUTS FORMULA KERNEL: a problem in the short form, on rows of n floats x.
short() {
    mkdir "$1"
    printf 'task: Do it.\ncounted: 64x256\ntimed: 64x256\nsizes: 1x1..300x300\ngoal: launches <= 1\n' >"$1/goals.txt"
    echo '#include "tracks/own_track.h"' >"$1/problem.h"
    cat >"$1/reference.c" <<END
#include "problem.h"
#include <math.h>
static own_counts counts(const size_t *s) { size_t n = s[1]; return (own_counts){s[0] * n, 0, s[0] * $2, n}; }
static void compute(own_job job, double *y)
{
    const float *x = job.input;
    for (size_t row = 0, n = job.size[1]; row < job.size[0]; row++, x += n, y += $2) {
        double sum = 0;
        $3
    }
}
const own_reference reference = {FLOAT32, 2, counts, compute};
END
    cat >"$1/solution.cu" <<END
#include "problem.h"
static __global__ void kernel(const float *x, float *y, size_t n)
{
    float sum = 0;
    x += blockIdx.x * n, y += blockIdx.x * $2;
    ${4-$3}
}
static void launch(own_job job) { kernel<<<job.size[0], 1>>>((const float *)job.input, (float *)job.output, job.size[1]); }
OWN_STEP(.title = "Short", .run = launch)
END
}

# These make fractions of small integers, so no answer in float32 can be exact on those.
each='for (size_t i = 0; i < n; i++)'
short softmax n "$each sum += exp(x[i]); $each y[i] = exp(x[i]) / sum;"
short mean 1 "$each sum += x[i]; *y = sum / n;" "$each sum += x[i]; *y = sum * (1.0F / n);"
short length 1 "$each sum += x[i] * x[i]; *y = sqrt(sum);"
short sigmoid n "$each y[i] = 1 / (1 + exp(sum - x[i]));"
for name in softmax mean length sigmoid; do
    exits 0 check $name $name/solution.cu --backend sim --seed 1..3
done
sed 's, / sum;, / (sum + (n > 200) * 0.5F);,' softmax/solution.cu >softmax/nearly.cu
exits 1 check softmax softmax/nearly.cu --backend sim
has 'at shape 1x201: '
# A sum of integers has no fractions, and so is still compared exactly.
short sum 1 "$each sum += x[i]; *y = sum;" "$each sum += x[i]; *y = sum * 1.000001F;"
exits 1 check sum sum/solution.cu --backend sim
has 'on small integers, the output is'

# A challenge's levels are kept, and a day's ID leaves the challenges out.
arg_max=$root/day16_intrablock/challenges/01_arg_max
exits 0 start day16/challenges/01
mine=$COURSE_EXERCISES/day16/challenges/01_arg_max.cu
cp "$arg_max/solution.cu" "$mine"
exits 0 check day16/challenges/01 --backend sim
has 'pass: level best'
has ', and the best solution takes '
has 'Next: ./course start day16/challenges/02'
cp "$arg_max/plain.cu" "$mine"
exits 0 check "$mine" --backend sim
has 'too many for '
cmp "$arg_max/solution.cu" "${mine%/*}/.01_arg_max.cu.best"
exits 0 check
has 'passed; highest level: best'
has 'Challenges: 1 passed, out of 20'
has 'Exercises: 0 of 45 passed'
exits 1 check day16 --csv day16.csv --backend sim
seen=$(cat day16.csv)
lacks challenges
exits 2 start day16/challenges/09
has 'there is no challenge'

exits 0 diff day16/challenges/01
has '+++ '
has 'plain.cu'
has global_requests
exits 0 profile day16/challenges/01 --backend sim
has 'bound by'
exits 0 run "$mine" --backend sim --size 0,1000 && has ' skip ' && has ' pass '

printf '#include "%s"\n' "$arg_max/solution.cu" >borrows.cu
exits 1 check day16/challenges/01 borrows.cu --backend sim
has 'it includes '
printf '#include <cub/warp/warp_reduce.cuh>\n' | cat - "$arg_max/plain.cu" >library.cu
exits 1 check day16/challenges/01 library.cu --backend sim
has 'it includes CUB, and a challenge is for kernels of your own'

echo "$passed passed, 0 failed"
