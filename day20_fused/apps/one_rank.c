#include "ranks.h"

rank_place ranks_start(void)
{
    return (rank_place){.mine = 0, .count = 1};
}

void ranks_share(void *data, size_t bytes, int from)
{
    (void)data, (void)bytes, (void)from;
}

fwt_status ranks_transform(void *shard, size_t length, double scale)
{
    fwt_options options = FWT_DEFAULT_OPTIONS;

    options.type = FWT_COMPLEX64;
    options.scale = scale;
    return fwt_transform(shard, shard, length, 1, &options);
}

size_t ranks_swap_bits(size_t index, size_t length)
{
    (void)length;
    return index;
}

void ranks_finish(void)
{
}
