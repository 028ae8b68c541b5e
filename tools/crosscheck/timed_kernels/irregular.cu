/**
 * @file
 * Sparse matrices, searches and sorts, in which the data decide the addresses and the branches.
 */
#include "arrays.cuh"

typedef struct {
    int rows;
    const int *starts, *columns;
    const float *values;
} csr_matrix;

/** Row lengths lie in [shortest, longest], and columns within `reach` of the diagonal. */
static csr_matrix random_csr(int rows, int shortest, int longest, int reach)
{
    std::vector<int> starts(rows + 1);
    for (int row = 0; row < rows; row++)
        starts[row + 1] = starts[row] + shortest + random_bits(1, row) % (longest - shortest + 1);
    std::vector<int> columns(starts[rows]);
    for (int row = 0; row < rows; row++) {
        int first = row > reach ? row - reach : 0,
            last = row + reach < rows ? row + reach : rows - 1;
        // Each entry has a slice of the band to itself, so the columns are distinct and sorted.
        int length = starts[row + 1] - starts[row], slice = (last - first + 1) / length;
        for (int k = 0; k < length; k++)
            columns[starts[row] + k] = first + k * slice + random_bits(2, starts[row] + k) % slice;
    }
    return {rows, upload(starts), upload(columns), random_reals(columns.size(), 3)};
}

/** `lanes` threads share a row. It is 1 or 32, so that whole warps reach the shuffles. */
template <int lanes> static __global__ void spmv(float *y, csr_matrix a, const float *x)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / lanes, lane = thread % lanes;
    if (row >= a.rows)
        return;
    float sum = 0.0f;
    for (int k = a.starts[row] + lane; k < a.starts[row + 1]; k += lanes)
        sum += a.values[k] * x[a.columns[k]];
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (lane == 0)
        y[row] = sum;
}

template <int lanes> static void measure_spmv(csr_matrix a)
{
    const float *x = random_reals(a.rows, 4);
    float *y = allocate<float>(a.rows);
    measure([=] { spmv<lanes><<<blocks_for(a.rows * lanes, 256), 256>>>(y, a, x); });
}

CASE(spmv_thread_per_row)
{
    measure_spmv<1>(random_csr(1000000, 3, 27, 2000));
}

CASE(spmv_warp_per_row)
{
    measure_spmv<32>(random_csr(150001, 10, 200, 150001));
}

/** An unvisited vertex looks for a neighbour in the frontier, and stops at the first. */
static __global__ void pull_level(int *next, const int *levels, csr_matrix graph, int frontier)
{
    int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex >= graph.rows)
        return;
    int level = levels[vertex];
    if (level > frontier)
        for (int k = graph.starts[vertex]; k < graph.starts[vertex + 1]; k++)
            if (levels[graph.columns[k]] == frontier) {
                level = frontier + 1;
                break;
            }
    next[vertex] = level;
}

CASE(breadth_first_step)
{
    const int n = 2000000;
    const csr_matrix graph = random_csr(n, 2, 14, n);
    const int *levels = random_integers(n, 4, 10);
    int *next = allocate<int>(n);
    measure([=] { pull_level<<<blocks_for(n, 256), 256>>>(next, levels, graph, 2); });
}

static __global__ void search_sorted(int *places, const int *__restrict__ sorted, int size,
                                     const int *__restrict__ queries, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int query = queries[i], low = 0, high = size;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (sorted[middle] < query)
            low = middle + 1;
        else
            high = middle;
    }
    places[i] = low;
}

CASE(binary_search)
{
    const int size = 20000003, n = 1 << 22, gap = 16;
    std::vector<int> keys(size);
    for (int i = 0; i < size; i++)
        keys[i] = i * gap + random_bits(1, i) % gap;
    const int *sorted = upload(keys), *queries = random_integers(n, 2, size * gap);
    int *places = allocate<int>(n);
    measure([=] { search_sorted<<<blocks_for(n, 256), 256>>>(places, sorted, size, queries, n); });
}

enum { EMPTY = -1 };

