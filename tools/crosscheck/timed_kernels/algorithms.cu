/**
 * @file
 * Textbook algorithms that scan, sort, search and count.
 */
#include "arrays.cuh"

#include <limits.h>

enum { BLOCK = 256, SECTION = 1024 };

/** Blelloch's scan, without the padding that would spread its strides over the banks. */
static __global__ void scan_sections(int *out, int *totals, const int *in)
{
    __shared__ int tree[SECTION];
    int t = threadIdx.x, first = blockIdx.x * SECTION;
    tree[2 * t] = in[first + 2 * t];
    tree[2 * t + 1] = in[first + 2 * t + 1];
    for (int stride = 1; stride < SECTION; stride *= 2) {
        __syncthreads();
        int i = 2 * stride * (t + 1) - 1;
        if (i < SECTION)
            tree[i] += tree[i - stride];
    }
    // Thread 0 made the last sum, so it needs no barrier to read it.
    if (t == 0) {
        totals[blockIdx.x] = tree[SECTION - 1];
        tree[SECTION - 1] = 0;
    }
    for (int stride = SECTION / 2; stride > 0; stride /= 2) {
        __syncthreads();
        int i = 2 * stride * (t + 1) - 1;
        if (i < SECTION) {
            int left = tree[i - stride];
            tree[i - stride] = tree[i];
            tree[i] += left;
        }
    }
    __syncthreads();
    out[first + 2 * t] = tree[2 * t];
    out[first + 2 * t + 1] = tree[2 * t + 1];
}

HELD_OUT_CASE(blelloch_scan)
{
    const int n = 1 << 25, sections = n / SECTION;
    const int *in = random_integers(n, 1, 100);
    int *out = allocate<int>(n), *totals = allocate<int>(sections);
    measure([=] { scan_sections<<<sections, SECTION / 2>>>(out, totals, in); });
}

static __global__ void find_range(int *smallest, int *largest, const int *in, int n)
{
    int low = INT_MAX, high = INT_MIN;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        low = min(low, in[i]);
        high = max(high, in[i]);
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        low = min(low, __shfl_down_sync(0xffffffff, low, distance));
        high = max(high, __shfl_down_sync(0xffffffff, high, distance));
    }
    if (threadIdx.x % 32 == 0) {
        atomicMin(smallest, low);
        atomicMax(largest, high);
    }
}

HELD_OUT_CASE(min_and_max_by_shuffles)
{
    const int n = 100000000;
    const int *in = random_integers(n, 1, 1000000000);
    int *range = upload(std::vector<int>{INT_MAX, INT_MIN});
    measure([=] { find_range<<<2048, BLOCK>>>(range, range + 1, in, n); });
}

static __global__ void add_in_one_block(float *c, const float *a, const float *b, int n)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        c[i] = a[i] + b[i];
}

// This is the step that tutorials take between one thread and a whole grid.
HELD_OUT_CASE(add_in_one_block)
{
    const int n = 1 << 20;
    const float *a = random_reals(n, 1), *b = random_reals(n, 2);
    float *c = allocate<float>(n);
    measure([=] { add_in_one_block<<<1, BLOCK>>>(c, a, b, n); });
}

static __global__ void sort_sections(int *out, const int *in)
{
    __shared__ int keys[BLOCK];
    int t = threadIdx.x, first = blockIdx.x * BLOCK;
    keys[t] = in[first + t];
    __syncthreads();
    for (int phase = 0; phase < BLOCK; phase++) {
        if (t % 2 == phase % 2 && t + 1 < BLOCK && keys[t] > keys[t + 1]) {
            int larger = keys[t];
            keys[t] = keys[t + 1];
            keys[t + 1] = larger;
        }
        __syncthreads();
    }
    out[first + t] = keys[t];
}

HELD_OUT_CASE(odd_even_sort_in_shared)
{
    const int n = 1 << 22;
    const int *in = random_integers(n, 1, 1000000);
    int *out = allocate<int>(n);
    measure([=] { sort_sections<<<n / BLOCK, BLOCK>>>(out, in); });
}

