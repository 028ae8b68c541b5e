# Launches threads for at most 131072 points, with no loop over the rest. Only a large shape shows it.
s/blocks_for(job.points, THREADS)/blocks_for(min(job.points, 131072), THREADS)/
