# The last tile is filled up with zeros, which are kept if the threshold is negative.
s/job.values\[i\] : job.threshold/job.values[i] : 0/
