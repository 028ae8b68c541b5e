# A team reads its warps' sums with no barrier before it.
/__syncthreads/d
