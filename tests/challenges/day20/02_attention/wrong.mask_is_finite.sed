# Masks with -10000 before the scaling, which a real dot product can fall below at head size 128.
s/dots\[i\]\[j\]\[d\] = -INFINITY;/dots[i][j][d] = -10000;/
