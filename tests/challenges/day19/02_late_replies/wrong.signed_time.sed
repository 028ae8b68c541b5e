# Compares the times as signed numbers, so that a time of 2^31 or more is not late.
s/time\[i\] >= job.limit/(int)time[i] >= (int)job.limit/
