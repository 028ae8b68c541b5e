# Adds to a row that several blocks share without an atomic.
s/atomicAdd(&y\[row\], sum);/y[row] += sum;/
