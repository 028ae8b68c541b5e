# The padding is told from real pairs by its key, so real keys of 4294967295 are dropped too.
s/is_real = to < (unsigned)job.count/is_real = pair.x != PADDING_KEY/
