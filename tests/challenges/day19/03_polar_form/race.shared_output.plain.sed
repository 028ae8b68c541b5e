# Stores by the number's index, so that a magnitude and a phase go to the same place.
s/job.polar\[i\] =/job.polar[k] =/
