# The grid is capped at one wave and has no loop, which only the large shape shows.
s/blocks_for(job.count, 2 \* THREADS)/min((int)&, 1056)/
