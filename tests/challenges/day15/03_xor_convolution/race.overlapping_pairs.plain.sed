# A thread takes a pair by its number alone, so that the pairs of different threads overlap.
s/2 \* high_bits + low_bits/high_bits + low_bits/
