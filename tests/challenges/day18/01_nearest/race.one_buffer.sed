# Never swaps the buffers, so a quick warp fills the tile again while a slow one still reads it.
/now ^= 1;/d
