# Rounds the sum to float16 after each tile, which loses it when large terms cancel.
s/__syncthreads(); \/\/ Nobody needs them any more\./& \n sum = __half2float(__float2half(sum));/
