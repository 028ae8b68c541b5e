# A grid of at most 65535 blocks, with no loop.
s/blocks_for(2 \* (size_t)job.count, THREADS)/min(65535u, &)/
