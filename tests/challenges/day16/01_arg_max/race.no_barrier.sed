# The first warp reads the other warps' winners with no barrier before it.
/__syncthreads/d
