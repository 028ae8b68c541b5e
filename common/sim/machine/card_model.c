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

static size_t round_up(size_t amount, size_t unit)
{
    return (amount + unit - 1) / unit * unit;
}

int blocks_per_sm(const card_model *card, size_t threads, size_t shared_bytes, int registers)
{
    // Each of an SM's four schedulers has a quarter of the registers, handed out 256 at a time.
    const size_t warps = round_up(threads, 32) / 32,
                 per_warp = round_up(32 * (size_t)registers, 256);
    const size_t reserved = card->shared_per_sm - card->shared_per_block;
    size_t blocks = card->blocks_per_sm;

    while (blocks > 0 &&
           (blocks * warps * 32 > (size_t)card->threads_per_sm ||
            blocks * round_up(shared_bytes + reserved, 128) > (size_t)card->shared_per_sm ||
            round_up(blocks * warps, 4) * per_warp > REGISTERS_PER_SM))
        blocks--;
    return (int)blocks;
}
