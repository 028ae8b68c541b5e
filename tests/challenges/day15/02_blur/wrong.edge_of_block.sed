# The filter stops at the right edge of a block, as if the image ended there.
s/nearest_inside(left + c - RADIUS, job\.width)/nearest_inside(left + c - RADIUS, min(job.width, (int)(blockIdx.x + 1) * THREADS * COLUMNS))/