/** The slot that holds `key`, or the empty one where it belongs. The table must never be full. */
static __host__ __device__ unsigned probe(const int *table, unsigned mask, int key)
{
    unsigned slot = random_bits(7, key) & mask;
    while (table[slot] != key && table[slot] != EMPTY)
        slot = (slot + 1) & mask;
    return slot;
}

static __global__ void look_up(bool *found, const int *table, unsigned mask, const int *keys, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        found[i] = table[probe(table, mask, keys[i])] != EMPTY;
}

// The table is 70% full and holds the even keys, so half of the look-ups miss.
CASE(hash_table_lookup)
{
    const int slots = 1 << 21, stored = slots / 10 * 7, n = 10000000;
    std::vector<int> entries(slots, EMPTY);
    for (int key = 0; key < 2 * stored; key += 2)
        entries[probe(entries.data(), slots - 1, key)] = key;
    const int *table = upload(entries), *keys = random_integers(n, 1, 2 * stored);
    bool *found = allocate<bool>(n);
    measure([=] { look_up<<<blocks_for(n, 256), 256>>>(found, table, slots - 1, keys, n); });
}

static __global__ void follow_links(int *ends, const int *next, int hops)
{
    int walker = blockIdx.x * blockDim.x + threadIdx.x, node = walker;
    for (int hop = 0; hop < hops; hop++)
        node = next[node];
    ends[walker] = node;
}

// There are few walkers, so the time is that of one load after another.
CASE(pointer_chase)
{
    const int nodes = 1 << 22, blocks = 64, threads = 32;
    const int *next = random_cycle(nodes, 1);
    int *ends = allocate<int>(blocks * threads);
    measure([=] { follow_links<<<blocks, threads>>>(ends, next, 4000); });
}

/** Writes to a second array, since a step in place would find nothing to swap when repeated. */
static __global__ void bitonic_step(float *out, const float *in, unsigned distance, unsigned run)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ distance;
    if (partner < i)
        return;
    float a = in[i], b = in[partner];
    bool ascending = (i & run) == 0, in_order = (a <= b) == ascending;
    out[i] = in_order ? a : b;
    out[partner] = in_order ? b : a;
}

CASE(bitonic_step)
{
    const int n = 1 << 25;
    const float *in = random_reals(n, 1);
    float *out = allocate<float>(n);
    measure([=] { bitonic_step<<<n / 512, 512>>>(out, in, 4, 1024); });
}

enum { WINDOW = 25 };

/** The insertion sort indexes its array by the data, which keeps the array out of registers. */
static __global__ void running_median(float *out, const float *in, int window, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sorted[WINDOW];
    for (int k = 0; k < window; k++) {
        float value = in[i + k];
        int place = k;
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    out[i] = sorted[window / 2];
}

CASE(median_in_local_array)
{
    const int n = 4000000;
    const float *in = random_reals(n + WINDOW - 1, 1);
    float *out = allocate<float>(n);
    measure([=] { running_median<<<blocks_for(n, 128), 128>>>(out, in, WINDOW, n); });
}

/** Every lane reads its own entry of the table, which constant memory serves one at a time. */
static __constant__ unsigned crc_table[256];

static __global__ void checksum_records(unsigned *sums, const unsigned char *records, int length,
                                        int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned crc = ~0u;
    for (int k = 0; k < length; k++)
        crc = crc_table[(crc ^ records[i * length + k]) & 255] ^ (crc >> 8);
    sums[i] = ~crc;
}

CASE(crc_table_in_constant)
{
    const int n = 500000, length = 60;
    unsigned table[256];
    for (unsigned byte = 0; byte < 256; byte++) {
        unsigned crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320u : 0);
        table[byte] = crc;
    }
    CUDA_CHECK(cudaMemcpyToSymbol(crc_table, table, sizeof table));
    const unsigned char *records = random_integers<unsigned char>(n * length, 1, 256);
    unsigned *sums = allocate<unsigned>(n);
    measure([=] { checksum_records<<<blocks_for(n, 256), 256>>>(sums, records, length, n); });
}
