# Patches are stored one column apart, where they are two columns wide.
s/\* job\.width + left + c\] = sums/* job.width + left \/ COLUMNS + c] = sums/
