# The maximum starts at 0, so a row of very negative scores has a sum of 0.
s/{-FLT_MAX, 0}/{0, 0}/
