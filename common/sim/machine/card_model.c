#include "sim/machine/card_model.h"

#include "host/memory.h"

card_model card_model_for(int arch)
{
    enum { KIB = 1024, MIB = KIB * KIB };
    static const card_model models[] = {
        {75, 40, 1024, 16, 64 * KIB, 64 * KIB, 4 * MIB},     // T4
        {80, 108, 2048, 32, 163 * KIB, 164 * KIB, 40 * MIB}, // A100
        {86, 38, 1536, 16, 99 * KIB, 100 * KIB, 4 * MIB},    // RTX 3060 Ti
        {89, 128, 1536, 24, 99 * KIB, 100 * KIB, 72 * MIB},  // RTX 4090
        {90, 132, 2048, 32, 227 * KIB, 228 * KIB, 50 * MIB}, // H100
        {120, 170, 1536, 24, 99 * KIB, 100 * KIB, 96 * MIB}, // RTX 5090
    };
    card_model model = models[0];

    for (size_t i = 1; i < COUNT_OF(models) && models[i].arch <= arch; i++)
        model = models[i];
    model.arch = arch;
    return model;
}
