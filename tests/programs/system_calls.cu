// System calls on one half of a pinned buffer, while a copy still uses the other half.
#include "check.cuh"

#include <sys/socket.h>
#include <sys/uio.h>
#include <thread>
#include <unistd.h>

// A half is no whole number of pages, so the two share one.
enum { HALF = 10000, CHUNKS = 6 };

/** Moves the next `HALF` bytes between the file and the buffer. Returns how many it has moved. */
typedef long mover(FILE *file, char *buffer);

static __global__ void add_up(const char *bytes, int *total)
{
    for (int i = threadIdx.x; i < HALF; i += blockDim.x)
        atomicAdd(total, bytes[i]);
}

/** Its chunk number i is full of i. */
static FILE *numbered_chunks()
{
    FILE *file = tmpfile();

    for (int i = 0; i < CHUNKS * HALF; i++)
        fputc(i / HALF, file);
    rewind(file);
    return file;
}

static void upload_with(mover *fill)
{
    FILE *file = numbered_chunks();
    char *host, *device;
    int *total = managed<int>(1);
    cudaStream_t streams[2];

    CUDA(cudaMallocHost(&host, 2 * HALF));
    CUDA(cudaMalloc(&device, 2 * HALF));
    for (cudaStream_t &stream : streams)
        CUDA(cudaStreamCreate(&stream));
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        const int start = chunk % 2 * HALF;
        const cudaStream_t stream = streams[chunk % 2];

        CUDA(cudaStreamSynchronize(stream));
        CHECK(fill(file, host + start) == HALF);
        CUDA(cudaMemcpyAsync(device + start, host + start, HALF, cudaMemcpyDefault, stream));
        add_up<<<1, 64, 0, stream>>>(device + start, total);
    }
    FINISH();
    CHECK(*total == HALF * CHUNKS * (CHUNKS - 1) / 2);
    fclose(file);
}

static void download_with(mover *save)
{
    FILE *file = tmpfile();
    char *host, *device;

    CUDA(cudaMallocHost(&host, 2 * HALF));
    CUDA(cudaMalloc(&device, HALF));
    for (int chunk = 0; chunk <= CHUNKS; chunk++) {
        FINISH();
        CUDA(cudaMemsetAsync(device, chunk, HALF));
        CUDA(cudaMemcpyAsync(host + chunk % 2 * HALF, device, HALF, cudaMemcpyDefault));
        if (chunk > 0)
            CHECK(save(file, host + (chunk - 1) % 2 * HALF) == HALF);
    }
    FINISH();
    rewind(file);

    int right = 0;
    for (int i = 0; i < CHUNKS * HALF; i++)
        right += fgetc(file) == i / HALF;
    CHECK(right == CHUNKS * HALF);
    fclose(file);
}

static long by_read(FILE *file, char *buffer)
{
    return read(fileno(file), buffer, HALF);
}

static long by_readv(FILE *file, char *buffer)
{
    const iovec parts[] = {{buffer, 1}, {buffer + 1, HALF - 1}};

    return readv(fileno(file), parts, 2);
}

static long through_a_socket(FILE *file, char *buffer)
{
    char chunk[HALF];
    int ends[2];

    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    CHECK(send(ends[0], chunk, by_read(file, chunk), 0) == HALF);

    const long received = recv(ends[1], buffer, HALF, MSG_WAITALL);
    close(ends[0]);
    close(ends[1]);
    return received;
}

static long in_another_thread(FILE *file, char *buffer)
{
    long count = 0;

    std::thread([&] { count = by_read(file, buffer); }).join();
    return count;
}

static void with_one_thread()
{
    upload_with(by_read);
    upload_with(by_readv);
    upload_with(through_a_socket);
    upload_with([](FILE *file, char *buffer) -> long { return fread(buffer, 1, HALF, file); });
    download_with([](FILE *file, char *buffer) { return write(fileno(file), buffer, HALF); });
    download_with([](FILE *file, char *buffer) -> long { return fwrite(buffer, 1, HALF, file); });
}

static void with_several_threads()
{
    upload_with(in_another_thread);
    with_one_thread();
}

int main()
{
    return run_parts(with_one_thread, with_several_threads);
}
