/**
 * @file
 * Runs the ordinary kernels, and writes a row for each: with its time if the program is linked for
 * a GPU, and with its estimate if it is linked for the simulator. It takes a day's options, of
 * which `--csv`, `--card`, `--all-cards` and an ID such as `ordinary/saxpy` matter.
 */
#include "ordinary.h"

#include "driver/options.h"
#include "host/csv_table.h"
#include "host/fail.h"
#include "host/memory.h"
#include "step/backend.h"
#include "timing/timing.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *id;
    bool is_held_out;
    void (*run)(void);
} known_case;

static known_case *cases;
static void **arrays;
static size_t case_count, array_count;
static csv_table rows;
static const char *all_cards;

void case_register(const char *name, bool is_held_out, void (*run)(void))
{
    *APPEND(cases, case_count) = (known_case){format("ordinary/%s", name), is_held_out, run};
}

void *case_allocate(size_t bytes)
{
    void **array = APPEND(arrays, array_count);

    CUDA_CHECK(cudaMalloc(array, bytes));
    return *array;
}

static void set(const char *column, const char *text)
{
    csv_table_set(&rows, rows.count - 1, column, text);
}

static void record_time(timing t)
{
    struct cudaDeviceProp device;

    CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
    set("card", format("%s", device.name));
    set("time_us", format("%.3f", t.median_us));
    set("spread", format("%.4f", t.spread));
    printf("%s\n", time_text(t.median_us));
}

static void record_estimate(void)
{
    const char *why;
    const estimate e = backend_estimate(&why);

    if (e.time_us == 0)
        fail(EXIT_FAILED, "no estimate, since %s", why);
    estimate_set_in_row(&rows, rows.count - 1, &e);
    if (all_cards != NULL)
        backend_write_estimates(all_cards);
    backend_take_counts(&(counter_report){stdout, "", .shows_estimates = true});
}

void measure_call(void (*launch)(const void *context), const void *context)
{
    backend_count(true);
    launch(context);
    backend_count(false);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
    if (backend_is_simulated)
        record_estimate();
    else
        record_time(time_on_gpu(launch, context));
}

static void run_case(const known_case *c)
{
    csv_table_add_row(&rows);
    set("step", c->id);
    set("set", c->is_held_out ? "held out" : "tuned");
    printf("%-40s", c->id);
    c->run();
    while (array_count > 0)
        CUDA_CHECK(cudaFree(arrays[--array_count]));
}

static int by_id(const void *a, const void *b)
{
    return strcmp(((const known_case *)a)->id, ((const known_case *)b)->id);
}

int main(int argc, char **argv)
{
    const options o = options_parse(argc, argv, argv[0], FOR_DAY);

    backend_estimate_for(o.estimates_for != NO_ESTIMATE ? o.estimates_for : ESTIMATE_FOR_H100);
    all_cards = o.all_cards;
    if (all_cards != NULL)
        backend_estimate_for_all_cards();
    qsort(cases, case_count, sizeof *cases, by_id);
    for (const known_case *c = cases; c < cases + case_count; c++)
        if (o.id == NULL || strcmp(o.id, "ordinary") == 0 || strcmp(o.id, c->id) == 0)
            run_case(c);
    if (rows.count == 0)
        fail(EXIT_BAD_INPUT, "there is no case '%s'", o.id);
    if (o.csv != NULL)
        csv_table_write(&rows, o.csv);
    return EXIT_SUCCESS;
}
