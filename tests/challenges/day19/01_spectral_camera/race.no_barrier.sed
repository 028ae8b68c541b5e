# Reads the tile without waiting for the threads that fill it.
/__syncthreads/d
