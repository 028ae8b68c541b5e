# Rounds the finished sum to float16 before the bias and GELU, so one below -65504 gives NaN.
s/gelu(sum\[i\]\[j\]\[2 \* half\] + bias.x)/gelu(__half2float(__float2half(sum[i][j][2 * half])) + bias.x)/
