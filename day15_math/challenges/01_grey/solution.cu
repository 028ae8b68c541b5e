/**
 * @file
 * Treat the image as one long row, and move it in whole words.
 *
 * Four pixels are three words of colour, and make one word of grey. A `uint2` is two words. So a
 * thread that takes eight pixels needs no more loads and stores than a thread that takes one.
 */
#include "problem.h"

enum { THREADS = 256, PIXELS_PER_THREAD = 8 };

static __device__ uint32_t grey_of(uint32_t red, uint32_t green, uint32_t blue)
{
    const uint32_t sum = RED_WEIGHT * red + GREEN_WEIGHT * green + BLUE_WEIGHT * blue;

    return (sum + TOTAL_WEIGHT / 2) / TOTAL_WEIGHT;
}

/** Byte 0 is the one with the lowest address. */
static __device__ uint32_t byte_of(uint32_t word, int byte)
{
    return (word >> (8 * byte)) & 255;
}

/** Turns the 12 bytes of four pixels into their four greys. Each word is named by its bytes. */
static __device__ uint32_t four_greys(uint32_t rgbr, uint32_t gbrg, uint32_t brgb)
{
    const uint32_t grey0 = grey_of(byte_of(rgbr, 0), byte_of(rgbr, 1), byte_of(rgbr, 2));
    const uint32_t grey1 = grey_of(byte_of(rgbr, 3), byte_of(gbrg, 0), byte_of(gbrg, 1));
    const uint32_t grey2 = grey_of(byte_of(gbrg, 2), byte_of(gbrg, 3), byte_of(brgb, 0));
    const uint32_t grey3 = grey_of(byte_of(brgb, 1), byte_of(brgb, 2), byte_of(brgb, 3));

    return grey0 | (grey1 << 8) | (grey2 << 16) | (grey3 << 24);
}

static __global__ void to_grey(const uint8_t *rgb, uint8_t *grey, size_t pixels)
{
    const size_t t = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t first_pixel = t * PIXELS_PER_THREAD;

    if (first_pixel + PIXELS_PER_THREAD <= pixels) {
        const uint2 *colours = (const uint2 *)(rgb + 3 * first_pixel);
        const uint2 front = colours[0], middle = colours[1], back = colours[2];
        uint2 greys;

        greys.x = four_greys(front.x, front.y, middle.x);
        greys.y = four_greys(middle.y, back.x, back.y);
        *(uint2 *)(grey + first_pixel) = greys;
    } else {
        // One thread may have the image's last one to seven pixels. Later threads have none.
        for (size_t i = first_pixel; i < pixels; i++)
            grey[i] = grey_of(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
    }
}

static void solve(problem_job job)
{
    const size_t pixels = (size_t)job.height * job.width;

    to_grey<<<blocks_for(pixels, THREADS * PIXELS_PER_THREAD), THREADS>>>(job.rgb, job.grey,
                                                                          pixels);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Grey", .run = solve)
