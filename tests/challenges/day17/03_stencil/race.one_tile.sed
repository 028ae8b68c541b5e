# Uses one tile for all planes, so a warp overwrites its row while a neighbour still reads it.
s/tiles\[z % 2\]/tiles[0]/g
