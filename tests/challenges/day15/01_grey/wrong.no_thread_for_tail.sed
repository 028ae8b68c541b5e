# The grid is sized for the whole groups of pixels, so the last few pixels may get no thread.
s|blocks_for(pixels, THREADS \* PIXELS_PER_THREAD)|blocks_for(pixels < 8 ? 1 : pixels / 8, THREADS)|
