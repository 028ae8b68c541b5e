# Adds the warps' sums in float16, which overflows on a long row of large terms of one sign.
s/total += warp_sum\[warp\]\[t\];/total = __half2float(__float2half(total + warp_sum[warp][t]));/
