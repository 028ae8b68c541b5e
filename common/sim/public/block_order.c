#include "sim/public/block_order.h"

#include "host/fail.h"

#include <string.h>

const char *block_order_name(block_order order)
{
    static const char *const names[ORDER_COUNT] = {"forward", "reverse", "random"};

    return names[order];
}

block_order block_order_named(const char *name)
{
    for (block_order order = 0; order < ORDER_COUNT; order++)
        if (strcmp(name, block_order_name(order)) == 0)
            return order;
    fail(EXIT_BAD_INPUT, "--order takes forward, reverse or random, not '%s'", name);
}
