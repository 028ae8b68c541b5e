/**
 * @file
 * The arrays of the sparse product, its kinds of matrix, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { POWER_LAW, EVEN_ROWS, EMPTY_ROWS, ONE_LONG_ROW };

/** An output may be off by this share of the sum of its terms' magnitudes. */
static const double ALLOWED_ERROR = 2e-6;

static problem_work describe(problem_job *job, const size_t *size)
{
    const size_t rows = size[0], columns = size[1], nonzeros = size[2];

    job->rows = (int)rows;
    job->columns = (int)columns;
    job->nonzeros = (int)nonzeros;
    ADD_INPUT(job->row_start, rows + 1);
    ADD_INPUT(job->column, nonzeros);
    ADD_INPUT(job->value, nonzeros);
    ADD_INPUT(job->x, columns);
    ADD_OUTPUT(job->y, rows, .is_judged = true);
    ADD_WORKSPACE(job->workspace, 8 * rows + 4 * nonzeros + 65536);
    return (problem_work){.rows = rows, .flops = 2.0 * (double)nonzeros};
}

/** Row number k, counted from 1, gets a share of the nonzeros that is proportional to k^-0.8. */
static void deal_by_power_law(int *length, int rows, int nonzeros)
{
    double all_shares = 0, shares = 0;
    int dealt = 0;

    for (int row = 0; row < rows; row++)
        all_shares += pow(row + 1, -0.8);
    for (int row = 0; row < rows; row++) {
        shares += pow(row + 1, -0.8);
        length[row] = (int)lround(shares / all_shares * nonzeros) - dealt;
        dealt += length[row];
    }
}

static void shuffle(int *length, int rows, random_stream *r)
{
    for (int row = rows - 1; row > 0; row--) {
        const int other = (int)draw_below(r, row + 1), kept = length[row];

        length[row] = length[other];
        length[other] = kept;
    }
}

/** Says how many nonzeros each row has. */
static void deal_nonzeros(int *length, int rows, int nonzeros, int kind, random_stream *r)
{
    const int chosen_row = (int)draw_below(r, rows);

    for (int row = 0; row < rows; row++)
        length[row] = 0;
    switch (kind) {
    case POWER_LAW:
        deal_by_power_law(length, rows, nonzeros);
        shuffle(length, rows, r);
        break;
    case EVEN_ROWS:
        for (int k = 0; k < nonzeros; k++)
            length[k % rows]++;
        break;
    case EMPTY_ROWS: // Only the second and fourth fifth of the rows get any.
        for (int k = 0; k < nonzeros; k++)
            length[(int)(rows * (draw_between(r, 0.2, 0.4) + (k % 2) * 0.4))]++;
        break;
    default:
        for (int k = 0; k < nonzeros; k++)
            length[draw_below(r, 50) > 0 ? chosen_row : (int)draw_below(r, rows)]++;
    }
}

/** Each row starts on the diagonal, and goes on in steps of 1 to 4 columns, round the edge. */
static void place_near_diagonal(const problem_job *job, int *column, random_stream *r)
{
    for (int row = 0; row < job->rows; row++) {
        uint64_t place = (uint64_t)row * job->columns / job->rows;

        for (int k = job->row_start[row]; k < job->row_start[row + 1]; k++) {
            column[k] = (int)(place % job->columns);
            place += 1 + draw_below(r, 4);
        }
    }
}

static void round_to_signs(float *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = values[i] < 0 ? -1 : 1;
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    int *row_start = (int *)job->row_start, *column = (int *)job->column;

    row_start[0] = 0;
    deal_nonzeros(row_start + 1, job->rows, job->nonzeros, kind, r);
    for (int row = 0; row < job->rows; row++)
        row_start[row + 1] += row_start[row];

    if (kind == POWER_LAW)
        place_near_diagonal(job, column, r);
    else
        for (int k = 0; k < job->nonzeros; k++)
            column[k] = (int)draw_below(r, job->columns);

    if (kind == ONE_LONG_ROW) { // Every term is 1 or -1, so even one missing term shows.
        round_to_signs((float *)job->value, job->nonzeros);
        round_to_signs((float *)job->x, job->columns);
    }
}

static double term(const problem_job *job, int k)
{
    return (double)job->value[k] * job->x[job->column[k]];
}

static void compute(const problem_job *job, size_t row)
{
    double sum = 0;

    for (int k = job->row_start[row]; k < job->row_start[row + 1]; k++)
        sum += term(job, k);
    job->y[row] = (float)sum;
}

/** Terms can cancel, so the error is held against their magnitudes, and not against their sum. */
static const char *judge(const problem_job *found, const problem_job *right, size_t row)
{
    const int first = right->row_start[row], end = right->row_start[row + 1];
    double magnitudes = 0;

    for (int k = first; k < end; k++)
        magnitudes += fabs(term(right, k));
    if (fabs((double)found->y[row] - right->y[row]) <= ALLOWED_ERROR * magnitudes)
        return NULL;
    return format("job.y[%zu] is %.9g, not %.9g. That row has %d nonzeros, from number %d on%s",
                  row, found->y[row], right->y[row], end - first, first,
                  isnan(found->y[row]) ? ". An output starts as NaN, so was it never set?" : "");
}

PROBLEM(.sizes = {"rows", "columns", "nonzeros"}, .describe = describe,
        .inputs = {"rows whose lengths follow a power law", "rows of even length",
                   "long runs of empty rows", "one row with nearly all nonzeros"},
        .adapt_input = adapt_input, .compute = compute, .judge = judge)
