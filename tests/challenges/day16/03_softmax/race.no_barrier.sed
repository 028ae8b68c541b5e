# A long row's warps read each other's summaries with no barrier before it.
/__syncthreads/d
