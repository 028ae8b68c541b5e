# The grid strides over the array, and the second launch's loop keeps the earlier block in a tie.
s/THREADS = 512/THREADS = 64/
s/first = blockIdx.x \* SEGMENT, end = .*/first = blockIdx.x * THREADS * 4, end = count;/
s|i < end / 4; i += THREADS|& * gridDim.x|
s/blocks_for(job.count, SEGMENT)/min(128, (int)blocks_for(job.count, THREADS * 4))/
s/own = better(own, winners\[i\])/own = i < THREADS || winners[i].value > own.value ? winners[i] : own/
