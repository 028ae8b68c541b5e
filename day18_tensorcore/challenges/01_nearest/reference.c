/**
 * @file
 * The arrays of the problem, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { RANDOM, NEAR_TIES, CLUSTERS, LARGE };

static problem_work describe(problem_job *job, const size_t *size)
{
    const size_t points = size[0], centres = size[1], dimensions = size[2];
    const double terms = (double)(points * centres * dimensions);

    job->points = (int)points;
    job->centres = (int)centres;
    job->dimensions = (int)dimensions;
    ADD_INPUT(job->point, points * dimensions);
    ADD_INPUT(job->centre, centres * dimensions);
    ADD_OUTPUT(job->nearest, points, .is_judged = true);
    ADD_WORKSPACE(job->workspace,
                  WORKSPACE_BYTES + 8 * centres * dimensions + 16 * points + points * centres / 4);
    return (problem_work){.rows = points, .operations = terms, .flops = 2 * terms};
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    float *point = (float *)job->point, *centre = (float *)job->centre;
    const size_t points = job->points, centres = job->centres, dimensions = job->dimensions;

    (void)r;
    if (kind == NEAR_TIES) { // All centres lie close to the first, and every third equals it.
        for (size_t i = dimensions; i < centres * dimensions; i++)
            centre[i] = centre[i % dimensions] + (i / dimensions % 3 == 0 ? 0 : 1e-3F * centre[i]);
    } else if (kind == CLUSTERS) { // Point 0 lies beside the last centre, and so on backwards.
        for (size_t i = 0; i < points * dimensions; i++) {
            const size_t own = centres - 1 - i / dimensions % centres;

            point[i] = centre[own * dimensions + i % dimensions] + 0.01F * point[i];
        }
    } else if (kind == LARGE) { // The origin is nearer to each point than any centre is.
        for (size_t i = 0; i < points * dimensions; i++)
            point[i] = 1e6F * fabsf(point[i]);
        for (size_t i = 0; i < centres * dimensions; i++)
            centre[i] = -1e6F * fabsf(centre[i]);
    }
}

static double squared_distance(const float *a, const float *b, int dimensions)
{
    double sum = 0;

    for (int d = 0; d < dimensions; d++)
        sum += ((double)a[d] - b[d]) * ((double)a[d] - b[d]);
    return sum;
}

static double squared_length(const float *a, int dimensions)
{
    double sum = 0;

    for (int d = 0; d < dimensions; d++)
        sum += (double)a[d] * a[d];
    return sum;
}

static void compute(const problem_job *job, size_t row)
{
    const float *p = job->point + row * job->dimensions;
    double least = INFINITY;

    for (int c = 0; c < job->centres; c++) {
        const double distance =
            squared_distance(p, job->centre + (size_t)c * job->dimensions, job->dimensions);

        if (distance < least) {
            least = distance;
            job->nearest[row] = c;
        }
    }
}

static const char *judge(const problem_job *found, const problem_job *right, size_t row)
{
    const int chosen = found->nearest[row], nearest = right->nearest[row];
    const int dimensions = found->dimensions;

    if (chosen < 0 || chosen >= found->centres)
        return format("job.nearest[%zu] is %d, but the centres are 0 to %d%s", row, chosen,
                      found->centres - 1, chosen == -1 ? ". Was it never written?" : "");

    const float *p = found->point + row * dimensions;
    const float *c = found->centre + (size_t)chosen * dimensions;
    const float *n = found->centre + (size_t)nearest * dimensions;
    const double distance = squared_distance(p, c, dimensions);
    const double least = squared_distance(p, n, dimensions);
    const double allowed =
        TOLERANCE * (squared_length(p, dimensions) + squared_length(c, dimensions) +
                     squared_length(n, dimensions));

    if (distance <= least + allowed)
        return NULL;
    return format("job.nearest[%zu] is %d, at a squared distance of %.8g. Centre %d is at %.8g, "
                  "and the two may differ by %.2g",
                  row, chosen, distance, nearest, least, allowed);
}

PROBLEM(.sizes = {"points", "centres", "dimensions"}, .describe = describe,
        .inputs = {"random coordinates", "centres that are almost or exactly equal",
                   "points that each lie beside a centre", "large coordinates"},
        .adapt_input = adapt_input, .compute = compute, .judge = judge)
