#include "sim/public/estimate.h"

#include "host/fail.h"

#include <strings.h>

static const char *const cards[ESTIMATE_CARDS][2] = {
    [ESTIMATE_FOR_H100] = {"h100", "H100"},
    [ESTIMATE_FOR_H200] = {"h200", "H200"},
};

static const char *const bottlenecks[BOTTLENECK_COUNT][2] = {
    [BY_L1] = {"l1", "L1 and shared memory"},
    [BY_CONSTANT_CACHE] = {"constant", "the constant cache"},
    [BY_ISSUE] = {"issue", "instruction issue"},
    [BY_INTEGER_PIPE] = {"integer", "the integer pipe"},
    [BY_FLOAT64_PIPE] = {"float64", "the float64 pipe"},
    [BY_SPECIAL_PIPE] = {"special", "the special pipe"},
    [BY_TENSOR_CORES] = {"tensor", "the Tensor Cores"},
    [BY_L2] = {"l2", "L2"},
    [BY_DRAM] = {"dram", "DRAM"},
    [BY_ATOMICS] = {"atomics", "atomics"},
    [BY_STARTING_BLOCKS] = {"blocks", "starting blocks"},
    [BY_LATENCY] = {"latency", "latency"},
    [BY_THE_LAUNCH] = {"launch", "the launch itself"},
};

const char *estimate_card_option(estimate_card which)
{
    return cards[which][0];
}

const char *estimate_card_name(estimate_card which)
{
    return cards[which][1];
}

estimate_card estimate_card_named(const char *option)
{
    for (estimate_card which = ESTIMATE_FOR_H100; which < ESTIMATE_CARDS; which++)
        if (strcasecmp(option, estimate_card_option(which)) == 0)
            return which;
    fail(EXIT_BAD_INPUT, "--card takes h100 or h200, not '%s'", option);
}

estimate_card estimate_card_after(estimate_card so_far, const char *name)
{
    if (name != NULL)
        return estimate_card_named(name);
    return so_far != NO_ESTIMATE ? so_far : ESTIMATE_FOR_H100;
}

int estimate_arch(estimate_card which, int asked)
{
    if (which != NO_ESTIMATE && asked != 0 && asked != ESTIMATE_ARCH)
        fail(EXIT_BAD_INPUT, "an estimate is for an %s, so it cannot go with --arch %d",
             estimate_card_name(which), asked);
    return which != NO_ESTIMATE ? ESTIMATE_ARCH : asked;
}

const char *bottleneck_name(bottleneck which)
{
    return bottlenecks[which][0];
}

const char *bottleneck_title(bottleneck which)
{
    return bottlenecks[which][1];
}

const char *estimate_caveat(void)
{
    return "An estimate is no measurement: it is usually within 30%, and now and then off by a "
           "factor of two or more.";
}

void estimate_set_in_row(csv_table *rows, size_t row, const estimate *e)
{
    const bool exists = e->time_us > 0;

    csv_table_set(rows, row, "estimate_us", exists ? format("%.4g", e->time_us) : "");
    csv_table_set(rows, row, "bound", exists ? bottleneck_name(e->bound) : "");
    csv_table_set(rows, row, "dram_bytes", exists ? format("%.0f", e->dram_bytes) : "");
}
