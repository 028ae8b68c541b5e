# The first tile's largest score stays the base for ever, so the weights of rising scores overflow.
s/largest\[i\]\[half\] > own->base\[i\]\[half\] + HEADROOM/own->base[i][half] == -INFINITY/
