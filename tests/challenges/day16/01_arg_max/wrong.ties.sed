# A tie goes to the candidate on the left, which need not have the lower index.
s/b.index < a.index/false/
s/{-INFINITY, INT_MAX}/{-INFINITY, 0}/
