/**
 * @file
 * `ordinary` lists the cases. `ordinary CASE [CARD]` prints a line of CSV for one: with its time if
 * the program is linked for a GPU, and with its estimate for CARD if it is linked for the
 * simulator.
 */
#include "ordinary.h"

#include "host/fail.h"
#include "host/memory.h"
#include "step/backend.h"
#include "timing/timing.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    void (*run)(void);
} known_case;

static known_case *cases;
static size_t case_count;

void case_register(const char *name, void (*run)(void))
{
    *APPEND(cases, case_count) = (known_case){name, run};
}

void measure_call(void (*launch)(const void *context), const void *context)
{
    message why;

    backend_count(true);
    launch(context);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());

    const estimate e = backend_estimate(&why);
    if (!backend_is_simulated)
        printf(",%.3f", time_on_gpu(launch, context).median_us);
    else if (e.time_us > 0)
        estimate_put_csv(stdout, &e);
    else
        fail(EXIT_FAILED, "no estimate, since %s", why.chars);
    putchar('\n');
    backend_take_counts(&(counter_report){NULL, "", .shows_estimates = true});
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const known_case *)a)->name, ((const known_case *)b)->name);
}

int main(int argc, char **argv)
{
    qsort(cases, case_count, sizeof *cases, by_name);
    for (size_t i = 0; i < case_count && argc == 1; i++)
        puts(cases[i].name);
    if (argc == 1)
        return EXIT_SUCCESS;

    const known_case *chosen =
        bsearch(&(known_case){argv[1]}, cases, case_count, sizeof *cases, by_name);
    if (chosen == NULL)
        fail(EXIT_BAD_INPUT, "there is no case '%s'", argv[1]);
    backend_estimate_for(estimate_card_named(argc > 2 ? argv[2] : "h100"));
    fputs(chosen->name, stdout);
    chosen->run();
    return EXIT_SUCCESS;
}
