/**
 * @file
 * Tells CMake which card to build for.
 */
#include "../host/card.h"

#include <stdio.h>

int main(void)
{
    const card present = card_probe();

    printf("%d", card_target(&present));
    return 0;
}
