# Warp 0 reads the other warps' totals without waiting for them.
/Warp 0 needs all warps' totals/d
