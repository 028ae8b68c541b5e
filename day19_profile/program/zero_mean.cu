/**
 * @file
 * A whole program, which verifies `zero_mean` and then times it: `zero_mean [COUNT [BLOCKS]]`.
 */
#include "support.h"

int main(int argc, char **argv)
{
    const size_t count = number_argument(argc, argv, 1, 1 << 26);
    float *x = allocate_floats(count);

    fill(x, count);
    zero_mean_job job = create_job(x, count);
    job.blocks = number_argument(argc, argv, 2, job.blocks);

    run_and_verify(zero_mean, job, x); // This is the warm-up too.
    printf("right: %zu elements, %u blocks\n", count, job.blocks);
    print_times("zero_mean", zero_mean, job);

    destroy_job(job);
    free(x);
    return 0;
}
