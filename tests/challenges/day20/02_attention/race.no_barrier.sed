# Each thread waits for its own copies, but no barrier makes it wait for those of the others.
/__syncthreads/d
