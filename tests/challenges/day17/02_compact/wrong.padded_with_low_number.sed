# The last tile is filled up with -1e30, which is kept if the threshold is lower still.
s/job.values\[i\] : job.threshold/job.values[i] : -1e30f/
