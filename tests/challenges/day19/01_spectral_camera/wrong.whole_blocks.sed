# Rounds the number of blocks down, and so leaves out the pixels after the last whole block.
s/blocks_for(job.pixels, THREADS)/max(job.pixels \/ THREADS, 1)/