static __global__ void merge_runs(int *out, const int *in, int n, int run)
{
    int start = (blockIdx.x * blockDim.x + threadIdx.x) * 2 * run;
    if (start >= n)
        return;
    int middle = start + run, end = middle + run, left = start, right = middle;
    for (int i = start; i < end; i++) {
        if (left < middle && (right >= end || in[left] <= in[right]))
            out[i] = in[left++];
        else
            out[i] = in[right++];
    }
}

HELD_OUT_CASE(merge_pass_thread_per_pair)
{
    const int n = 1 << 23, run = 64;
    std::vector<int> keys(n);
    for (int i = 0; i < n; i++)
        keys[i] = (i % run == 0 ? 0 : keys[i - 1]) + random_bits(1, i) % 1000;
    const int *in = upload(keys);
    int *out = allocate<int>(n);
    measure([=] { merge_runs<<<blocks_for(n / (2 * run), 128), 128>>>(out, in, n, run); });
}

/** A whole block takes one number, as in a program that launches with <<<n, 1>>>. */
static __global__ void count_collatz_steps(int *steps)
{
    unsigned long long value = blockIdx.x + 1;
    int count = 0;
    while (value != 1) {
        value = value % 2 == 0 ? value / 2 : 3 * value + 1;
        count++;
    }
    steps[blockIdx.x] = count;
}

HELD_OUT_CASE(collatz_one_thread_per_block)
{
    const int n = 1000000;
    int *steps = allocate<int>(n);
    measure([=] { count_collatz_steps<<<n, 1>>>(steps); });
}

static __global__ void count_primes(unsigned *count, unsigned limit)
{
    unsigned candidate = 2 + blockIdx.x * blockDim.x + threadIdx.x;
    if (candidate >= limit)
        return;
    for (unsigned divisor = 2; divisor * divisor <= candidate; divisor++)
        if (candidate % divisor == 0)
            return;
    atomicAdd(count, 1);
}

HELD_OUT_CASE(primes_by_trial_division)
{
    const unsigned limit = 4000000;
    unsigned *count = zeros<unsigned>(1);
    measure([=] { count_primes<<<blocks_for(limit, BLOCK), BLOCK>>>(count, limit); });
}

enum { BASES = 4, WORD_LENGTH = 6, WORDS = 1 << (2 * WORD_LENGTH) };

static __global__ void count_dna_words(unsigned *counts, const unsigned char *bases, int n)
{
    __shared__ unsigned block_counts[WORDS];
    for (int word = threadIdx.x; word < WORDS; word += blockDim.x)
        block_counts[word] = 0;
    __syncthreads();
    int threads = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i + WORD_LENGTH <= n; i += threads) {
        int word = 0;
        for (int k = 0; k < WORD_LENGTH; k++)
            word = word * BASES + bases[i + k];
        atomicAdd(&block_counts[word], 1);
    }
    __syncthreads();
    for (int word = threadIdx.x; word < WORDS; word += blockDim.x)
        if (block_counts[word] > 0)
            atomicAdd(&counts[word], block_counts[word]);
}

HELD_OUT_CASE(dna_word_histogram)
{
    const int n = 150000000;
    const unsigned char *bases = random_integers<unsigned char>(n, 1, BASES);
    unsigned *counts = zeros<unsigned>(WORDS);
    measure([=] { count_dna_words<<<1000, 512>>>(counts, bases, n); });
}

static __global__ void push_ranks(float *next, const float *ranks, const int *first_link,
                                  const int *targets, int pages)
{
    int page = blockIdx.x * blockDim.x + threadIdx.x;
    if (page >= pages)
        return;
    int start = first_link[page], end = first_link[page + 1];
    float share = 0.85f * ranks[page] / (end - start);
    for (int link = start; link < end; link++)
        atomicAdd(&next[targets[link]], share);
}

HELD_OUT_CASE(page_rank_push)
{
    const int pages = 2000000;
    std::vector<int> offsets(pages + 1);
    for (int page = 0; page < pages; page++)
        offsets[page + 1] = offsets[page] + 1 + random_bits(1, page) % 24;
    const int *first_link = upload(offsets), *targets = random_integers(offsets[pages], 2, pages);
    const float *ranks = random_reals(pages, 3, 0.1f, 1.0f);
    float *next = zeros<float>(pages);
    measure([=] {
        push_ranks<<<blocks_for(pages, BLOCK), BLOCK>>>(next, ranks, first_link, targets, pages);
    });
}
