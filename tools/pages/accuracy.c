#include "pages/accuracy.h"

#include "host/memory.h"
#include "records/columns.h"
#include "sim/public/estimate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double *errors;
    size_t count, within_25, within_30, within_double;
    size_t pairs, ordered_pairs;
} accuracy;

/** The estimate over the time. */
static double factor_of(const csv_table *rows, size_t row)
{
    const double factor =
        csv_table_number(rows, row, "estimate_us") / csv_table_number(rows, row, "time_us");

    return isnan(factor) ? INFINITY : factor;
}

/** A shape may end with the value of a tunable, which the next step need not have. */
static bool is_next_step(const csv_table *rows, size_t row, size_t next)
{
    const char *id = csv_table_text(rows, row, "step"), *number = strrchr(id, '/') + 1;
    const char *next_id = format("%.*s%02ld", (int)(number - id), id, strtol(number, NULL, 10) + 1);
    const char *shape = csv_table_text(rows, row, "shape");
    const char *next_shape = csv_table_text(rows, next, "shape");
    const size_t length = strcspn(shape, " ");

    return strcmp(next_id, csv_table_text(rows, next, "step")) == 0 &&
           length == strcspn(next_shape, " ") && strncmp(shape, next_shape, length) == 0 &&
           cells_agree(rows, row, rows, next, "dtype") &&
           cells_agree(rows, row, rows, next, "card");
}

static void add_pairs(accuracy *a, const csv_table *rows, size_t row)
{
    for (size_t next = 0; next < rows->count; next++) {
        const double measured =
            csv_table_number(rows, next, "time_us") / csv_table_number(rows, row, "time_us");
        const double estimated = csv_table_number(rows, next, "estimate_us") /
                                 csv_table_number(rows, row, "estimate_us");

        if (is_next_step(rows, row, next) && fmax(measured, 1 / measured) >= 1.3) {
            a->pairs++;
            a->ordered_pairs += measured > 1 ? estimated > 1 : estimated < 1;
        }
    }
}

static accuracy accuracy_of(const csv_table *rows, const char *card, const char *set)
{
    accuracy a = {0};

    for (size_t row = 0; row < rows->count; row++) {
        const double factor = factor_of(rows, row), error = fabs(factor - 1);

        if (strstr(csv_table_text(rows, row, "card"), card) == NULL ||
            strcmp(csv_table_text(rows, row, "set"), set) != 0)
            continue;
        *APPEND(a.errors, a.count) = error;
        a.within_25 += error <= 0.25;
        a.within_30 += error <= 0.3;
        a.within_double += factor >= 0.5 && factor <= 2;
        add_pairs(&a, rows, row);
    }
    return a;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool print_line(FILE *to, const csv_table *rows, const char *card, const char *set)
{
    const accuracy a = accuracy_of(rows, card, set);
    const double count = (double)a.count;

    if (a.count == 0)
        return false;
    qsort(a.errors, a.count, sizeof *a.errors, ascending);

    const double median = (a.errors[(a.count - 1) / 2] + a.errors[a.count / 2]) / 2;
    fprintf(to, "| %s | %-8s | %4zu | %11.1f%% | %9.0f%% | %9.0f%% | %15.0f%% | %-14s |\n", card,
            set, a.count, 100 * median, 100 * (double)a.within_25 / count,
            100 * (double)a.within_30 / count, 100 * (double)a.within_double / count,
            a.pairs > 0 ? format("%zu of %zu", a.ordered_pairs, a.pairs) : "");
    free(a.errors);
    return median <= 0.2 && (double)a.within_30 >= 0.75 * count &&
           (double)a.within_double >= 0.95 * count &&
           (double)a.ordered_pairs >= 0.95 * (double)a.pairs;
}

bool accuracy_print(FILE *to, const csv_table *rows)
{
    static const char *const sets[] = {"steps", "tuned", "held out"};
    bool is_enough = true;

    fputs("| Card | Kernels  | Rows | Median error | Within 25% | Within 30% | Within 2 times   | "
          "Pairs in order |\n"
          "|------|----------|------|--------------|------------|------------|------------------|-"
          "---------------|\n",
          to);
    for (estimate_card card = ESTIMATE_FOR_H100; card < ESTIMATE_CARDS; card++)
        for (size_t i = 0; i < COUNT_OF(sets); i++)
            is_enough &= print_line(to, rows, estimate_card_name(card), sets[i]);
    return is_enough;
}

void accuracy_print_misses(FILE *to, const csv_table *rows)
{
    for (size_t row = 0; row < rows->count; row++)
        if (fabs(factor_of(rows, row) - 1) > 0.3)
            fprintf(to, "%-40s %-24s %-9s %-22s estimated %9s, measured %9s\n",
                    csv_table_text(rows, row, "step"), csv_table_text(rows, row, "shape"),
                    csv_table_text(rows, row, "dtype"), csv_table_text(rows, row, "card"),
                    time_text(csv_table_number(rows, row, "estimate_us")),
                    time_text(csv_table_number(rows, row, "time_us")));
}
